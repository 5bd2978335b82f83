"""Finds the hunks between two versions of a file, given a number for each line.

`difflib` can take seconds on a long file, and git would need the text of both versions.
"""

from __future__ import annotations

from bisect import bisect_left

#: Where it starts in the old file (from 0) and how many lines go; the same for the new file.
Span = tuple[int, int, int, int]


def align(old: list[int], new: list[int]) -> list[Span]:
    """Lines that stand once in each version anchor the rest, as in a patience diff."""
    start, gone, _, come = _trimmed(old, new, (0, len(old), 0, len(new)))
    anchors = _anchors(old[start : start + gone], new[start : start + come])
    spans = []
    here = there = 0
    for left, right in [*anchors, (gone, come)]:
        if left > here or right > there:
            gap = (start + here, left - here, start + there, right - there)
            spans.append(_trimmed(old, new, gap))
        here, there = left + 1, right + 1
    return [span for span in spans if span[1] or span[3]]


def _trimmed(old: list[int], new: list[int], span: Span) -> Span:
    left, gone, right, come = span
    while gone and come and old[left] == new[right]:
        left, gone, right, come = left + 1, gone - 1, right + 1, come - 1
    while gone and come and old[left + gone - 1] == new[right + come - 1]:
        gone, come = gone - 1, come - 1
    return left, gone, right, come


def _single(lines: list[int]) -> dict[int, int]:
    """The place of each line that stands once."""
    places: dict[int, int] = {}
    for place, line in enumerate(lines):
        places[line] = -1 if line in places else place
    return {line: place for line, place in places.items() if place >= 0}


def _anchors(old: list[int], new: list[int]) -> list[tuple[int, int]]:
    """The longest run of single lines that are in the same order in both."""
    there = _single(new)
    pairs = [(place, there[line]) for line, place in _single(old).items() if line in there]
    ends: list[int] = []  # of the runs of each length, the lowest place at which one ends
    lengths = []
    for _, place in pairs:
        length = bisect_left(ends, place)
        ends[length : length + 1] = [place]
        lengths.append(length)
    run: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - len(run) - 1:
            run.append(pair)
    return run[::-1]
