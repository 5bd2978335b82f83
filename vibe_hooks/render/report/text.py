"""The report in a terminal. Colour only repeats what the words say."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from vibe_hooks.render.report import details
from vibe_hooks.render.report import summary as top
from vibe_hooks.render.report.blocks import BAND, CODE, NUMBER, Item, Row, Section, Table, short_ids
from vibe_hooks.report.figures import Report
from vibe_hooks.text import printable

_WIDTH = 80
_INDENT = "  "
_BARS = "▁▂▃▄▅▆▇█"
_PLAIN_BARS = str.maketrans(_BARS, "_.:-=+*#")
_BAND_STYLES = {"elite": "green", "high": "green", "medium": "yellow", "low": "red"}
_WRAPPING = Console(width=_WIDTH)


def report_text(report: Report, *, colour: bool = False, unicode: bool = True) -> str:
    """Safe to print as it is. Without `unicode`, bars are drawn in ASCII."""
    bars = {} if unicode else _PLAIN_BARS
    console = Console(
        width=_WIDTH, force_terminal=colour, color_system="standard" if colour else None
    )
    with console.capture() as captured:
        for line in _lines(report, bars):
            line.rstrip()
            console.print(line, soft_wrap=True)
    return captured.get().rstrip("\n")


def _lines(report: Report, bars: dict[int, int]) -> Iterator[Text]:
    words = top.summary(report)
    yield Text.assemble((words.title, "bold"), f", {words.period}")
    if words.subject:
        yield from _wrapped(", ".join(words.subject), "")
    for notice in report.notices:
        yield Text()
        yield from _wrapped(notice.message, "", "yellow" if notice.spoils_score else "")
        if notice.command:
            yield Text(_INDENT + printable(notice.command))
    if not report.commits:
        return
    yield Text()
    style = "bold " + _BAND_STYLES.get(report.score.band or "", "")
    yield Text.assemble(("Vibe Score ", "bold"), (words.score, style))
    scores = [point.comparable for point in report.trend.points]
    spark = "".join(map(_bar, scores)).strip().translate(bars)
    for sentence in (f"{words.trend}  {spark if spark[1:] else ''}", words.work, words.lost):
        yield from _wrapped(sentence, "")
    for section in _first_sections(report):
        yield from _section(section)
    yield from _section(details.hours(report))
    yield from _hours(report, bars)
    for section in _last_sections(report):
        yield from _section(section)


def _first_sections(report: Report) -> Iterator[Section]:
    if report.findings:
        yield top.findings(report)
    if report.spirals:
        yield details.spirals(report, 5)
    yield top.drivers(report, most_files=3)
    yield details.stretches(report, 5)
    if report.hot_files:
        yield details.hot_files(report, 5)


def _last_sections(report: Report) -> Iterator[Section]:
    yield details.signs(report, 1)
    yield details.survival(report)
    if report.assistants:
        yield details.assistants(report, 4)
    yield top.messages(report)


def _bar(share: float | None) -> str:
    return " " if share is None else _BARS[round(share * (len(_BARS) - 1))]


def _hours(report: Report, bars: dict[int, int]) -> Iterator[Text]:
    most = max(hour.commits for hour in report.hours)
    rows = {"commits": [hour.commits for hour in report.hours]}
    if report.spirals:
        rows["in spirals"] = [hour.attempts for hour in report.hours]
    for label, counts in rows.items():
        drawn = "".join(_bar(count / most if count else None) * 2 for count in counts)
        yield Text(f"{_INDENT}{label:12}{drawn.translate(bars)}")
    yield Text(f"{_INDENT}{'':12}" + "".join(f"{hour:02}    " for hour in range(0, 24, 3)), "dim")


def _wrapped(sentence: str, indent: str = _INDENT, style: str = "") -> Iterator[Text]:
    for line in Text(printable(sentence), style).wrap(_WRAPPING, _WIDTH - len(indent)):
        yield Text.assemble(indent, line)


def _section(section: Section) -> Iterator[Text]:
    yield Text()
    yield Text(section.title, "bold")
    if section.lead:
        yield from _wrapped(section.lead)
    if section.table:
        yield from _table(section.table)
    for item in section.items:
        yield from _item(item)
    if section.footnote:
        yield from _wrapped(section.footnote, style="dim")


def _item(item: Item) -> Iterator[Text]:
    place = f"{_fitted(item.path, _WIDTH - 5)}: " if item.path else ""
    first, *rest = _wrapped(place + item.fact, 2 * _INDENT)
    yield Text.assemble(_INDENT, "- ", first[2 * len(_INDENT) :])
    yield from rest
    yield from _wrapped(item.advice, 2 * _INDENT)
    yield from _wrapped(short_ids(item.commits), 2 * _INDENT, "dim")


def _fitted(text: str, width: int, *, keep_end: bool = True) -> str:
    """Of a path the end says most."""
    text = printable(text)
    if cell_len(text) <= width:
        return text
    text = text[-width:] if keep_end else text[:width]
    while cell_len(text) > width - 3:
        text = text[1:] if keep_end else text[:-1]
    return f"...{text}" if keep_end else f"{text}..."


def _table(table: Table) -> Iterator[Text]:
    kinds = list(table.columns.values())
    grid: list[Sequence[str]] = [list(table.columns), *(row.cells for row in table.rows)]
    widths = [max(cell_len(printable(c)) for c in column) for column in zip(*grid, strict=True)]
    if CODE in kinds:
        widths[kinds.index(CODE)] -= max(0, sum(widths) + 2 * len(widths) - _WIDTH)

    def line(cells: Sequence[str]) -> Text:
        parts = []
        for cell, kind, width in zip(cells, kinds, widths, strict=True):
            part = Text(_fitted(cell, width), _BAND_STYLES.get(cell, "") if kind == BAND else "")
            part.align("right" if kind == NUMBER else "left", width)
            parts += [Text(_INDENT), part]
        return Text.assemble(*parts)

    heading = line(grid[0])
    heading.stylize("dim")
    yield heading
    for row in table.rows:
        yield line(row.cells)
        yield from _below(row)


def _below(row: Row) -> Iterator[Text]:
    indent = 2 * _INDENT
    if row.note.endswith(":"):
        yield from _wrapped(row.note, indent)
        yield from _wrapped(", ".join(_fitted(path, _WIDTH - 5) for path in row.code), indent)
    elif row.note:
        whole = " ".join([row.note, *row.code])
        yield Text(indent + _fitted(whole, _WIDTH - len(indent), keep_end=False))
