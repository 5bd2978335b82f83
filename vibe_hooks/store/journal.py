"""The journal: all that git cannot give again, as append-only JSON Lines.

A record is `{"v": 1, "kind": ..., "at": ..., ...}`. Readers skip a torn line, a kind that they
do not know and a newer version, so releases of different ages can share one file.
"""

from __future__ import annotations

import os

from vibe_hooks import clock
from vibe_hooks.errors import VibeError
from vibe_hooks.store.derived import derived
from vibe_hooks.store.folders import state_dir
from vibe_hooks.store.journal_index import REACH, kind_in, latest_starts
from vibe_hooks.store.lock import FileLock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence
    from typing import Any

    from vibe_hooks.git.repository import Repository

    Record = dict[str, Any]

VERSION = 1
_MAX_RECENT_BYTES = 2 << 20


class Journal:
    """The append-only record of what git's history does not hold."""

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self.path = os.path.join(state_dir(repo), "journal.jsonl")
        #: Hold it (`with journal.lock:`) around a read and the append that depends on it.
        self.lock = FileLock(self.path + ".lock")

    @classmethod
    def of(cls, repo: Repository) -> Journal:
        return cls(repo)

    def append(self, kind: str, fields: Mapping[str, Any], *, durable: bool = True) -> None:
        """Add a record, dated now unless it has an `at`. If `durable`, wait for the disk."""
        self.extend(kind, [fields], durable=durable)

    def extend(
        self, kind: str, records: Iterable[Mapping[str, Any]], *, durable: bool = True
    ) -> None:
        from vibe_hooks.inputs.json_object import spell  # most hooks need no JSON

        head = {"v": VERSION, "kind": kind, "at": clock.iso(clock.now())}
        lines = "".join(spell({**head, **fields}) + "\n" for fields in records)
        try:
            with self.lock, open(self.path, "ab+", opener=_open_private) as file:
                if file.tell():
                    file.seek(-1, os.SEEK_END)
                    if file.read(1) != b"\n":  # a writer was killed: leave its line to itself
                        lines = "\n" + lines
                file.write(lines.encode())
                file.flush()
                if durable:
                    os.fsync(file.fileno())
        except OSError as error:
            raise VibeError(f"cannot write {self.path}: {error.strerror}.") from None

    def read(self, *kinds: str) -> list[Record]:
        """All records of these kinds, or of every kind, oldest first. For commands, not hooks."""
        wanted = {kind.encode() for kind in kinds}
        try:
            with open(self.path, "rb") as file:
                lines = (line for line in file if not kinds or kind_in(line) in wanted)
                records = [_parsed(line, kinds) for line in lines]
        except (FileNotFoundError, NotADirectoryError):
            return []
        return [record for record in records if record]

    def recent(
        self, *kinds: str, last: int = 100, since: float | None = None, mentioning: str = ""
    ) -> list[Record]:
        """The `last` records of these kinds, oldest first, at a cost that does not grow.

        It looks back over `REACH` of them at most, however many of other kinds lie between, and
        stops at the first that was written before `since`. `mentioning` narrows them to those
        whose line holds that text.
        """
        records: list[Record] = []
        mark = mentioning.encode()
        for line in self._latest_lines(kinds):
            if mark not in line:
                continue
            record = _parsed(line, kinds)
            if record is None:
                continue
            if since is not None and _is_before(record, since):
                break
            records.append(record)
            if len(records) == last:
                break
        return records[::-1]

    def _latest_lines(self, kinds: Sequence[str]) -> Iterator[bytes]:
        try:
            with open(self.path, "rb") as file:
                by_kind = latest_starts(file, derived(self._repo, "journal-index"))
                starts = [start for kind in kinds for start in by_kind.get(kind.encode(), ())]
                room = _MAX_RECENT_BYTES
                for start in sorted(starts, reverse=True)[:REACH]:
                    file.seek(start)
                    line = file.readline()
                    yield line
                    room -= len(line)
                    if room < 0:
                        return
        except (FileNotFoundError, NotADirectoryError):
            return


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _parsed(line: bytes, kinds: Sequence[str]) -> Record | None:
    from vibe_hooks.inputs.json_object import parse_object

    record = parse_object(line)
    if record is None or record.get("v") != VERSION or "kind" not in record:
        return None
    if kinds and record["kind"] not in kinds:
        return None
    return record


def _is_before(record: Record, time: float) -> bool:
    try:
        return clock.from_iso(record["at"]) < int(time)  # `at` has whole seconds
    except (KeyError, TypeError, ValueError, OverflowError):
        return False
