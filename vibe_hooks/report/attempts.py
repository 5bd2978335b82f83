"""A spiral attempt by attempt, with the part of each diff that the attempts fought over."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from vibe_hooks.git.file_history import file_diffs
from vibe_hooks.git.repository import Repository
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.text import shortened

_MOST_ATTEMPTS = 8
_MOST_LINES = 30
_LONGEST_LINE = 160
_CONTEXT = 3
_HEADER = re.compile(r"@@ -[\d,]+ \+(\d+)")
_WORD = re.compile(r"\w")


class DiffLine(NamedTuple):
    """`sign` is `+`, `-` or a space. `number` is the one in the new file."""

    sign: str
    number: int | None
    text: str


GAP = DiffLine("", None, "")


@dataclass(frozen=True)
class ShownAttempt:
    """`diff` is empty if git no longer has the commit. `GAP` stands for lines left out."""

    number: int
    commit: str
    time: int
    subject: str
    diff: list[DiffLine]


def read_steps(repo: Repository, spiral: Spiral) -> list[ShownAttempt]:
    """Of a long spiral, the first attempts and the last."""
    attempts = spiral.attempts
    numbers = [1, *range(spiral.count - len(attempts) + 2, spiral.count + 1)]
    if len(attempts) > _MOST_ATTEMPTS:
        left_out = slice(_MOST_ATTEMPTS // 2, -_MOST_ATTEMPTS // 2)
        del attempts[left_out], numbers[left_out]
    ends = [(attempt.commit, attempt.parent) for attempt in attempts]
    texts = file_diffs(repo, ends, sorted({path for attempt in attempts for path in attempt.paths}))
    diffs = [diff_lines(texts.get((each.commit, each.paths[0]), b"")) for each in attempts]
    around = zip([[], *diffs], diffs, [*diffs[1:], []], strict=False)
    excerpts = _dedented([_excerpt(*three) for three in around])
    return [
        ShownAttempt(number, attempt.commit, attempt.time, attempt.subject, excerpt)
        for number, attempt, excerpt in zip(numbers, attempts, excerpts, strict=True)
    ]


def _dedented(diffs: list[list[DiffLine]]) -> list[list[DiffLine]]:
    """Without the indentation that all lines share, which would fill a phone's screen."""
    texts = [line.text for diff in diffs for line in diff if line.text.strip()]
    shared = min((len(text) - len(text.lstrip(" ")) for text in texts), default=0)
    return [[line._replace(text=line.text[shared:]) for line in diff] for diff in diffs]


def diff_lines(hunks: bytes) -> list[DiffLine]:
    lines, number = [], 0
    for line in hunks.decode("utf-8", "replace").split("\n"):
        if header := _HEADER.match(line):
            number = int(header[1][:12])
            lines.append(GAP)
        elif line.startswith(("+", "-", " ")):
            text = shortened(line[1 : 2 * _LONGEST_LINE].rstrip("\r").expandtabs(4), _LONGEST_LINE)
            lines.append(DiffLine(line[0], None if line[0] == "-" else number, text))
            number += line[0] != "-"
    return lines[1:]


def _excerpt(before: list[DiffLine], diff: list[DiffLine], after: list[DiffLine]) -> list[DiffLine]:
    """All of a short diff. Of a long one, what undoes the last attempt or the next one undoes."""
    if len(diff) <= _MOST_LINES:
        return diff
    contested = {("-", line.text) for line in before if line.sign == "+"}
    contested |= {("+", line.text) for line in after if line.sign == "-"}
    hits = [
        index
        for index, line in enumerate(diff)
        if (line.sign, line.text) in contested and _WORD.search(line.text)
    ]
    wanted = {near for index in hits for near in range(index - _CONTEXT, index + 2 * _CONTEXT)}
    kept = [index for index in range(len(diff)) if index in wanted or not hits][:_MOST_LINES]
    excerpt = []
    for previous, index in zip([-1, *kept], [*kept, len(diff)], strict=True):
        excerpt += [GAP] * (index > previous + 1) + diff[index : index + 1]
    return [line for at, line in enumerate(excerpt) if line != GAP or excerpt[at - 1 : at] != [GAP]]
