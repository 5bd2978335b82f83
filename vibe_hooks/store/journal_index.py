"""Where the journal's latest records of each kind start, so that a hook need not pass the rest.

The index is derived, and only readers keep it up: older releases append without knowing of it.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from vibe_hooks.store.derived import DerivedTable

    Starts = dict[bytes, list[int]]

#: How many records of one kind it knows.
REACH = 1000
_SAVE_AFTER_BYTES = 32 << 10  # fewer are read quicker than an index is written
_SEAL_BYTES = 1024


def kind_in(line: bytes) -> bytes:
    """A record's kind, without parsing it. Its `kind` comes before any nested one."""
    words = line.partition(b'"kind"')[2].split(b'"', 2)
    if len(words) < 3:
        return b""
    return words[1]


def latest_starts(journal: BinaryIO, index: DerivedTable) -> Starts:
    """By kind, the offsets in `journal` of its latest records."""
    indexed, starts = _load(journal, index)
    end = journal.seek(indexed)
    line = b"\n"
    for line in journal:
        of_kind = starts.setdefault(kind_in(line), [])
        of_kind.append(end)
        if len(of_kind) > 2 * REACH:
            del of_kind[:-REACH]
        end += len(line)
    starts = {kind: offsets[-REACH:] for kind, offsets in starts.items()}
    if end - indexed > _SAVE_AFTER_BYTES and line.endswith(b"\n"):
        index.put("", (end, _seal(journal, end), starts))
    return starts


def _load(journal: BinaryIO, index: DerivedTable) -> tuple[int, Starts]:
    """How many bytes are indexed, and their index; nothing if it is damaged or another file's."""
    kept = index.get()
    if kept is None:
        return 0, {}
    indexed, seal, starts = kept
    if seal != _seal(journal, indexed):
        return 0, {}
    return indexed, starts


def _seal(journal: BinaryIO, end: int) -> bytes:
    """The bytes before `end`, which tell a journal that was replaced from one that has grown."""
    start = journal.seek(max(0, end - _SEAL_BYTES))
    return journal.read(end - start)
