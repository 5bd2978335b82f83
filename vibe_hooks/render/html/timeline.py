"""Lays out the timeline: a row for each day or, in a long period, for each week or more.

The links to spirals stand in a line below their row's bar, where none can cover another.
"""

import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from vibe_hooks import clock
from vibe_hooks.clock import DAY, HOUR, MINUTE
from vibe_hooks.render.report.spirals import length
from vibe_hooks.report.activity import Stretch, span_of, worked
from vibe_hooks.report.figures import Report
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.text import counted

_MOST_ROWS = 16
_NARROWEST = 0.3  # percent of a row, so that a spiral of a minute can be seen


class Bar(NamedTuple):
    """A stretch of `work` or a `spiral`, in percent of its row."""

    kind: str
    start: float
    width: float


class SpiralLink(NamedTuple):
    """A link to a spiral. `number` is its place on the page, and `name` is short for `path`."""

    number: int
    length: str
    name: str
    path: str


@dataclass
class TimelineRow:
    """A day or longer."""

    label: str
    bars: list[Bar] = field(default_factory=list)
    links: list[SpiralLink] = field(default_factory=list)
    total: str = ""


class TimelineLayout(NamedTuple):
    """The rows, and the labels above them by their place in percent."""

    caption: str
    rows: list[TimelineRow]
    ticks: dict[float, str]


def timeline(report: Report, numbers: Mapping[Spiral, int]) -> TimelineLayout:
    """It shows the sure spirals. Those in `numbers` link to their attempts."""
    first = min(_day(stretch.began, stretch.offset) for stretch in report.stretches)
    last = max(_day(stretch.ended, stretch.offset) for stretch in report.stretches)
    days = last - first + 1
    if days <= _MOST_ROWS:
        step = 1
        layout = _by_hour(report, range(first, last + 1))
    else:
        step = 7 * math.ceil(days / 7 / _MOST_ROWS)
        layout = _by_total(report, range(first, last + 1, step))
    for spiral in sorted(report.spirals, key=span_of):
        if spiral in numbers:
            day = _day(span_of(spiral)[0], report.offsets[spiral])
            link = SpiralLink(numbers[spiral], length(spiral), _name(report, spiral), spiral.path)
            layout.rows[(day - first) // step].links.append(link)
    return layout


def _name(report: Report, spiral: Spiral) -> str:
    name = spiral.path.rpartition("/")[2]
    if report.scope.all_repos and name != spiral.path:
        return f"{report.homes[spiral].name}: {name}"
    return name


def _day(seconds: float, offset: int) -> int:
    """Days since the epoch, on the author's clock."""
    return int(seconds + offset) // DAY


def _by_hour(report: Report, days: range) -> TimelineLayout:
    rows = {day: TimelineRow(time.strftime("%a %d", time.gmtime(day * DAY))) for day in days}
    spans = [("work", s.began + s.offset, s.ended + s.offset) for s in report.stretches]
    for spiral in report.spirals:
        offset = report.offsets[spiral]
        began, ended = span_of(spiral)
        spans.append(("spiral", began + offset, ended + offset))
    for kind, start, end in spans:
        for day, bar in _bars(kind, start, end):
            rows[day].bars.append(bar)
    whose = "each author's"
    if report.scope.own:
        whose = "your"
    ticks = {100 * hour * HOUR / DAY: f"{hour:02}" for hour in range(3, 24, 3)}
    return TimelineLayout(f"By day and hour, on {whose} own clock.", list(rows.values()), ticks)


def _bars(kind: str, start: float, end: float) -> Iterator[tuple[int, Bar]]:
    """A span's part of each day that it reaches into."""
    for day in range(int(start) // DAY, int(end) // DAY + 1):
        left, right = max(start - day * DAY, 0), min(end - day * DAY, DAY)
        yield day, Bar(kind, 100 * left / DAY, max(100 * (right - left) / DAY, _NARROWEST))


def _by_total(report: Report, starts: range) -> TimelineLayout:
    groups: list[list[Stretch]] = [[] for _ in starts]
    for stretch in report.stretches:
        groups[(_day(stretch.began, stretch.offset) - starts[0]) // starts.step].append(stretch)
    longest = max(MINUTE, *(sum(stretch.minutes for stretch in group) for group in groups))
    rows = []
    for start, group in zip(starts, groups, strict=True):
        row = TimelineRow(clock.day(start * DAY, 0))
        active = sum(stretch.minutes for stretch in group)
        lost = sum(stretch.spiral_minutes for stretch in group)
        for kind, minutes in (("work", active), ("spiral", lost)):
            if minutes:
                row.bars.append(Bar(kind, 0, max(100 * minutes / longest, _NARROWEST)))
        if active:
            row.total = worked(active)
        rows.append(row)
    span = "week"
    if starts.step > 7:
        span = counted(starts.step // 7, "week")
    return TimelineLayout(f"Hours of work, a bar for each {span}.", rows, {})
