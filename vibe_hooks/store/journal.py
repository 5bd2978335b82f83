"""The journal: all that git cannot give again, as append-only JSON Lines.

A record is `{"v": 1, "kind": ..., "at": ..., ...}`. Readers skip a torn line, a kind that they
do not know and a newer version, so releases of different ages can share one file.
"""

from __future__ import annotations

import os

from vibe_hooks import clock
from vibe_hooks.errors import VibeError
from vibe_hooks.store.lock import FileLock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

    from vibe_hooks.git.repository import Repository

    Record = dict[str, Any]

VERSION = 1


def state_dir(repo: Repository) -> str:
    """In git's common directory, so that work trees share it and `git clean` spares it."""
    return os.path.join(repo.common_dir, "vibe-hooks")


class Journal:
    def __init__(self, path: str) -> None:
        self.path = path
        #: Hold it (`with journal.lock:`) around a read and the append that depends on it.
        self.lock = FileLock(path + ".lock")

    @classmethod
    def of(cls, repo: Repository) -> Journal:
        return cls(os.path.join(state_dir(repo), "journal.jsonl"))

    def append(self, kind: str, fields: Mapping[str, Any]) -> None:
        """Add a record, dated now unless it has an `at`. It is on disk when this returns."""
        self.extend(kind, [fields])

    def extend(self, kind: str, records: Iterable[Mapping[str, Any]]) -> None:
        import json

        head = {"v": VERSION, "kind": kind, "at": clock.iso(clock.now())}
        lines = "".join(
            json.dumps({**head, **fields}, separators=(",", ":"), allow_nan=False) + "\n"
            for fields in records
        )
        try:
            with self.lock, open(self.path, "ab+") as file:
                if file.tell():
                    file.seek(-1, os.SEEK_END)
                    if file.read(1) != b"\n":  # a writer was killed: leave its line to itself
                        lines = "\n" + lines
                file.write(lines.encode())
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise VibeError(f"cannot write {self.path}: {error.strerror}.") from None

    def read(self, *kinds: str, mentioning: str | None = None) -> list[Record]:
        """The records of these kinds, oldest first; of every kind if none is named.

        `mentioning` narrows them to those whose line holds that text.
        """
        try:
            with open(self.path, "rb") as file:
                content = file.read()
        except (FileNotFoundError, NotADirectoryError):
            return []
        # Most lines are of other kinds, and finding that out by parsing would slow a commit.
        marks = [f'"{kind}"'.encode() for kind in kinds] or [b'"kind"']
        marks = [mentioning.encode()] if mentioning else marks
        starts = sorted({start for mark in marks for start in _lines_with(content, mark)})
        if not starts:
            return []
        import json

        records = []
        for start in starts:
            end = content.find(b"\n", start)
            try:
                record = json.loads(content[start : end if end >= 0 else None])
            except (ValueError, RecursionError):
                continue
            known = isinstance(record, dict) and record.get("v") == VERSION
            if known and (not kinds or record.get("kind") in kinds):
                records.append(record)
        return records


def _lines_with(content: bytes, mark: bytes) -> Iterable[int]:
    found = content.find(mark)
    while found >= 0:
        yield content.rfind(b"\n", 0, found) + 1
        found = content.find(mark, found + 1)
