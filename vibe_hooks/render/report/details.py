"""The rest of a report in words: where the time went, and what became of the code."""

from typing import TYPE_CHECKING

from vibe_hooks.clock import DAY, day
from vibe_hooks.render.report.blocks import (
    ABSENT,
    CODE,
    NUMBER,
    WORDS,
    Grid,
    GridRow,
    Panel,
    Statement,
    figure,
    moment,
    percent,
)
from vibe_hooks.report import signs as kinds
from vibe_hooks.report.activity import Stretch, worked
from vibe_hooks.report.figures import Report
from vibe_hooks.report.lifetimes import CHURN_SPAN
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.text import counted, duration

if TYPE_CHECKING:
    from vibe_hooks.levels.calibration import Calibration

_ENDINGS = {"open": "still open", "kept": "new version", "went-back": "went back"}
_SIGNS = {
    kinds.FALSE_SUCCESS: ("False success", "Have the checks run, and read them, before a commit."),
    kinds.AMNESIA: ("Context amnesia", "Start a fresh session, and tell it what must stay."),
    kinds.DRIFT: ("Instruction drift", "Hold the assistant to the plan, or revise the plan."),
    kinds.LOGGING_LOOP: ("Logging loop", "State a hypothesis and test it, or use a debugger."),
}


def _some_of(shown: int, total: int, which: str) -> str:
    return f"The {which} {shown} of {total:,}." if total > shown else ""


def _spiral_time(count: int, minutes: float) -> str:
    return f"{count:,} ({worked(minutes)})" if count else ABSENT


def spirals(report: Report, most: int) -> Panel:
    columns = {"File": CODE, "Attempts": NUMBER, "Time": NUMBER, "Ended": WORDS}
    rows = [_spiral(spiral, report.offset_of(spiral)) for spiral in report.spirals[:most]]
    footnote = _some_of(most, len(report.spirals), "costliest")
    return Panel("Where the time was lost", table=Grid(columns, rows), footnote=footnote)


def _spiral(spiral: Spiral, offset: int) -> GridRow:
    last = spiral.last_attempt
    place = f"{spiral.path}:{spiral.lines[0][0]}"
    cells = [place, str(spiral.count), worked(spiral.minutes), _ENDINGS[spiral.ending]]
    note = f"{day(last.time, offset)}, {'latest' if spiral.is_open else 'ended by'}"
    return GridRow(cells, note, [f"{last.commit[:7]} {last.subject}"])


def stretches(report: Report, most: int) -> Panel:
    columns = {"Began": WORDS, "Active": NUMBER, "Commits": NUMBER, "Spirals": NUMBER}
    longest = sorted(report.stretches, key=lambda stretch: -stretch.minutes)[:most]
    rows = [_stretch(each) for each in sorted(longest, key=lambda each: each.commits[0].time)]
    footnote = _some_of(most, len(report.stretches), "longest")
    return Panel("Stretches of work", table=Grid(columns, rows), footnote=footnote)


def _stretch(stretch: Stretch) -> GridRow:
    began = moment(stretch.commits[0].time, stretch.commits[0].offset)
    lost = _spiral_time(stretch.spirals, stretch.spiral_minutes)
    return GridRow([began, worked(stretch.minutes), f"{len(stretch.commits):,}", lost])


def hot_files(report: Report, most: int) -> Panel:
    if not report.hot_files:
        return Panel("Hot files", "No file was touched twice.")
    rows = [
        GridRow([file.path, f"{file.commits:,}", _spiral_time(file.spirals, file.spiral_minutes)])
        for file in report.hot_files[:most]
    ]
    columns = {"File": CODE, "Commits": NUMBER, "Spirals": NUMBER}
    return Panel("Hot files", table=Grid(columns, rows))


def hours(report: Report) -> Panel:
    busiest = max(report.hours, key=lambda hour: hour.commits)
    worst = max(report.hours, key=lambda hour: hour.attempts)
    lead = f"Busiest hour: {busiest.hour:02}:00, with {counted(busiest.commits, 'commit')}."
    if worst.attempts:
        lead += f" For spirals: {worst.hour:02}:00, with {worst.attempts:,}."
    return Panel("Hours of the day", lead)


def signs(report: Report, most: int) -> Panel:
    rows, items = [], []
    for sign in report.signs:
        name, advice = _SIGNS[sign.kind]
        seen = counted(len(sign.sightings), "time") if sign.sightings else "not seen"
        rows.append(GridRow([name, f"not judged: {sign.not_judged}" if sign.not_judged else seen]))
        latest = sorted(sign.sightings, key=lambda each: -each.time)[:most]
        items += [Statement(s.path, f"{name}: {s.fact}", advice, s.commits) for s in latest]
    table = Grid({"Sign": WORDS, "Seen": WORDS}, rows)
    return Panel("Inner-loop signs", table=table, items=items)


def age(seconds: float) -> str:
    return counted(round(seconds / DAY), "day") if seconds >= 2 * DAY else duration(seconds)


def _lines(report: Report) -> str:
    since = "" if report.lines_since is None else f" since {day(report.lines_since)}"
    return f"written{since}"


def survival(report: Report) -> Panel:
    title, lasted = "Line survival", report.lifetimes
    if not lasted.lines:
        return Panel(title, "No lines were written.")
    churn = lasted.replaced(CHURN_SPAN)
    parts = [
        f"{counted(lasted.lines, 'line')} {_lines(report)}.",
        f"14-day churn: {'too early to say' if churn is None else percent(churn)}.",
        f"Half-life: {age(lasted.half_life)}."
        if lasted.half_life is not None
        else f"Half-life: not reached in {age(lasted.watched)}.",
    ]
    return Panel(title, " ".join(parts))


def assistants(report: Report, most: int) -> Panel:
    marked = [row for row in report.assistants if row.assistant]
    rows = [
        GridRow(
            [
                " ".join(filter(None, (row.assistant or "unmarked", row.model))),
                f"{row.commits:,}",
                f"{row.lines:,}",
                *map(percent, (row.within_hour, row.within_day, row.churn_14_days)),
            ]
        )
        for row in marked[:most] + report.assistants[len(marked) :]
    ]
    numbers = dict.fromkeys(("Commits", "Lines", "1 hour", "1 day", "14 days"), NUMBER)
    caveat = "Unmarked need not mean human, and the tasks differ."
    return Panel(
        "Rework by assistant",
        f"Lines {_lines(report)}, and the share replaced within each span.",
        Grid({"Assistant": CODE, **numbers}, rows),
        footnote=f"{_some_of(most, len(marked), 'largest')} {caveat}".strip(),
    )


def levels(calibration: "Calibration") -> Panel:
    rows = [
        GridRow([str(row.level), f"{row.sessions:,}", figure(row.expected), figure(row.actual)])
        for row in calibration.levels
    ]
    columns = {"Level": WORDS, **dict.fromkeys(("Sessions", "Expected", "Mean score"), NUMBER)}
    return Panel(
        "Reliability of the levels",
        f"Over {counted(calibration.sessions, 'session')}, the expected calibration error is "
        f"{figure(calibration.ece)}.",
        Grid(columns, rows),
        footnote="Across: the score that a level expects. Up: its sessions' mean score, with its "
        "standard error. On the dashed line the two agree.",
    )
