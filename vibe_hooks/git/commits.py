"""Commits and their changes, as values."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    # Where it starts in the old file (from 0) and how many lines go; the same for the new file;
    # and, in a watched file, a fingerprint for each line that goes and each that comes.
    Hunk = tuple[int, int, int, int, Sequence[int], Sequence[int]]
    # What a merge changed against its first parent: path, old path, status, old blob, new blob.
    MergedFile = tuple[str, str, str, str, str]

# What a file is to us. Code is watched for spirals; code and prose make up the score.
CODE = "code"
PROSE = "prose"
GENERATED = "generated"


class Change:
    """What one commit did to one file. A blob is empty where git does not name it."""

    __slots__ = ("hunks", "kind", "new_blob", "old_blob", "old_path", "path", "status")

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

    def fields(self) -> tuple[object, ...]:
        """What `Change(*fields)` takes to make it again."""
        paths, blobs = (self.path, self.old_path), (self.old_blob, self.new_blob)
        return (*paths, self.status, *blobs, self.kind, self.hunks)

    @property
    def added(self) -> int:
        return sum(hunk[3] for hunk in self.hunks or ())

    @property
    def deleted(self) -> int:
        return sum(hunk[1] for hunk in self.hunks or ())


class Commit:
    """`time` is the author date, and `author` the mailmapped address in lower case."""

    __slots__ = (
        "author",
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
        self.changes: Sequence[Change] = ()
        self.bulk = False  # too large to be an attempt at anything
        self.unread = False  # its parent or its content is not in this clone

    @property
    def last_dated(self) -> int:
        """An amend keeps the author date, so the later of the two dates tells of its work."""
        return max(self.time, self.committed)

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1
