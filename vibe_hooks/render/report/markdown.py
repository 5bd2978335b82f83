"""The report as Markdown, for a pull request or a retrospective."""

import re
from collections.abc import Iterable, Iterator

from vibe_hooks.render.report import details, summary
from vibe_hooks.render.report.blocks import CODE, NUMBER, Grid, GridRow, Panel, Statement
from vibe_hooks.report.figures import Report
from vibe_hooks.text import printable, shortened

_LONGEST_CODE = 200


def report_markdown(report: Report) -> str:
    return "\n\n".join(_paragraphs(report))


def _paragraphs(report: Report) -> Iterator[str]:
    head = summary.headline(report)
    yield f"## {head.title}, {head.period}"
    if head.subject:
        yield ", ".join(map(_code, head.subject))
    for notice in report.notices:
        place = f"{_code(notice.repository)}: " if notice.repository else ""
        yield f"> {place}{notice.message}" + (f" {_code(notice.command)}" if notice.command else "")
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
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _section(section: Panel) -> Iterator[str]:
    table = "\n".join(_table(section.table)) if section.table else ""
    items = "\n".join(map(_item, section.items))
    yield from filter(None, (f"### {section.title}", section.lead, table, items, section.footnote))


def _item(item: Statement) -> str:
    place = f"{_code(item.path)}: " if item.path else ""
    return f"- {place}{item.sentences}"


def _table(table: Grid) -> Iterator[str]:
    kinds = list(table.columns.values())
    more = any(row.note for row in table.rows)
    yield _line([*table.columns, *["Details"] * more])
    yield _line([*("--:" if kind == NUMBER else "---" for kind in kinds), *["---"] * more])
    for row in table.rows:
        cells = (_code(c) if kind == CODE else c for c, kind in zip(row.cells, kinds, strict=True))
        yield _line([*cells, *[_details(row)] * more])


def _details(row: GridRow) -> str:
    return f"{row.note} {', '.join(map(_code, row.code))}".strip()


def _line(cells: Iterable[str]) -> str:
    # Renderers disagree on backslashes before an escaped bar, so those are kept apart from it.
    escaped = (cell.replace("\\|", "\\ |").replace("|", "\\|") for cell in cells)
    return "| " + " | ".join(escaped) + " |"
