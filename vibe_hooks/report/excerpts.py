"""Cuts a diff down to the lines that attempts fought over, and says what it left out."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from vibe_hooks.text import counted

MOST_LINES = 40
LONGEST_LINE = 2000
_CONTEXT = 4
_HEADER = re.compile(r"@@ -(\d{1,12})[\d,]* \+(\d{1,12})")
_WORD = re.compile(r"\w")


class DiffLine(NamedTuple):
    """A line with its `sign` (`+`, `-` or a space), or without one a remark on what is missing."""

    sign: str
    text: str
    old_number: int = 0
    new_number: int = 0

    @property
    def is_change(self) -> bool:
        return self.sign in ("+", "-")


def diff_lines(hunks: bytes) -> list[DiffLine]:
    lines: list[DiffLine] = []
    old = new = 0
    for line in hunks.decode("utf-8", "replace").split("\n"):
        if header := _HEADER.match(line):
            old, new = int(header[1]), int(header[2])
            lines.append(DiffLine("", "unchanged lines"))
        elif line.startswith(("+", "-", " ")):
            sign, text = line[0], line[1:].rstrip("\r").expandtabs(4)
            if sign == "+":
                lines.append(DiffLine(sign, text, new_number=new))
            elif sign == "-":
                lines.append(DiffLine(sign, text, old_number=old))
            else:
                lines.append(DiffLine(sign, text, old, new))
            old += sign != "+"
            new += sign != "-"
    return lines[1:]


def excerpt(
    before: Sequence[DiffLine], diff: Sequence[DiffLine], after: Sequence[DiffLine]
) -> Iterator[DiffLine]:
    """Of a long diff, first what undoes the attempt `before` and what the one `after` undoes."""
    ranks = [0.0] * len(diff)
    for index, weight in _contested(before, diff, after):
        for near in range(max(0, index - _CONTEXT), min(len(diff), index + _CONTEXT + 1)):
            ranks[near] = max(ranks[near], weight - abs(near - index) / (_CONTEXT + 1))
    # Room that they leave goes to the other changed lines, and only then to context.
    ranked = sorted(range(len(diff)), key=lambda index: (-ranks[index], not diff[index].is_change))
    shown = set(ranked[:MOST_LINES])
    for is_shown, indices in groupby(range(len(diff)), key=shown.__contains__):
        lines = [diff[index] for index in indices]
        changed = sum(line.is_change for line in lines)
        if is_shown:
            yield from (part for line in lines for part in _within_bounds(line))
        elif changed:
            yield DiffLine("", f"{counted(changed, 'changed line')} not shown")
        else:
            yield DiffLine("", "unchanged lines")


def _contested(
    before: Sequence[DiffLine], diff: Sequence[DiffLine], after: Sequence[DiffLine]
) -> Iterator[tuple[int, int]]:
    """The index of each changed line that a neighbouring attempt touches, and how surely it does.

    The same text is a hint, as is the same place among the neighbour's context. Both are proof.
    """
    places = {("-", line.new_number, line.text) for line in before}
    places |= {("+", line.old_number, line.text) for line in after}
    texts = {("-", line.text) for line in before if line.sign == "+"}
    texts |= {("+", line.text) for line in after if line.sign == "-"}
    for index, (sign, text, old_number, new_number) in enumerate(diff):
        same_place = (sign, old_number or new_number, text) in places
        same_text = (sign, text) in texts and _WORD.search(text) is not None
        if same_place or same_text:
            yield index, same_place + 2 * same_text


def _within_bounds(line: DiffLine) -> Iterator[DiffLine]:
    yield line._replace(text=line.text[:LONGEST_LINE])
    if rest := len(line.text[LONGEST_LINE:]):
        yield DiffLine("", f"{counted(rest, 'more character')} of this line not shown")
