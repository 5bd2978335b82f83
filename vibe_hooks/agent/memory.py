"""What one agent session's hooks remember between events: a folder of small records.

None of it is needed later, so a record that is torn, or from another release, reads as empty.
"""

from __future__ import annotations

import marshal
import os
from zlib import crc32

from vibe_hooks import clock
from vibe_hooks.store.journal import state_dir
from vibe_hooks.store.lock import FileLock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from vibe_hooks.git.repository import Repository

MAX_SESSIONS = 16
MAX_DAYS = 7
MAX_FILES = 48
MAX_TOLD = 50_000

_VERSION = 1
_MARSHAL_FORMAT = 4  # the same in every Python that we support
_FILE = "file-"


def digest(*parts: object) -> int:
    return crc32(ascii(parts).encode())


class Memory:
    """Records are dicts of plain values: change them within a `with`, which locks and saves.

    Do not nest one `with` in another. Without a repository it starts empty and keeps nothing.
    """

    def __init__(self, repo: Repository | None, session: str) -> None:
        self._folder = ""
        if repo:
            name = f"{digest(session, repo.root):08x}"
            self._folder = os.path.join(state_dir(repo), "agent", name)
        self._lock = FileLock(os.path.join(self._folder, "lock"), patience=5)
        self._open: dict[str, tuple[bytes, dict[str, Any]]] = {}

    def __enter__(self) -> Memory:
        if self._folder:
            if not os.path.isdir(self._folder):
                _prune_sessions(os.path.dirname(self._folder))
                os.makedirs(self._folder, mode=0o700, exist_ok=True)
            self._lock.__enter__()
        return self

    def __exit__(self, failure: object, *_details: object) -> None:
        records, self._open = self._open, {}
        if not self._folder:
            return
        try:
            for name, (loaded, record) in records.items() if failure is None else ():
                self._save(name, loaded, record)
        finally:
            self._lock.__exit__()

    @property
    def session(self) -> dict[str, Any]:
        return self._record("session")

    def file(self, path: str) -> dict[str, Any]:
        return self._record(f"{_FILE}{digest(path):08x}")

    def remember(self, key: str, value: object, most: int = 12) -> None:
        """Make `value` the last of a list in the session's record."""
        others = [each for each in self.session.get(key, ()) if each != value]
        self.session[key] = [*others, value][-most:]

    def news(self, keys: Iterable[object]) -> list[bool]:
        """Whether each key is seen for the first time. From now on none of them is."""
        told = self._record("told").setdefault("keys", set())
        first = []
        for key in map(digest, keys):
            first.append(key not in told and len(told) < MAX_TOLD)
            if first[-1]:
                told.add(key)
        return first

    def _record(self, name: str) -> dict[str, Any]:
        if name not in self._open:
            content = self._read(name)
            self._open[name] = content, marshal.loads(content) if content else {}
        return self._open[name][1]

    def _read(self, name: str) -> bytes:
        if not self._folder:
            return b""
        try:
            with open(os.path.join(self._folder, name), "rb") as file:
                check, content = file.read(4), file.read()
        except FileNotFoundError:
            return b""
        return content if check == _check(content) else b""

    def _save(self, name: str, loaded: bytes, record: dict[str, Any]) -> None:
        content = marshal.dumps(record, _MARSHAL_FORMAT)
        if content == loaded or not (record or loaded):
            return
        with open(os.path.join(self._folder, name), "wb") as file:
            file.write(_check(content) + content)
        if not loaded and name.startswith(_FILE):
            files = [each for each in os.listdir(self._folder) if each.startswith(_FILE)]
            paths = [os.path.join(self._folder, each) for each in files]
            for path in sorted(paths, key=_modified)[:-MAX_FILES]:
                os.unlink(path)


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
    used = {
        folder: max(_modified(folder), _modified(os.path.join(folder, "session")))
        for folder in (os.path.join(parent, name) for name in names)
    }
    oldest = clock.now() - MAX_DAYS * clock.DAY
    for rank, folder in enumerate(sorted(used, key=lambda each: -used[each]), 1):
        if rank >= MAX_SESSIONS or used[folder] < oldest:
            import shutil

            shutil.rmtree(folder, ignore_errors=True)
