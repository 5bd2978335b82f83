"""A three-way merge for files to which both sides add sections, rows or lines.

Git stops where both add at one place. Its union merge does not, but it mixes the lines of two
claims that look alike. So sections are matched by their headings first, and lines only within one.
"""

import difflib
import re
from collections import Counter
from typing import NamedTuple

from vibe_hooks.research.ledger.values import claim_ids

_HEADING = re.compile(r"(#{1,6}) ")
_LABEL = re.compile(r"\s*[-*+] \*\*([^*:]+):?\*\*")

Lines = list[str]
SectionKey = tuple[str, int]


class SameLinesError(Exception):
    """The two sides changed the same lines in different ways."""


class _Edit(NamedTuple):
    """Lines to put in place of the base's `start:end`."""

    start: int
    end: int
    lines: Lines


def merged_text(base: str, first: str, second: str, *, is_ledger: bool) -> str:
    """What both add at one place is kept, that of `first` first. Raises `SameLinesError`."""
    old, ours, theirs = (_trimmed(re.split(r"\r?\n", text)) for text in (base, first, second))
    text = "\n".join(_merged(old, ours, theirs, is_ledger)) + "\n"
    if "\r\n" in first:
        return text.replace("\n", "\r\n")
    return text


def _trimmed(lines: Lines) -> Lines:
    end = len(lines)
    while end and not lines[end - 1].strip():
        end -= 1
    return lines[:end]


def _merged(base: Lines, first: Lines, second: Lines, is_ledger: bool) -> Lines:
    if second in (base, first):
        return first
    if first == base:
        return second
    levels = [len(found[1]) for found in map(_HEADING.match, base + first + second) if found]
    if not levels:
        return _merged_lines(base, first, second, is_ledger)
    old, ours, theirs = (
        _sections(lines, min(levels), is_ledger) for lines in (base, first, second)
    )
    top = ("", 0)
    lines = _merged(old.pop(top), ours.pop(top), theirs.pop(top), is_ledger)
    for key in _order(list(old), list(ours), list(theirs)):
        section = _merged_section(
            old.get(key, []), ours.get(key, []), theirs.get(key, []), is_ledger
        )
        if section:
            if lines:
                lines = [*lines, ""]
            lines = lines + section
    return lines


def _merged_section(base: Lines, first: Lines, second: Lines, is_ledger: bool) -> Lines:
    """Each is a heading with what is under it, or is empty where that version lacks it."""
    if base and not (first and second) and base not in (first, second) and first != second:
        raise SameLinesError  # one side removed what the other changed
    heading = _merged_lines(base[:1], first[:1], second[:1], is_ledger)
    return heading + _merged(base[1:], first[1:], second[1:], is_ledger)


def _sections(lines: Lines, level: int, is_ledger: bool) -> dict[SectionKey, Lines]:
    """What comes before the first heading is under `("", 0)`."""
    key = ("", 0)
    sections: dict[SectionKey, Lines] = {key: []}
    seen: Counter[str] = Counter()
    for line in lines:
        if line.startswith("#" * level + " "):
            title = line.strip()
            if is_ledger and (named := claim_ids(title)):
                title = named[0]  # its heading may also hold its status
            seen[title] += 1
            key = (title, seen[title])
        sections.setdefault(key, []).append(line)
    return {key: _trimmed(section) for key, section in sections.items()}


def _order(
    base: list[SectionKey], first: list[SectionKey], second: list[SectionKey]
) -> list[SectionKey]:
    """A section of `second` follows the one before it, and any that `first` added there."""
    order, at = list(first), 0
    for key in second:
        if key in order:
            at = order.index(key) + 1
            continue
        while at < len(order) and order[at] not in base and order[at] not in second:
            at += 1
        order.insert(at, key)
        at += 1
    return order


def _merged_lines(base: Lines, first: Lines, second: Lines, is_ledger: bool) -> Lines:
    edits = _edits(base, first)
    edits += [edit for edit in _edits(base, second) if edit not in edits]
    # An indented line continues what is above it, so it goes before a new entry.
    edits.sort(key=lambda edit: (edit.start, edit.end, not "".join(edit.lines[:1]).startswith(" ")))
    lines: Lines = []
    previous = _Edit(0, 0, [])
    for edit in edits:
        if edit.start < previous.end:
            raise SameLinesError
        if is_ledger and edit.start == previous.end and _labels(edit) & _labels(previous):
            raise SameLinesError  # both gave one claim the same field
        lines += base[previous.end : edit.start] + edit.lines
        previous = edit
    return lines + base[previous.end :]


def _labels(edit: _Edit) -> set[str]:
    return {found[1] for found in map(_LABEL.match, edit.lines) if found}


def _edits(base: Lines, changed: Lines) -> list[_Edit]:
    """The common start is taken first, so that an added entry is not matched with an older one."""
    same = 0
    while same < min(len(base), len(changed)) and base[same] == changed[same]:
        same += 1
    matcher = difflib.SequenceMatcher(None, base[same:], changed[same:], autojunk=False)
    edits = []
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        if kind == "equal":
            continue
        lines = changed[same + new_start : same + new_end]
        replaced = min(end - start, len(lines))
        if 0 < replaced < len(lines):  # a change to the last row, and then new rows
            edits.append(_Edit(same + start, same + end, lines[:replaced]))
            edits.append(_Edit(same + end, same + end, lines[replaced:]))
        else:
            edits.append(_Edit(same + start, same + end, lines))
    return edits
