"""Asks a public service, one request at a time and at its pace. Nothing else opens a connection."""

import http.client
import os
import re
import time
import urllib.request
from contextlib import suppress
from email.message import Message
from email.utils import parsedate_to_datetime
from typing import NamedTuple
from urllib.error import HTTPError

from vibe_hooks import __version__
from vibe_hooks.inputs.text import MAX_TEXT_BYTES

#: Stands in for every service's scheme and host: for a mirror, and for tests.
MIRROR = "VIBE_HOOKS_CITE_URL"

_TRIES, _TIMEOUT, _LONGEST_WAIT = 3, 20, 60
_PASSING_TROUBLE = (429, 500, 502, 503, 504)


class UnavailableError(Exception):
    """A service could not be asked, or gave no answer that we understand."""


class Response(NamedTuple):
    """A service's reply."""

    status: int
    body: bytes


class Service:
    """A web API. Once it is down or refuses us, it is not asked again."""

    def __init__(self, address: str, interval: float) -> None:
        self._address = (os.environ.get(MIRROR) or address).rstrip("/")
        self._interval = interval
        self._next_at = 0.0
        self._trouble = ""

    def get(self, path: str) -> Response:
        """A reply with the status 200, 400 or 404; else `UnavailableError`."""
        for attempt in range(1, _TRIES + 1):
            if self._trouble:
                break
            time.sleep(max(0, self._next_at - time.monotonic()))
            response, headers = self._ask(path)
            self._interval = _advertised_interval(headers) or self._interval
            self._next_at = time.monotonic() + self._interval
            if response.status in (200, 400, 404):
                return response
            wait = _retry_after(headers, default=2**attempt)
            self._next_at = max(self._next_at, time.monotonic() + wait)
            if response.status not in _PASSING_TROUBLE or wait > _LONGEST_WAIT or attempt == _TRIES:
                self._trouble = f"it answered with status {response.status}"
        raise UnavailableError(self._trouble)

    def _ask(self, path: str) -> tuple[Response, Message]:
        try:
            agent = {"User-Agent": f"vibe-hooks/{__version__}"}
            request = urllib.request.Request(self._address + path, headers=agent)
            try:
                reply = urllib.request.urlopen(request, timeout=_TIMEOUT)
            except HTTPError as error:
                reply = error
            with reply:
                return Response(reply.status, reply.read(MAX_TEXT_BYTES)), reply.headers
        except (OSError, ValueError, http.client.HTTPException) as error:
            self._trouble = str(getattr(error, "reason", error))
            raise UnavailableError(self._trouble) from None


def _advertised_interval(headers: Message) -> float | None:
    """Crossref says with each reply how many requests it allows in how many seconds."""
    said = f"{headers['x-rate-limit-limit']} {headers['x-rate-limit-interval']}"
    found = re.fullmatch(r"([1-9]\d*) (\d+)s", said)
    return min(int(found[2]) / int(found[1]), _LONGEST_WAIT) if found else None


def _retry_after(headers: Message, default: float) -> float:
    said = headers.get("retry-after", "").strip()
    if said.isdecimal():
        return int(said)
    with suppress(ValueError):
        return parsedate_to_datetime(said).timestamp() - time.time()
    return default
