"""Cuts Markdown into lines, fenced blocks and table cells, with every column kept in place.

A CommonMark parser will not do here: it gives no columns, which an edit needs, and it accepts an
unclosed fence or comment without a word, which would hide every claim after it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vibe_hooks.inputs.comments import with_comments_blanked
from vibe_hooks.inputs.markdown_lines import cell_spans, cell_text
from vibe_hooks.research.ledger.entry import Field
from vibe_hooks.research.patterns import pattern

CLAIM_FENCES = ("vibe-claim", "claim")
_FENCE = pattern(r"\s*(?:[-*+] +)?(`{3,}|~{3,})([^`]*)")
_QUOTE = pattern(r"\s*>[> ]*")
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
    unquoted = "\n".join(map(without_quote_marks, text.translate(_INVISIBLE).split("\n")))
    visible, unclosed = with_comments_blanked(unquoted)
    lines = visible.split("\n")
    at = 0
    while at < len(lines):
        if opener := _FENCE.fullmatch(lines[at]):
            fence, at = _fence(lines, at, opener[1], opener[2])
            yield fence
        else:
            yield Line(at + 1, lines[at])
            at += 1
    if unclosed:
        yield OpenComment(unclosed)


def without_quote_marks(line: str) -> str:
    if ">" in line and (marks := _QUOTE.match(line)):
        return " " * marks.end() + line[marks.end() :]
    return line


def _language(info: str) -> str:
    words: list[str] = re.findall(r"[\w-]+", info.lower().replace("_", "-"))
    for word in words:
        if word in CLAIM_FENCES:
            return word
    return next(iter(words), "")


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
    if closed:
        end += 1
    return FencedBlock(language, start + 1, body, closed), end


def heading(line: Line) -> tuple[int, int] | None:
    """A heading's level, and the column at which its title starts."""
    found = _HEADING.match(line.text)
    if not found:
        return None
    hashes, html_level = found.groups()
    if hashes:
        return len(hashes), found.end()
    return int(html_level), found.end()


def span(line: Line, start: int, end: int | None = None) -> Field:
    """A part of a line, without the spaces around it."""
    raw = line.text[start:end]
    value = raw.strip()
    if value:
        start += len(raw) - len(raw.lstrip())
    elif raw:
        start += 1  # a new value would stand after one space
    return Field(value, line.number, start, start + len(value), line.number)


def cells(line: Line) -> list[Field]:
    """The cells of a table row. The pipes at its two ends are optional."""
    found = [span(line, start, end) for start, end in cell_spans(line.text)]
    return [cell._replace(value=cell_text(cell.value)) for cell in found]
