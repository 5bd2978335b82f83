"""The report as Markdown, for a pull request or a retrospective."""

import re
from collections.abc import Iterable, Iterator

from vibe_hooks.render.report import details, summary
from vibe_hooks.render.report.blocks import CODE, NUMBER, WORDS, Grid, GridRow, Panel, Statement
from vibe_hooks.report.figures import Report
from vibe_hooks.text import printable, shortened

_LONGEST_CODE = 200
_RULERS = {WORDS: "---", CODE: "---", NUMBER: "--:"}


def report_markdown(report: Report) -> str:
    return "\n\n".join(_paragraphs(report))


def _paragraphs(report: Report) -> Iterator[str]:
    head = summary.headline(report)
    yield f"## {head.title}, {head.period}"
    if head.subject:
        yield ", ".join(map(_code, head.subject))
    for notice in report.notices:
        line = f"> {_place(notice.repository)}{notice.message}"
        if notice.command:
            line += f" {_code(notice.command)}"
        yield line
    if not report.stretches:
        return
    yield "\n".join(f"- **{k.name} {k.value}** {k.rest}" for k in summary.key_figures(report))
    for panel in summary.first_panels(report, 10):
        yield from _section(panel)
    if report.commits:
        yield "<details>\n<summary>Vibe Score, stretches, files and line survival</summary>"
        for panel in details.further_panels(report, 10):
            yield from _section(panel)
        yield "</details>"


def _code(text: str) -> str:
    """In a code span nothing is markup, a link, a mention or an issue's number."""
    text = shortened(printable(text), _LONGEST_CODE)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    if "`" in text:
        return f"{fence} {text} {fence}"
    return f"`{text}`"


def _section(section: Panel) -> Iterator[str]:
    table = ""
    if section.table:
        table = "\n".join(_table(section.table))
    items = "\n".join(map(_item, section.items))
    yield from filter(None, (f"### {section.title}", section.lead, table, items, section.footnote))


def _item(item: Statement) -> str:
    return f"- {_place(item.path)}{item.sentences}"


def _place(path: str | None) -> str:
    if not path:
        return ""
    return f"{_code(path)}: "


def _table(table: Grid) -> Iterator[str]:
    columns = dict(table.columns)
    has_notes = any(row.note for row in table.rows)
    if has_notes:
        columns["Details"] = WORDS
    yield _line(columns)
    yield _line(_RULERS[kind] for kind in columns.values())
    for row in table.rows:
        cells = list(row.cells)
        for number, kind in enumerate(table.columns.values()):
            if kind == CODE:
                cells[number] = _code(cells[number])
        if has_notes:
            cells.append(_details(row))
        yield _line(cells)


def _details(row: GridRow) -> str:
    return f"{row.note} {', '.join(map(_code, row.code))}".strip()


def _line(cells: Iterable[str]) -> str:
    # Renderers disagree on backslashes before an escaped bar, so those are kept apart from it.
    escaped = (cell.replace("\\|", "\\ |").replace("|", "\\|") for cell in cells)
    return "| " + " | ".join(escaped) + " |"
