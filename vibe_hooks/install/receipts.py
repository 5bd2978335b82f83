"""What `install` did to the user's files, so that `uninstall` can give back the same bytes.

An agent's settings can hold a token. So a receipt has no copy of the file: it has a hash of what
we wrote, and the pieces from which the earlier text is put together again. A piece is a range of
the written file, or else a word that our edit removed.
"""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any

from vibe_hooks.disk import make_folders, write_atomically
from vibe_hooks.git.repository import Repository
from vibe_hooks.store.folders import state_dir
from vibe_hooks.store.lock import TracelessLock

Piece = list[int] | str
_FILE = "file:"
# It is meant to be committed, and after the user's own edits `uninstall` still needs the original.
_KEPT_WHOLE = ".pre-commit-config.yaml"


def setup_lock(repo: Repository) -> TracelessLock:
    """Whoever changes the repository's set-up holds it."""
    return TracelessLock(os.path.join(repo.common_dir, "vibe-hooks.lock"), patience=30)


def content_of(path: Path) -> bytes | None:
    if not path.is_file():
        return None
    return path.read_bytes()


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
        for key, entry in self._entries.items():
            if key.startswith(_FILE) and "after" in entry:
                self._entries[key] = _without_copies(key, entry)

    def note(self, key: str, value: object) -> None:
        self._entries[key] = value
        self.save()

    def get(self, key: str) -> Any:
        return self._entries.get(key)

    def take(self, key: str) -> Any:
        """Return a note, and forget it."""
        value = self._entries.pop(key, None)
        self.save()
        return value

    def write(self, path: Path, content: bytes) -> bool:
        """Write a user's file, and note how to undo that. Return whether it changed."""
        before = content_of(path)
        if before == content:
            return False
        self.record(path, before, content)
        put(path, content)
        return True

    def record(self, path: Path, before: bytes | None, after: bytes) -> None:
        key = self._key(path)
        earlier = self._entries.get(key)
        if earlier is None or before is None:
            entry = _receipt(key, before, after)
        elif _is_unchanged(earlier, before):
            entry = _receipt(key, _original(earlier, before), after)
        else:  # the user has edited it since, and the old bytes would undo that
            entry = earlier | {"exact": False}
        self.note(key, entry)

    def original(self, path: Path) -> bytes | None:
        """What the file held before we first wrote it; None if nothing, or if we cannot tell."""
        entry, content = self._entries.get(self._key(path)), content_of(path) or b""
        if entry and (path.name == _KEPT_WHOLE or _is_unchanged(entry, content)):
            return _original(entry, content)
        return None

    def knows(self, path: Path) -> bool:
        return self._key(path) in self._entries

    def files(self) -> list[str]:
        keys = (key.removeprefix(_FILE) for key in self._entries if key.startswith(_FILE))
        return [os.path.normpath(os.path.join(self._base, key)) for key in keys]

    def is_as_we_left_it(self, path: Path) -> bool:
        entry, content = self._entries.get(self._key(path)), content_of(path)
        return entry is not None and content is not None and _is_unchanged(entry, content)

    def restore(self, path: Path) -> bool:
        """Undo our change if nobody has changed the file since. Return whether we did."""
        if not self.is_as_we_left_it(path):
            return False
        put(path, self.original(path))
        self.forget(path)
        return True

    def forget(self, path: Path) -> None:
        self.take(self._key(path))

    def save(self) -> None:
        if not self._entries:
            self._path.unlink(missing_ok=True)
            return
        make_folders(str(self._path.parent))
        write_atomically(str(self._path), json.dumps(self._entries).encode(), 0o600)

    def _key(self, path: Path) -> str:
        try:
            return _FILE + os.path.relpath(path, self._base)  # holds when the repository moves
        except ValueError:  # on another drive
            return _FILE + str(path)


def _receipt(key: str, before: bytes | None, after: bytes) -> dict[str, Any]:
    pieces: list[Piece] | None = None
    if before is not None and os.path.basename(key) == _KEPT_WHOLE:
        pieces = [before.decode("latin-1")]
    elif before is not None:
        pieces = _pieces(before.decode("latin-1"), _with_lf(after))
    return {"pieces": pieces, "written": _hash(after), "exact": True}


def _without_copies(key: str, entry: dict[str, Any]) -> dict[str, Any]:
    """Up to 0.2.0, a receipt held the whole file `before` and `after`."""
    before = None
    is_needed = entry["exact"] or os.path.basename(key) == _KEPT_WHOLE
    if entry["before"] is not None and is_needed:
        before = entry["before"].encode("latin-1")
    return _receipt(key, before, entry["after"].encode("latin-1")) | {"exact": entry["exact"]}


def _pieces(before: str, written: str) -> list[Piece]:
    pieces: list[Piece] = []
    end = 0
    for word in re.findall(r"\w+|\W", before):
        start = written.find(word, end)
        if start < 0:
            start = written.find(word)
        if start < 0:
            pieces.append(word)
            continue
        if start == end and pieces and isinstance(last := pieces[-1], list):
            last[1] += len(word)
        else:
            pieces.append([start, start + len(word)])
        end = start + len(word)
    return pieces


def _original(entry: dict[str, Any], content: bytes) -> bytes | None:
    if entry["pieces"] is None:
        return None
    written = _with_lf(content)
    parts = []
    for piece in entry["pieces"]:
        if isinstance(piece, str):
            parts.append(piece)
        else:
            parts.append(written[piece[0] : piece[1]])
    return "".join(parts).encode("latin-1")


def _is_unchanged(entry: dict[str, Any], content: bytes) -> bool:
    return bool(entry["exact"] and entry["written"] == _hash(content))


def _hash(content: bytes) -> str:
    return hashlib.sha256(_with_lf(content).encode("latin-1")).hexdigest()


def _with_lf(content: bytes) -> str:
    """Line endings are no edit: git converts them on a checkout under core.autocrlf."""
    return content.decode("latin-1").replace("\r\n", "\n")
