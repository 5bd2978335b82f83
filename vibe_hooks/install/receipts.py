"""What `install` did to the user's files, so that `uninstall` can give back the same bytes."""

import json
import os
from pathlib import Path
from typing import Any

from vibe_hooks.disk import write_atomically
from vibe_hooks.git.repository import Repository
from vibe_hooks.store.journal import state_dir
from vibe_hooks.store.lock import TracelessLock


def setup_lock(repo: Repository) -> TracelessLock:
    """Whoever changes the repository's set-up holds it."""
    return TracelessLock(os.path.join(repo.common_dir, "vibe-hooks.lock"), patience=30)


def content_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def put(path: Path, content: bytes | None) -> None:
    """Write a file or, for None, delete it."""
    if content is None:
        path.unlink(missing_ok=True)
    else:
        write_atomically(str(path), content)


class Receipts:
    """The record of our edits. Without it a file can still be cleared, but not byte for byte."""

    def __init__(self, repo: Repository) -> None:
        self._base = repo.common_dir
        self._path = Path(state_dir(repo), "installed.json")
        try:
            self._entries: dict[str, Any] = dict(json.loads(self._path.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            self._entries = {}

    def note(self, key: str, value: object) -> None:
        self._entries[key] = value
        self._save()

    def get(self, key: str) -> Any:
        return self._entries.get(key)

    def take(self, key: str) -> Any:
        """Return a note, and forget it."""
        value = self._entries.pop(key, None)
        self._save()
        return value

    def write(self, path: Path, content: bytes) -> bool:
        """Write a user's file and keep what it held. Return whether that changed it."""
        before = content_of(path)
        if before == content:
            return False
        self.record(path, before, content)
        put(path, content)
        return True

    def record(self, path: Path, before: bytes | None, after: bytes) -> None:
        earlier = self._entries.get(self._key(path))
        if earlier is None or before is None:
            entry = {"before": _spelled(before), "exact": True}
        else:  # if the user has edited it since, the old bytes would undo that
            entry = earlier | {"exact": earlier["exact"] and _is_same(earlier["after"], before)}
        self.note(self._key(path), entry | {"after": _spelled(after)})

    def original(self, path: Path) -> bytes | None:
        """What the file held before we first wrote it; None if nothing, or if we do not know."""
        before = self._entries.get(self._key(path), {}).get("before")
        return None if before is None else before.encode("latin-1")

    def knows(self, path: Path) -> bool:
        return self._key(path) in self._entries

    def files(self) -> list[str]:
        keys = (key.removeprefix("file:") for key in self._entries if key.startswith("file:"))
        return [os.path.normpath(os.path.join(self._base, key)) for key in keys]

    def is_as_we_left_it(self, path: Path) -> bool:
        entry = self._entries.get(self._key(path))
        return bool(entry and entry["exact"] and _is_same(entry["after"], content_of(path)))

    def restore(self, path: Path) -> bool:
        """Undo our change if nobody has changed the file since. Return whether we did."""
        if not self.is_as_we_left_it(path):
            return False
        put(path, self.original(path))
        self.forget(path)
        return True

    def forget(self, path: Path) -> None:
        self.take(self._key(path))

    def _key(self, path: Path) -> str:
        return "file:" + os.path.relpath(path, self._base)  # holds when the repository moves

    def _save(self) -> None:
        put(self._path, json.dumps(self._entries, indent=1).encode() if self._entries else None)


def _is_same(spelled: str, content: bytes | None) -> bool:
    """Line endings are no edit: git converts them on a checkout under core.autocrlf."""
    other = _spelled(content)
    return other is not None and spelled.replace("\r\n", "\n") == other.replace("\r\n", "\n")


def _spelled(content: bytes | None) -> str | None:
    return None if content is None else content.decode("latin-1")
