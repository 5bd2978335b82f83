"""The timeline of work and spirals: a row a day, or for a long period a bar a day or more."""

import math
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import pygal
from markupsafe import Markup

from vibe_hooks import clock
from vibe_hooks.clock import DAY, HOUR
from vibe_hooks.render.html.svg import Chart, count_ticks, new_chart, point, ticks, to_svg
from vibe_hooks.report.activity import worked
from vibe_hooks.report.figures import Report
from vibe_hooks.signals.stretches import LEAD_IN
from vibe_hooks.text import counted, shortened

_MOST_ROWS = 16
_MOST_BARS = 90
_MOST_DOTS = 1000
_WIDTHS = {"wide": 1040, "narrow": 360}
_DESCRIPTION = "Timeline of work and spirals"

_Point = tuple[float, int] | tuple[None, None]


@dataclass(frozen=True)
class TimelineCharts:
    """Drawn twice, because a phone would shrink the wide chart's labels past reading."""

    caption: str
    charts: list[Markup]
    has_commits: bool


def timeline(report: Report, opened: int) -> TimelineCharts:
    """The first `opened` spirals link to their attempts."""
    days = _days(report)
    if len(days) <= _MOST_ROWS:
        drawn = {size: _rows(report, days, opened, width) for size, width in _WIDTHS.items()}
        charts = [to_svg(chart, f"rows {size}", _DESCRIPTION) for size, chart in drawn.items()]
        whose = "your" if report.scope.own else "each author's"
        return TimelineCharts(f"By day and hour, on {whose} own clock.", charts, True)
    step = 1 if len(days) <= _MOST_BARS else 7 * math.ceil(len(days) / 7 / _MOST_BARS)
    drawn = {size: _bars(report, days, step, width) for size, width in _WIDTHS.items()}
    charts = [to_svg(chart, f"bars {size}", _DESCRIPTION) for size, chart in drawn.items()]
    each = "day" if step == 1 else "week" if step == 7 else f"{step // 7} weeks"
    return TimelineCharts(f"Active hours, a bar for each {each}.", charts, False)


def _days(report: Report) -> range:
    """Days since the epoch, on the authors' clocks."""
    days = [(c.time + c.offset) // DAY for stretch in report.stretches for c in stretch.commits]
    return range(min(days), max(days) + 1)


def _hours(points: Sequence[_Point], width: int) -> range:
    """The labels of the part of the day that was used."""
    used = [hour for hour, _ in points if hour is not None]
    first, last = min(used), max(used)
    step = next(step for step in (1, 2, 3, 6) if (last - first) / step <= width // 80)
    return range(int(first // step) * step, math.ceil(last / step) * step + 1, step)


def _place(local: float) -> tuple[float, int]:
    return local % DAY / HOUR, -int(local // DAY)


def _segments(spans: Iterable[tuple[float, float]], days: range) -> Iterator[_Point]:
    """Each span as a line on the row of each day that it reaches into."""
    for start, end in spans:
        for day in range(max(int(start // DAY), days[0]), min(int(end // DAY), days[-1]) + 1):
            yield max(start - day * DAY, 0) / HOUR, -day
            yield min(end - day * DAY, DAY) / HOUR, -day
            yield None, None


def _rows(report: Report, days: range, opened: int, width: int) -> Chart:
    runs = [stretch.commits for stretch in report.stretches]
    commits = [commit for run in runs for commit in run]
    spans, marks = [], []
    for number, spiral in enumerate(report.spirals, 1):
        offset = report.offset_of(spiral)
        start, end = (spiral.attempts[index].time + offset for index in (0, -1))
        hour, row = _place((start + end) / 2)
        about = f"{spiral.path}: {spiral.count} attempts, {worked(spiral.minutes)}"
        spans.append((start, end))
        if -row in days:
            link = f"#spiral-{number}" if number <= opened else None
            marks.append(point((hour, row + 0.38), about, link))
    busy = ((r[0].time + r[0].offset - LEAD_IN, r[-1].time + r[-1].offset + 120) for r in runs)
    work, lost = list(_segments(busy, days)), list(_segments(spans, days))
    hours = _hours([*work, *lost, *(_place(c.time + c.offset) for c in commits)], width)
    chart = new_chart(
        pygal.XY,
        width,
        40 * len(days) + 50,
        allow_interruptions=True,
        xrange=(hours[0], hours[-1]),
        range=(-days[-1] - 0.5, -days[0] + 0.5),
        show_x_guides=True,
        x_labels=ticks((hour, f"{hour:02}:00") for hour in hours),
        y_labels=ticks((-day, time.strftime("%a %d", time.gmtime(day * DAY))) for day in days),
    )
    dots = [
        point(_place(c.time + c.offset), f"{c.id[:7]} {shortened(c.subject, 80)}")
        for c in commits[:: math.ceil(len(commits) / _MOST_DOTS)]
    ]
    chart.add("work", work, show_dots=False)
    chart.add("spirals", lost, show_dots=False)
    chart.add("commits", dots, stroke=False, dots_size=2 if width > 500 else 1.2)
    chart.add("links", marks, stroke=False, dots_size=4.5)
    return chart


def _bars(report: Report, days: range, step: int, width: int) -> Chart:
    active: Counter[int] = Counter()
    lost: Counter[int] = Counter()
    for stretch in report.stretches:
        bar = ((stretch.commits[0].time + stretch.commits[0].offset) // DAY - days[0]) // step
        active[bar] += round(stretch.minutes)
        lost[bar] += round(stretch.spiral_minutes)
    dates = [clock.day(day * DAY, 0) for day in days[::step]]
    every = math.ceil(len(dates) / (8 if width > 500 else 3))
    chart = new_chart(
        pygal.StackedBar,
        width,
        240,
        x_labels=[date if at % every == every // 2 else "" for at, date in enumerate(dates)],
        y_labels=count_ticks(max(active.values()) / 60, " h"),
    )
    about = [
        f"{counted(step, 'day')} from {date}: {worked(active[at])}, {worked(lost[at])} in spirals"
        for at, date in enumerate(dates)
    ]
    chart.add("work", [point((active[at] - lost[at]) / 60, t) for at, t in enumerate(about)])
    chart.add("spirals", [point(lost[at] / 60, text) for at, text in enumerate(about)])
    return chart
