"""The report in a terminal. Colour only repeats what the words say."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.style import Style

from vibe_hooks.render.report import details, scores, summary
from vibe_hooks.render.report.blocks import (
    CODE,
    NUMBER,
    Grid,
    GridRow,
    Panel,
    Statement,
)
from vibe_hooks.report.figures import Report
from vibe_hooks.text import printable

_WIDTH = 80
_NAME_WIDTH = 12
_INDENT = "  "
_UNBROKEN = re.compile(r"(?<=\d) (?=h\b|min\b)|(?<=\d h) (?=\d)|(?<=\(\.\.\.) ")
_bold = Style(bold=True).render
_dim = Style(dim=True).render


def report_text(report: Report, *, detailed: bool) -> str:
    """Safe to print as it is: its only escape codes are those of its own styles."""
    return "\n".join(_lines(report, detailed))


def _lines(report: Report, detailed: bool) -> Iterator[str]:
    head = summary.headline(report)
    yield f"{_bold(head.title)}, {head.period}"
    yield from _wrapped(", ".join(head.subject), "")
    for notice in report.notices:
        yield ""
        place = f"{notice.repository}: " if notice.repository else ""
        yield from _wrapped(place + notice.message, "")
        if notice.command:
            yield _INDENT + printable(notice.command)
    if not report.stretches:
        return
    yield ""
    for key in summary.key_figures(report):
        first, *rest = _wrapped(f"{key.value} {key.rest}", " " * _NAME_WIDTH)
        after_value = first[_NAME_WIDTH + len(key.value) :]
        yield f"{key.name:{_NAME_WIDTH}}{_bold(key.value)}{after_value}"
        yield from rest
    for panel in summary.first_panels(report, 10 if detailed else 3):
        yield from _section(panel)
    if detailed and report.commits:
        for panel in details.further_panels(report, 6):
            yield from _section(panel)
    elif report.score.value is not None:
        yield ""
        yield _dim(f"--details adds stretches, files and pace: {scores.title(report.score)}.")


def _wrapped(sentence: str, indent: str = _INDENT) -> list[str]:
    text = printable(sentence)
    width = _WIDTH if cell_len(text) == len(text) else _WIDTH // 2  # wide characters take two
    lines = textwrap.wrap(_UNBROKEN.sub("\0", text), width - len(indent), break_on_hyphens=False)
    return [indent + line.replace("\0", " ") for line in lines]


def _section(section: Panel) -> Iterator[str]:
    yield ""
    yield _bold(section.title)
    yield from _wrapped(section.lead)
    if section.table:
        yield from _table(section.table)
    for item in section.items:
        yield from _item(item)
    yield from (_dim(line) for line in _wrapped(section.footnote))


def _item(item: Statement) -> Iterator[str]:
    place = f"{_fitted(item.path, _WIDTH - 5)}: " if item.path else ""
    first, *rest = _wrapped(place + item.sentences, 2 * _INDENT)
    yield f"{_INDENT}- {first.lstrip()}"
    yield from rest


def _fitted(text: str, width: int, *, keep_end: bool = True) -> str:
    """Of a path the end says most."""
    text = printable(text)
    if cell_len(text) <= width:
        return text
    text = text[-width:] if keep_end else text[:width]
    while cell_len(text) > width - 3:
        text = text[1:] if keep_end else text[:-1]
    return f"...{text}" if keep_end else f"{text}..."


def _table(table: Grid) -> Iterator[str]:
    kinds = list(table.columns.values())
    grid: list[Sequence[str]] = [list(table.columns), *(row.cells for row in table.rows)]
    widths = [max(cell_len(printable(c)) for c in column) for column in zip(*grid, strict=True)]
    if CODE in kinds:
        widths[kinds.index(CODE)] -= max(0, sum(widths) + 2 * len(widths) - _WIDTH)

    def line(cells: Sequence[str]) -> str:
        parts = []
        for cell, kind, width in zip(cells, kinds, widths, strict=True):
            text = _fitted(cell, width)
            padding = " " * (width - cell_len(text))
            parts.append(padding + text if kind == NUMBER else text + padding)
        return (_INDENT + _INDENT.join(parts)).rstrip()

    yield _dim(line(grid[0]))
    for row in table.rows:
        yield line(row.cells)
        yield from _below(row)


def _below(row: GridRow) -> Iterator[str]:
    indent = 2 * _INDENT
    if row.note.endswith(":"):
        yield from _wrapped(row.note, indent)
        yield from _wrapped(", ".join(_fitted(path, _WIDTH - 5) for path in row.code), indent)
    elif row.note:
        whole = " ".join([row.note, *row.code])
        yield indent + _fitted(whole, _WIDTH - len(indent), keep_end=False)
