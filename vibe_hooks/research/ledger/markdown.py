"""Cuts Markdown into lines, fenced blocks and table cells, with every column kept in place.

A CommonMark parser will not do here: it gives no columns, which an edit needs, and it accepts an
unclosed fence or comment without a word, which would hide every claim after it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vibe_hooks.research.ledger.model import Field
from vibe_hooks.research.patterns import pattern

CLAIM_FENCES = ("vibe-claim", "claim")
_FENCE = pattern(r"\s*(?:[-*+] +)?(`{3,}|~{3,})([^`]*)")
_QUOTE = pattern(r"\s*>[> ]*")
_CODE_OR_COMMENT = pattern(r"`[^`]*`|<!--")
_CELL_WALL = pattern(r"\\.|\|")
_HEADING = pattern(r" {0,3}(#{1,6})(?:\s+|(?=[Cc]))|\s*<h([1-6])[^<>]*>")
_INVISIBLE = str.maketrans(dict.fromkeys("\ufeff\u200b\xa0", " "))


class Line(NamedTuple):
    """A line of a ledger, counted from 1."""

    number: int
    text: str


class FencedBlock(NamedTuple):
    """A fenced block that opens in line `number`."""

    language: str
    number: int
    body: list[Line]
    closed: bool


class OpenComment(NamedTuple):
    """A comment that opens in line `number` and is never closed."""

    number: int


def pieces(text: str) -> Iterator[Line | FencedBlock | OpenComment]:
    """The text in order. Comments and quote marks have become spaces."""
    lines = [without_quote_marks(line) for line in text.translate(_INVISIBLE).split("\n")]
    at = comment = 0
    while at < len(lines):
        opener = None if comment else _FENCE.fullmatch(lines[at])
        if opener:
            fence, at = _fence(lines, at, opener[1], opener[2])
            yield fence
            continue
        line = lines[at]
        at += 1
        if comment or "<!--" in line:
            line, comment = _without_comments(line, at, comment)
        yield Line(at, line)
    if comment:
        yield OpenComment(comment)


def without_quote_marks(line: str) -> str:
    marks = _QUOTE.match(line) if ">" in line else None
    return " " * marks.end() + line[marks.end() :] if marks else line


def _language(info: str) -> str:
    words = re.findall(r"[\w-]+", info.lower().replace("_", "-"))
    return next((word for word in words if word in CLAIM_FENCES), words[0] if words else "")


def _fence(lines: list[str], start: int, mark: str, info: str) -> tuple[FencedBlock, int]:
    """The block that opens at `start`, and where reading goes on."""
    language, end, closed = _language(info), len(lines), False
    for at in range(start + 1, len(lines)):
        other = _FENCE.fullmatch(lines[at])
        if other and other[1].startswith(mark) and not other[2].strip():
            end, closed = at, True
            break
        # A claim block holds no fence or heading, so the claims after an open one can be saved.
        if language in CLAIM_FENCES and (other or lines[at].startswith("## ")):
            end = at
            break
    body = [Line(at + 1, lines[at]) for at in range(start + 1, end)]
    return FencedBlock(language, start + 1, body, closed), end + 1 if closed else end


def _without_comments(line: str, number: int, opened_on: int) -> tuple[str, int]:
    """The line, and the number of the line on which a comment that is still open began."""
    kept, at = [], 0
    while at < len(line):
        if opened_on:
            close = line.find("-->", at)
            end = close + 3 if close >= 0 else len(line)
            opened_on = 0 if close >= 0 else opened_on
            kept.append(" " * (end - at))
        else:
            marks = (m for m in _CODE_OR_COMMENT.finditer(line, at) if m[0] == "<!--")
            opener = next(marks, None)
            end = opener.start() if opener else len(line)
            opened_on = number if opener else 0
            kept.append(line[at:end])
        at = end
    return "".join(kept), opened_on


def heading(line: Line) -> tuple[int, int] | None:
    """A heading's level, and the column at which its title starts."""
    found = _HEADING.match(line.text)
    return (len(found[1]) if found[1] else int(found[2]), found.end()) if found else None


def span(line: Line, start: int, end: int | None = None) -> Field:
    """A part of a line, without the spaces around it."""
    raw = line.text[start:end]
    value = raw.strip()
    start += len(raw) - len(raw.lstrip()) if value else min(1, len(raw))
    return Field(value, line.number, start, start + len(value), line.number)


def cells(line: Line) -> list[Field]:
    """The cells of a table row. The pipes at its two ends are optional."""
    walls = [found.start() for found in _CELL_WALL.finditer(line.text) if found[0] == "|"]
    starts, ends = [0, *(wall + 1 for wall in walls)], [*walls, len(line.text)]
    found = [span(line, start, end) for start, end in zip(starts, ends, strict=True)]
    if not found[0].value:
        del found[0]
    if found and not found[-1].value:
        del found[-1]
    return [cell._replace(value=cell.value.replace("\\|", "|")) for cell in found]


def is_table_rule(text: str) -> bool:
    """Whether this is the `|---|---|` under a table's header."""
    return "|" in text and "-" in text and not text.strip("|-: \t")
