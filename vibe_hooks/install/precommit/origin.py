"""Where pre-commit can fetch this copy of vibe-hooks from."""

import json
from typing import NamedTuple
from urllib.parse import urlsplit


class Origin(NamedTuple):
    """A git URL and a revision from which this package can be installed."""

    url: str
    revision: str


def of_this_copy() -> Origin | None:
    """The git URL that pip installed it from; None for a wheel or a folder on this machine."""
    from importlib import metadata  # slow to load, and only `install --pre-commit` asks

    try:
        record = json.loads(metadata.distribution("vibe-hooks").read_text("direct_url.json") or "")
    except (metadata.PackageNotFoundError, ValueError):
        return None
    source = record.get("vcs_info", {})
    url = urlsplit(record.get("url", ""))
    if source.get("vcs") != "git" or url.scheme == "file" or "subdirectory" in record:
        return None
    if url.scheme != "ssh":  # the config gets committed, and a user name may be a token
        url = url._replace(netloc=url.netloc.rpartition("@")[2])
    return Origin(url.geturl(), source["commit_id"])
