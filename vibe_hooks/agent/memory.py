"""What one agent session's hooks remember between events.

None of it is needed later, so a record that is torn, or from another release, reads as empty.
"""

from __future__ import annotations

import marshal
import os
from zlib import crc32

from vibe_hooks import clock
from vibe_hooks.disk import write_atomically
from vibe_hooks.store.journal import state_dir
from vibe_hooks.store.lock import FileLock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from vibe_hooks.git.repository import Repository

MAX_SESSIONS = 16
MAX_DAYS = 7
_MOST_REMEMBERED = 12
MAX_TOLD = 20_000

_VERSION = 2
_MARSHAL_FORMAT = 4  # the same in every Python that we support


def digest(*parts: object) -> int:
    return crc32(ascii(parts).encode())


class Memory:
    """A session's record of plain values. Change it within a `with`, which locks and saves.

    Do not nest one `with` in another. Without a repository it starts empty and keeps nothing.
    """

    def __init__(self, repo: Repository | None, session: str) -> None:
        self._folder = ""
        if repo:
            name = f"{digest(session, repo.work_tree_name):08x}"
            self._folder = os.path.join(state_dir(repo), "agent", name)
        self._path = os.path.join(self._folder, "session")
        self._lock = FileLock(os.path.join(self._folder, "lock"), patience=5)
        self._loaded = b""
        self.session: dict[str, Any] = {}

    def __enter__(self) -> Memory:
        if self._folder:
            if not os.path.isdir(self._folder):
                _prune_sessions(os.path.dirname(self._folder))
                os.makedirs(self._folder, mode=0o700, exist_ok=True)
            self._lock.__enter__()
            self._loaded = self._read()
            self.session = marshal.loads(self._loaded) if self._loaded else {}
        return self

    def __exit__(self, failure: object, *_details: object) -> None:
        if not self._folder:
            return
        try:
            content = marshal.dumps(self.session, _MARSHAL_FORMAT)
            if failure is None and content != self._loaded:
                write_atomically(self._path, _check(content) + content, durable=False)
        finally:
            self._lock.__exit__()

    def remember(self, key: str, value: object) -> None:
        """Make `value` the last of a list in the record."""
        others = [each for each in self.session.get(key, ()) if each != value]
        self.session[key] = [*others, value][-_MOST_REMEMBERED:]

    def is_news(self, *key: object) -> bool:
        """Whether the key is seen for the first time. From now on it is not."""
        told = self.session.setdefault("told", set())
        if digest(*key) in told or len(told) >= MAX_TOLD:
            return False
        told.add(digest(*key))
        return True

    def _read(self) -> bytes:
        try:
            with open(self._path, "rb") as file:
                check, content = file.read(4), file.read()
        except FileNotFoundError:
            return b""
        return content if check == _check(content) else b""


def _check(content: bytes) -> bytes:
    return crc32(content, _VERSION).to_bytes(4)


def _modified(path: str) -> float:
    try:
        return os.stat(path).st_mtime
    except OSError:
        return 0


def _prune_sessions(parent: str) -> None:
    """Make room for one more."""
    names = os.listdir(parent) if os.path.isdir(parent) else []
    folders = sorted((os.path.join(parent, name) for name in names), key=_modified, reverse=True)
    oldest = clock.now() - MAX_DAYS * clock.DAY
    for rank, folder in enumerate(folders, 1):
        if rank >= MAX_SESSIONS or _modified(folder) < oldest:
            import shutil

            shutil.rmtree(folder, ignore_errors=True)
