"""Commits and their changes, as values."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, NamedTuple

    class Hunk(NamedTuple):
        """A stretch of changed lines, counted from 0, with their fingerprints if it is code."""

        old_start: int
        old_count: int
        new_start: int
        new_count: int
        removed: Sequence[int]
        added: Sequence[int]

else:  # `typing` is too slow to load on the commit path
    from collections import namedtuple

    Hunk = namedtuple("Hunk", "old_start old_count new_start new_count removed added")

# What a file is to the score, which code and prose make up.
CODE = "code"
PROSE = "prose"
GENERATED = "generated"


class Change:
    """What one commit did to one file. A blob is empty where git does not name it."""

    __slots__ = (
        "edits",
        "hunks",
        "kind",
        "new_blob",
        "old_blob",
        "old_path",
        "path",
        "role",
        "status",
    )

    def __init__(
        self,
        path: str,
        old_path: str,
        status: str,
        old_blob: str,
        new_blob: str,
        kind: str,
        hunks: Sequence[Hunk] | None,
    ) -> None:
        self.path = path
        self.old_path = old_path
        self.status = status  # A, M, D or R
        self.old_blob = old_blob
        self.new_blob = new_blob
        self.kind = kind
        self.hunks = hunks  # None if the content is binary, huge or was not read
        self.role = ""  # to the spiral detector
        self.edits: Sequence[Hunk] = ()  # in a watched file, the hunks that the detector compares

    def fields(self) -> tuple[Any, ...]:
        """Plain values, for the cache."""
        hunks = None if self.hunks is None else [tuple(hunk) for hunk in self.hunks]
        edits = None if self.edits is self.hunks else [tuple(hunk) for hunk in self.edits]
        names = self.path, self.old_path, self.status, self.old_blob, self.new_blob, self.kind
        return names, hunks, self.role, edits

    @classmethod
    def from_fields(cls, fields: Sequence[Any]) -> Change:
        (path, old_path, status, old_blob, new_blob, kind), plain, role, edits = fields
        hunks = None if plain is None else [Hunk(*hunk) for hunk in plain]
        change = cls(path, old_path, status, old_blob, new_blob, kind, hunks)
        change.role = role
        change.edits = (hunks or ()) if edits is None else [Hunk(*hunk) for hunk in edits]
        return change

    def with_edits(self, edits: Sequence[Hunk]) -> Change:
        changed = self.renamed(self.path, self.old_path)
        changed.edits = edits
        return changed

    def renamed(self, path: str, old_path: str) -> Change:
        blobs = self.old_blob, self.new_blob
        changed = Change(path, old_path, self.status, *blobs, self.kind, self.hunks)
        changed.role, changed.edits = self.role, self.edits
        return changed

    @property
    def added(self) -> int:
        return sum(hunk.new_count for hunk in self.hunks or ())

    @property
    def deleted(self) -> int:
        return sum(hunk.old_count for hunk in self.hunks or ())


class Commit:
    """A commit. `time` is the author date, and `author` the mailmapped address in lower case."""

    __slots__ = (
        "author",
        "body",
        "bulk",
        "changes",
        "committed",
        "id",
        "offset",
        "parents",
        "subject",
        "time",
        "unread",
    )

    def __init__(
        self,
        id: str,
        parents: Sequence[str],
        author: str,
        time: int,
        offset: int,
        committed: int,
        subject: str,
    ) -> None:
        self.id = id
        self.parents = parents
        self.author = author
        self.time = time
        self.offset = offset  # the author's zone, in seconds east of UTC
        self.committed = committed
        self.subject = subject
        self.body = ""  # its start; filled in with the changes
        self.changes: Sequence[Change] = ()
        self.bulk = False  # too large to be an attempt at anything
        self.unread = False  # its parent or its content is not in this clone

    def replace(self, *, changes: Sequence[Change], author: str | None = None) -> Commit:
        """A copy with other changes, and perhaps another author."""
        if author is None:
            author = self.author
        dates = self.time, self.offset, self.committed
        changed = Commit(self.id, self.parents, author, *dates, self.subject)
        changed.body, changed.bulk, changed.unread = self.body, self.bulk, self.unread
        changed.changes = changes
        return changed

    @property
    def last_dated(self) -> int:
        """An amend keeps the author date, so the later of the two dates tells of its work."""
        return max(self.time, self.committed)

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1
