"""A report's spirals in words: the sure ones, and apart from them the others."""

from collections.abc import Sequence

from vibe_hooks.clock import day
from vibe_hooks.render.report.blocks import (
    ABSENT,
    CODE,
    NUMBER,
    WORDS,
    Grid,
    GridRow,
    Panel,
    some_of,
)
from vibe_hooks.report.activity import worked
from vibe_hooks.report.figures import Report
from vibe_hooks.signals.spirals import AGENT, Spiral
from vibe_hooks.text import listed

_OUTCOMES = {"passed": "check passed", "left": "left failing", "rewound": "rewound"}


def lost_time(report: Report, most: int) -> Panel | None:
    if not report.spirals:
        return None
    shown = report.spirals[:most]
    notes = [some_of(most, len(report.spirals), "costliest")]
    if sum(spiral.minutes_lost for spiral in report.spirals) >= report.spiral_minutes + 1:
        notes.append("Time in two spirals at once counts once in the total.")
    if any(spiral.is_redated for spiral in shown):
        notes.append("Commits that are dated seconds apart do not tell how long they took.")
    table = _table(report, shown, "Attempts")
    return Panel("Where the time was lost", table=table, footnote=" ".join(notes).strip())


def unsure_spirals(report: Report, most: int) -> Panel | None:
    if not report.unsure:
        return None
    return Panel(
        "Possible spirals",
        "These may be attempts at one problem, or separate fixes. They count in no figure.",
        _table(report, report.unsure[:most], "Changes"),
        footnote=some_of(most, len(report.unsure), "longest"),
    )


def _table(report: Report, spirals: Sequence[Spiral], counted_as: str) -> Grid:
    columns = {"File": CODE, counted_as: NUMBER, "Time": NUMBER, "Ended": WORDS}
    return Grid(columns, [_row(report, spiral) for spiral in spirals])


def _row(report: Report, spiral: Spiral) -> GridRow:
    cells = [place(spiral), str(spiral.count), length(spiral), ending(report, spiral)]
    note = f"From {day(spiral.attempts[0].time, report.offsets[spiral])}"
    if began_before(report, spiral):
        note += " (before the period)"
    if spiral.source == AGENT:
        return GridRow(cells, f"{note}, in an agent's session:", [failure(spiral)])
    if spiral.is_open or not spiral.sure:
        note += ", latest"
    else:
        note += ", ended by"
    last = spiral.last_attempt
    return GridRow(cells, note, [f"{last.commit[:7]} {last.subject}"])


def place(spiral: Spiral) -> str:
    if spiral.lines:
        return f"{spiral.path}:{spiral.lines[0][0]}"
    return spiral.path or "(no file)"


def length(spiral: Spiral) -> str:
    if spiral.is_redated:
        return ABSENT
    return worked(spiral.minutes)


def began_before(report: Report, spiral: Spiral) -> bool:
    return spiral.attempts[0].time < (report.scope.since or 0)


def failure(spiral: Spiral) -> str:
    """What kept failing in an agent's spiral: its tests and its check, as far as they are known."""
    if spiral.failing:
        return f"{listed(list(spiral.failing), 2)} ({spiral.check})"
    if spiral.check:
        return spiral.check
    return "; ".join(sign.text for sign in spiral.evidence[:1])


def ending(report: Report, spiral: Spiral) -> str:
    if spiral.is_open and report.scope.is_current:
        return "still open"
    if spiral.is_open:
        return "cut by the period"
    if spiral.outcome in _OUTCOMES:
        return _OUTCOMES[spiral.outcome]
    if spiral.source == AGENT or not spiral.sure:
        return ABSENT
    if spiral.went_back:
        return "went back"
    return "last try kept"
