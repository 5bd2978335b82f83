"""Merges two people's changes to one text. Unlike git, it lets changed lines be neighbours."""

from difflib import SequenceMatcher
from typing import NamedTuple

_MOST_LINES = 4_000  # in longer files, frequent lines are passed over to save time


class _Replacement(NamedTuple):
    """New lines for those from `start` up to `end`."""

    start: int
    end: int
    lines: list[bytes]


def merge_lines(base: bytes, ours: bytes, theirs: bytes, *, force: bool = False) -> bytes | None:
    """None if both change the same lines. With `force`, theirs wins there."""
    if b"\0" in base + ours + theirs:
        return None
    lines = base.splitlines(keepends=True)
    our_changes = _replacements(lines, ours.splitlines(keepends=True))
    their_changes = _replacements(lines, theirs.splitlines(keepends=True))
    changes = list(their_changes)
    for change in our_changes:
        if change in their_changes:
            continue
        if not any(_overlap(change, other) for other in their_changes):
            changes.append(change)
        elif not force:
            return None
    for change in sorted(changes, reverse=True):
        lines[change.start : change.end] = change.lines
    if any(not line.endswith((b"\n", b"\r")) for line in lines[:-1]):
        return None  # two lines would be joined
    return b"".join(lines)


def with_line_ends_of(model: bytes, content: bytes) -> bytes:
    """An editor may save a file with other line ends than a checkout gives it."""
    if b"\0" in content or b"\n" not in model:
        return content
    if b"\r\n" not in model:
        return content.replace(b"\r\n", b"\n")
    if model.count(b"\r\n") == model.count(b"\n"):
        return content.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
    return content


def _replacements(old: list[bytes], new: list[bytes]) -> list[_Replacement]:
    if len(old) + len(new) > _MOST_LINES:
        matcher = SequenceMatcher(None, old, new)
    else:
        matcher = SequenceMatcher(None, old, new, autojunk=False)
    found = []
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            found.append(_Replacement(start, end, new[new_start:new_end]))
    return found


def _overlap(one: _Replacement, other: _Replacement) -> bool:
    if one.start == one.end == other.start == other.end:
        return True  # both insert here, and nothing says in which order
    return one.start < other.end and other.start < one.end
