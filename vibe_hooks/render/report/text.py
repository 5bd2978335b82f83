"""The report in a terminal. Colour only repeats what the words say."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from rich.cells import cell_len, set_cell_size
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
from vibe_hooks.render.tables import table_text
from vibe_hooks.report.figures import Report
from vibe_hooks.text import printable

_WIDTH = 80
_ANY_WIDTH = 10_000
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
        yield from _wrapped(": ".join(filter(None, (notice.repository, notice.message))), "")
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
    width = _WIDTH
    if cell_len(text) != len(text):  # wide characters take two cells
        width //= 2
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
    place = ""
    if item.path:
        place = f"{_path_within(item.path, _WIDTH - 5)}: "
    first, *rest = _wrapped(place + item.sentences, 2 * _INDENT)
    yield f"{_INDENT}- {first.lstrip()}"
    yield from rest


def _path_within(path: str, width: int) -> str:
    """Of a path the end says most."""
    path = printable(path)
    if cell_len(path) <= width:
        return path
    return "..." + set_cell_size(path[::-1], width - 3)[::-1].lstrip()


def _table(table: Grid) -> Iterator[str]:
    kinds = list(table.columns.values())
    grid = [list(table.columns), *(list(row.cells) for row in table.rows)]
    numbers = [column for column, kind in enumerate(kinds) if kind == NUMBER]
    lines = _laid_out(grid, numbers)
    excess = len(_INDENT) + max(map(cell_len, lines)) - _WIDTH
    if excess > 0 and CODE in kinds:
        column = kinds.index(CODE)
        width = max(cell_len(printable(cells[column])) for cells in grid) - excess
        for cells in grid:
            cells[column] = _path_within(cells[column], width)
        lines = _laid_out(grid, numbers)
    yield _dim(_INDENT + lines[0])
    for line, row in zip(lines[1:], table.rows, strict=True):
        yield _INDENT + line
        yield from _below(row)


def _laid_out(grid: Sequence[Sequence[str]], numbers: Sequence[int]) -> list[str]:
    """A line for each row, however long, with two spaces between the columns."""
    headings, *rows = [[row[0], *(f" {cell}" for cell in row[1:])] for row in grid]
    return table_text(headings, rows, right=numbers, width=_ANY_WIDTH).split("\n")


def _below(row: GridRow) -> Iterator[str]:
    indent = 2 * _INDENT
    if row.note.endswith(":"):
        yield from _wrapped(row.note, indent)
        yield from _wrapped(", ".join(_path_within(path, _WIDTH - 5) for path in row.code), indent)
    elif row.note:
        line = indent + printable(" ".join([row.note, *row.code]))
        if cell_len(line) > _WIDTH:
            line = set_cell_size(line, _WIDTH - 3) + "..."
        yield line
