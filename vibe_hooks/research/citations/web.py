"""Asks a public service, one request at a time and at its pace. Only `research cite` does so."""

import os
import re
import ssl
import time
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import truststore
import urllib3

from vibe_hooks import __version__
from vibe_hooks.inputs.text import MAX_TEXT_BYTES

#: Stands in for every service's scheme and host: for a mirror, and for tests.
MIRROR = "VIBE_HOOKS_CITE_URL"

_TIMEOUT, _LONGEST_WAIT = 20, 60
_MOST_FAILURES = 2  # in a row, each after its retries


class UnavailableError(Exception):
    """A service could not be asked, or gave no answer that we understand."""


class Response(NamedTuple):
    """A service's reply."""

    status: int
    body: bytes


class _Retry(urllib3.Retry):
    """Gives up where a service asks for a longer wait than a person would sit through."""

    def sleep_for_retry(self, response: urllib3.BaseHTTPResponse) -> bool:
        wait = self.get_retry_after(response) or 0
        if wait > _LONGEST_WAIT:
            raise UnavailableError(f"it asked us to wait for {wait:.0f} seconds")
        return super().sleep_for_retry(response)


_RETRIES = _Retry(
    total=3, backoff_factor=1, status_forcelist=(429, 500, 502, 503, 504), raise_on_status=False
)


class Service:
    """A web API. Once it is down or refuses us, it is not asked again."""

    def __init__(self, address: str, interval: float) -> None:
        self._address = (os.environ.get(MIRROR) or address).rstrip("/")
        self._interval = interval
        self._next_at = 0.0
        self._failures: list[str] = []
        self._pool: urllib3.PoolManager | None = None

    def get(self, path: str) -> Response:
        """A reply with the status 200, 400 or 404; else `UnavailableError`."""
        if len(self._failures) >= _MOST_FAILURES:
            raise UnavailableError(self._failures[-1])
        time.sleep(max(0, self._next_at - time.monotonic()))
        try:
            response = self._ask(path)
        except UnavailableError as error:  # it said no, so once is enough
            self._failures = [str(error)] * _MOST_FAILURES
            raise
        except (urllib3.exceptions.HTTPError, OSError, ValueError) as error:
            self._failures.append(_cause(error))
            raise UnavailableError(self._failures[-1]) from None
        finally:
            self._next_at = time.monotonic() + self._interval
        self._failures = []
        return response

    def _ask(self, path: str) -> Response:
        self._pool = self._pool or _pool_for(self._address)
        agent = {"User-Agent": f"vibe-hooks/{__version__}"}
        url = self._address + path
        reply = self._pool.request("GET", url, headers=agent, retries=_RETRIES, timeout=_TIMEOUT)
        self._interval = _advertised_interval(reply.headers) or self._interval
        if reply.status not in (200, 400, 404):
            raise UnavailableError(f"it answered with status {reply.status}")
        return Response(reply.status, reply.data[:MAX_TEXT_BYTES])


def _pool_for(address: str) -> urllib3.PoolManager:
    """With the system's certificates and its proxy."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    parts = urlsplit(address)
    proxy = getproxies().get(parts.scheme)
    if not proxy or proxy_bypass(parts.netloc):
        return urllib3.PoolManager(ssl_context=context)
    if "://" not in proxy:
        proxy = f"http://{proxy}"
    login = urllib3.make_headers(proxy_basic_auth=urllib3.util.parse_url(proxy).auth)
    return urllib3.ProxyManager(proxy, proxy_headers=login, ssl_context=context)


def _cause(error: Exception) -> str:
    """The innermost error says it in the fewest words."""
    cause: BaseException = error
    while inner := cause.__cause__ or cause.__context__:
        cause = inner
    return getattr(cause, "strerror", None) or str(cause)


def _advertised_interval(headers: Mapping[str, str]) -> float | None:
    """Crossref says with each reply how many requests it allows in how many seconds."""
    said = f"{headers.get('x-rate-limit-limit')} {headers.get('x-rate-limit-interval')}"
    if found := re.fullmatch(r"([1-9]\d*) (\d+)s", said):
        return min(int(found[2]) / int(found[1]), _LONGEST_WAIT)
    return None
