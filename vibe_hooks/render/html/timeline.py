"""Lays out the timeline: a row for each day or, in a long period, for each week or more.

The links to spirals stand in a line below their row's bar, where none can cover another.
"""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from vibe_hooks import clock
from vibe_hooks.clock import DAY, HOUR, MINUTE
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


@dataclass
class TimelineRow:
    """A day or longer. `links` are its spirals, by their number on the page."""

    label: str
    bars: list[Bar] = field(default_factory=list)
    links: dict[int, Spiral] = field(default_factory=dict)
    total: str = ""


class TimelineLayout(NamedTuple):
    """The rows, and the labels above them by their place in percent."""

    caption: str
    rows: list[TimelineRow]
    ticks: dict[float, str]


def timeline(report: Report, linked: int) -> TimelineLayout:
    """The first `linked` spirals link to their attempts."""
    first = min(_day(stretch.began, stretch.offset) for stretch in report.stretches)
    last = max(_day(stretch.ended, stretch.offset) for stretch in report.stretches)
    days = last - first + 1
    step = 1 if days <= _MOST_ROWS else 7 * math.ceil(days / 7 / _MOST_ROWS)
    starts = range(first, last + 1, step)
    layout = _by_hour(report, starts) if step == 1 else _by_total(report, starts)
    numbered = enumerate(report.spirals[:linked], 1)
    for number, spiral in sorted(numbered, key=lambda each: span_of(each[1])):
        day = _day(span_of(spiral)[0], report.offsets[spiral])
        layout.rows[(day - first) // step].links[number] = spiral
    return layout


def _day(seconds: float, offset: int) -> int:
    """Days since the epoch, on the author's clock."""
    return int(seconds + offset) // DAY


def _by_hour(report: Report, days: range) -> TimelineLayout:
    rows = {day: TimelineRow(time.strftime("%a %d", time.gmtime(day * DAY))) for day in days}
    spans = [("work", s.began + s.offset, s.ended + s.offset) for s in report.stretches]
    for spiral, offset in report.offsets.items():
        began, ended = span_of(spiral)
        spans.append(("spiral", began + offset, ended + offset))
    for kind, start, end in spans:
        for day, bar in _bars(kind, start, end):
            rows[day].bars.append(bar)
    whose = "your" if report.scope.own else "each author's"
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
        row.total = worked(active) if active else ""
        rows.append(row)
    span = "week" if starts.step == 7 else counted(starts.step // 7, "week")
    return TimelineLayout(f"Hours of work, a bar for each {span}.", rows, {})
