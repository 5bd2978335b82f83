"""The part of a report that is read first, in words: time lost, lines kept, and what to do."""

from dataclasses import dataclass

from vibe_hooks.clock import day
from vibe_hooks.render.report.blocks import (
    CODE,
    NUMBER,
    Grid,
    GridRow,
    Panel,
    Statement,
    figure,
    percent,
    some_of,
    spiral_time,
)
from vibe_hooks.render.report.spirals import lost_time, unsure_spirals
from vibe_hooks.report import symptoms
from vibe_hooks.report.activity import worked
from vibe_hooks.report.figures import Report
from vibe_hooks.report.scope import WEEK
from vibe_hooks.report.tips import STEADY
from vibe_hooks.text import counted

_SIGNS = {
    symptoms.FALSE_SUCCESS: (
        "Committed too early",
        "Have the checks run, and read them, before a commit.",
    ),
    symptoms.DRIFT: ("Outside the plan", "Hold the assistant to the plan, or revise the plan."),
    symptoms.LOGGING_LOOP: ("Logging loop", "State a hypothesis and test it, or use a debugger."),
}


@dataclass(frozen=True)
class KeyFigure:
    """A figure that a report leads with. Its three parts read as one sentence."""

    name: str
    value: str
    rest: str


@dataclass(frozen=True)
class Headline:
    """What a report covers. `subject` holds what the user named: a range, an author, paths."""

    title: str
    period: str
    subject: list[str]


def headline(report: Report) -> Headline:
    scope = report.scope
    named = [scope.range, *scope.paths]
    if scope.own:
        title = "Your"
    elif scope.author:
        title = "One author's"
        named.insert(1, scope.author)
    else:
        title = "The team's"
    if scope.is_week and not scope.range:
        title += " week"
    else:
        title += " work"
    if scope.all_repos:
        title += f" in {counted(len(report.workplaces), 'repository', 'repositories')}"
    return Headline(title, _period(report), [each for each in named if each])


def _period(report: Report) -> str:
    """A range has no dates but those of its commits."""
    scope = report.scope
    times = [commit.time for stretch in report.stretches for commit in stretch.commits]
    if scope.since is not None:
        return f"{day(scope.since)} to {day(scope.now)}"
    if not times:
        return f"up to {day(scope.now)}"
    return " to ".join(dict.fromkeys((day(min(times)), day(max(times)))))


def key_figures(report: Report) -> list[KeyFigure]:
    if not report.commits:  # then nothing is known of the work around the spirals
        spirals = f"in {counted(len(report.spirals), 'spiral')}."
        return [KeyFigure("Time lost", worked(report.spiral_minutes), spirals)]
    meaning = "on a scale where 1 is no spiral and every line kept."
    score = KeyFigure("Smoothness", figure(report.smoothness), meaning)
    return [_time_lost(report), _lines_kept(report), score]


def _time_lost(report: Report) -> KeyFigure:
    work = f"{worked(report.active_minutes)} of work ({counted(report.commits, 'commit')})."
    if report.wrong:
        work += f" {counted(len(report.wrong), 'warning')} muted as wrong."
    if report.unsure:
        work += f" Not counted: {counted(len(report.unsure), 'possible spiral')}."
    if not report.spirals:
        return KeyFigure("Time lost", "none", f"to spirals, in {work}")
    if not report.spiral_minutes:
        spirals = counted(len(report.spirals), "spiral")
        return KeyFigure("Time lost", "unknown", f"in {spirals} dated seconds apart, in {work}")
    share = percent(report.spiral_minutes / report.active_minutes)
    rest = f"in {counted(len(report.spirals), 'spiral')}, {share} of {work}"
    return KeyFigure("Time lost", worked(report.spiral_minutes), rest)


def _lines_kept(report: Report) -> KeyFigure:
    kept, scope = report.kept, report.scope
    if kept.share is None:
        return KeyFigure("Lines kept", "-", "as there are no new lines to follow.")
    lines = counted(kept.written, "new line")
    is_recent = scope.now - min(stretch.started for stretch in report.stretches) <= WEEK
    span, replaced = "within a week", "none"
    if is_recent:
        span = "since"
    if kept.replaced:
        replaced = f"{kept.replaced:,}"
    return KeyFigure("Lines kept", percent(kept.share), f"of {lines}; {replaced} replaced {span}.")


def first_panels(report: Report, rows: int) -> list[Panel]:
    tables = (assistants(report, rows), repositories(report), lost_time(report, rows))
    panels = (*tables, unsure_spirals(report, rows), advice(report, rows + 1))
    return [panel for panel in panels if panel]


def assistants(report: Report, most: int) -> Panel | None:
    """A span that no lines have had the time to reach gets no column."""
    if not report.assistants:
        return None
    marked = [row for row in report.assistants if row.assistant]
    shown = marked[:most] + report.assistants[len(marked) :]
    spans = {
        "1 hour": [row.within_hour for row in shown],
        "1 day": [row.within_day for row in shown],
        "14 days": [row.churn_14_days for row in shown],
    }
    spans = {name: shares for name, shares in spans.items() if set(shares) != {None}}
    rows = []
    for number, row in enumerate(shown):
        name = " ".join(filter(None, (row.assistant or "unmarked", row.model)))
        replaced = (percent(shares[number]) for shares in spans.values())
        rows.append(GridRow([name, f"{row.commits:,}", f"{row.lines:,}", *replaced]))
    since = report.scope.lines_since
    lead = "Lines written or moved"
    if since is not None:
        lead += f" since {day(since)}"
    if spans:
        lead += ", and the share replaced in each span"
    caveat = "Unmarked need not mean human, and the tasks differ."
    return Panel(
        "Rework by assistant",
        f"{lead}.",
        Grid({"Assistant": CODE, **dict.fromkeys(("Commits", "Lines", *spans), NUMBER)}, rows),
        footnote=f"{some_of(most, len(marked), 'largest')} {caveat}".strip(),
    )


def repositories(report: Report) -> Panel | None:
    busy = [place for place in report.workplaces if place.commits or place.spirals.sure]
    if not (report.scope.all_repos and busy):
        return None
    rows = [
        GridRow([place.name, f"{len(place.commits):,}", spiral_time(place.spirals.sure)])
        for place in sorted(busy, key=lambda place: -len(place.commits))
    ]
    columns = {"Repository": CODE, "Commits": NUMBER, "Spirals": NUMBER}
    return Panel("Repositories", table=Grid(columns, rows))


def advice(report: Report, most: int) -> Panel | None:
    """The tips, and the latest sighting of each sign that was seen. Praise comes last."""
    items = [Statement(t.path, t.fact, t.advice, t.commits, t.kind == STEADY) for t in report.tips]
    for sign in (sign for sign in report.signs if sign.sightings):
        name, remedy = _SIGNS[sign.kind]
        latest = max(sign.sightings, key=lambda sighting: sighting.time)
        if len(sign.sightings) > 1:
            name += f" ({len(sign.sightings):,} times, the latest here)"
        items.append(Statement(latest.path, f"{name}: {latest.fact}", remedy, latest.commits))
    items.sort(key=lambda item: item.praise)
    if not items:
        return None
    return Panel("What to take from it", items=items[:most])
