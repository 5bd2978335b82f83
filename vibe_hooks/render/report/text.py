"""The report in a terminal. Colour only repeats what the words say."""

import textwrap
from collections.abc import Iterator, Sequence

from click import style, unstyle
from rich.cells import cell_len

from vibe_hooks.render.report import details
from vibe_hooks.render.report import summary as top
from vibe_hooks.render.report.blocks import (
    CODE,
    NUMBER,
    Grid,
    GridRow,
    Panel,
    Statement,
    short_ids,
)
from vibe_hooks.report.figures import Report
from vibe_hooks.text import printable

_WIDTH = 80
_INDENT = "  "
_BARS = "▁▂▃▄▅▆▇█"
_PLAIN_BARS = str.maketrans(_BARS, "_.:-=+*#")
_BAND_STYLES = {"elite": "green", "high": "green", "medium": "yellow", "low": "red"}


def report_text(report: Report, *, colour: bool = False, unicode: bool = True) -> str:
    """Safe to print as it is. Without `unicode`, bars are drawn in ASCII."""
    text = "\n".join(_lines(report, {} if unicode else _PLAIN_BARS))
    return text if colour else unstyle(text)


def _lines(report: Report, bars: dict[int, int]) -> Iterator[str]:
    words = top.summary(report)
    yield f"{style(words.title, bold=True)}, {words.period}"
    yield from _wrapped(", ".join(words.subject), "")
    for notice in report.notices:
        yield ""
        yield from _wrapped(notice.message, "")
        if notice.command:
            yield _INDENT + printable(notice.command)
    if not report.commits:
        return
    yield ""
    yield style(f"Vibe Score {words.score}", _BAND_STYLES.get(report.score.band or ""), bold=True)
    for sentence in (words.trend, words.work, words.lost):
        yield from _wrapped(sentence, "")
    for section in _first_sections(report):
        yield from _section(section)
    yield from _section(details.hours(report))
    yield from _hours(report, bars)
    for section in _last_sections(report):
        yield from _section(section)


def _first_sections(report: Report) -> Iterator[Panel]:
    if report.findings:
        yield top.findings(report)
    if report.spirals:
        yield details.spirals(report, 5)
    yield top.drivers(report, most_files=3)
    yield details.stretches(report, 5)
    if report.hot_files:
        yield details.hot_files(report, 5)


def _last_sections(report: Report) -> Iterator[Panel]:
    yield details.signs(report, 1)
    yield details.survival(report)
    if report.assistants:
        yield details.assistants(report, 4)
    yield top.messages(report)


def _hours(report: Report, bars: dict[int, int]) -> Iterator[str]:
    most = max(hour.commits for hour in report.hours)
    rows = {"commits": [hour.commits for hour in report.hours]}
    if report.spirals:
        rows["in spirals"] = [hour.attempts for hour in report.hours]
    for label, counts in rows.items():
        marks = (
            _BARS[round(count / most * (len(_BARS) - 1))] if count else " " for count in counts
        )
        yield f"{_INDENT}{label:12}{''.join(mark * 2 for mark in marks).translate(bars)}".rstrip()
    yield f"{_INDENT}{'':12}" + "    ".join(f"{hour:02}" for hour in range(0, 24, 3))


def _wrapped(sentence: str, indent: str = _INDENT) -> list[str]:
    text = printable(sentence)
    width = _WIDTH if cell_len(text) == len(text) else _WIDTH // 2  # wide characters take two
    return textwrap.wrap(
        text, width, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )


def _section(section: Panel) -> Iterator[str]:
    yield ""
    yield style(section.title, bold=True)
    yield from _wrapped(section.lead)
    if section.table:
        yield from _table(section.table)
    for item in section.items:
        yield from _item(item)
    yield from (style(line, dim=True) for line in _wrapped(section.footnote))


def _item(item: Statement) -> Iterator[str]:
    place = f"{_fitted(item.path, _WIDTH - 5)}: " if item.path else ""
    words = f"{place}{item.fact} {item.advice} ({short_ids(item.commits)})"
    first, *rest = _wrapped(words, 2 * _INDENT)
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

    yield style(line(grid[0]), dim=True)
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
