"""The rest of a report in words: when and where the work was done, and how long lines lasted."""

from typing import TYPE_CHECKING

from vibe_hooks.clock import DAY, day
from vibe_hooks.render.report.blocks import (
    CODE,
    NUMBER,
    WORDS,
    Grid,
    GridRow,
    Panel,
    figure,
    moment,
    percent,
    some_of,
    spiral_time,
)
from vibe_hooks.render.report.scores import messages, vibe_score
from vibe_hooks.report.activity import worked
from vibe_hooks.report.figures import Report
from vibe_hooks.report.lifetimes import CHURN_SPAN
from vibe_hooks.text import counted, duration

if TYPE_CHECKING:
    from vibe_hooks.levels.calibration import Calibration


def further_panels(report: Report, rows: int) -> list[Panel]:
    panels = (
        vibe_score(report, rows // 2),
        stretches(report, rows),
        hot_files(report, rows),
        hours(report),
        survival(report),
        messages(report),
    )
    return [panel for panel in panels if panel]


def stretches(report: Report, most: int) -> Panel:
    columns = {"Began": WORDS, "Active": NUMBER, "Commits": NUMBER, "Spirals": NUMBER}
    longest = sorted(report.stretches, key=lambda stretch: -stretch.minutes)[:most]
    rows = []
    for each in sorted(longest, key=lambda stretch: stretch.began):
        began, commits = moment(each.started, each.offset), f"{len(each.commits):,}"
        rows.append(GridRow([began, worked(each.minutes), commits, spiral_time(each.spirals)]))
    footnote = some_of(most, len(report.stretches), "longest")
    return Panel("Stretches of work", table=Grid(columns, rows), footnote=footnote)


def hot_files(report: Report, most: int) -> Panel | None:
    rows = [
        GridRow([file.path, f"{file.commits:,}", spiral_time(file.spirals)])
        for file in report.hot_files[:most]
    ]
    columns = {"File": CODE, "Commits": NUMBER, "Spirals": NUMBER}
    if not rows:
        return None
    return Panel("Hot files", table=Grid(columns, rows))


def hours(report: Report) -> Panel:
    busiest = max(report.hours, key=lambda hour: hour.commits)
    worst = max(report.hours, key=lambda hour: hour.attempts)
    lead = f"Busiest hour: {busiest.hour:02}:00, with {counted(busiest.commits, 'commit')}."
    if worst.attempts:
        lead += f" For spirals: {worst.hour:02}:00, with {worst.attempts:,}."
    return Panel("Hours of the day", lead)


def age(seconds: float) -> str:
    if seconds >= 2 * DAY:
        return counted(round(seconds / DAY), "day")
    return duration(seconds)


def survival(report: Report) -> Panel | None:
    lasted, since = report.lifetimes, report.scope.lines_since
    if not lasted.lines:
        return None
    lead = f"{counted(lasted.lines, 'line')} written."
    if since:
        lead = f"{counted(lasted.lines, 'line')} written since {day(since)}."
    if (churn := lasted.replaced(CHURN_SPAN)) is not None:
        lead += f" 14-day churn: {percent(churn)}."
    if lasted.half_life is not None:
        lead += f" Half-life: {age(lasted.half_life)}."
    elif lasted.watched >= DAY:
        lead += f" Half-life: not reached in {age(lasted.watched)}."
    return Panel("Line survival", lead)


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
