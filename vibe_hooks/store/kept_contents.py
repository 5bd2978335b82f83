"""The contents of checkpoints, by checksum. Agents' hooks use this, so its imports are light."""

from __future__ import annotations

import os
from zlib import adler32, crc32

from vibe_hooks import clock
from vibe_hooks.disk import make_folders, write_atomically
from vibe_hooks.store.folders import state_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.settings import CheckpointSettings


def kept_folder(repo: Repository) -> str:
    """The one store of the user's own content, for all work trees."""
    return os.path.join(state_dir(repo), "kept")


def checkpoints_folder(repo: Repository) -> str:
    return os.path.join(kept_folder(repo), "checkpoints")


def _content_id(content: bytes) -> str:
    """Two checksums and the size. `hashlib` would load OpenSSL at every edit of an agent.

    Only a pair of files that was made for it shares an id, and `rewind` keeps what it overwrites.
    """
    return f"{crc32(content):08x}{adler32(content):08x}{len(content):x}"


def keep_content(repo: Repository, content: bytes) -> str:
    """Return its id. Content that is already there becomes new again."""
    name, now = _content_id(content), clock.now()
    path = os.path.join(checkpoints_folder(repo), name)
    if not os.path.isfile(path) or os.path.getsize(path) != len(content):
        make_folders(checkpoints_folder(repo), 0o700)
        write_atomically(path, content, 0o600, durable=False)
    os.utime(path, (now, now))
    return name


def kept_content(repo: Repository, name: str) -> bytes | None:
    """None if it has expired or is damaged."""
    if not name.isalnum():
        return None
    try:
        with open(os.path.join(checkpoints_folder(repo), name), "rb") as file:
            content = file.read()
    except OSError:
        return None
    if _content_id(content) != name:
        return None
    return content


def expire_checkpoints(repo: Repository, limits: CheckpointSettings) -> None:
    """Delete what is too old, and then the oldest until the rest is within the size limit."""
    oldest = clock.now() - limits.days * clock.DAY
    room = limits.total_megabytes << 20
    try:
        with os.scandir(checkpoints_folder(repo)) as entries:
            found = [(entry.stat().st_mtime, entry.stat().st_size, entry.path) for entry in entries]
        for time, size, path in sorted(found, reverse=True):
            room -= size
            if time < oldest or room < 0:
                os.unlink(path)
    except FileNotFoundError:
        return  # there are none, or another hook is deleting them
