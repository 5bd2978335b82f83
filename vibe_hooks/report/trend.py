"""The score of earlier periods, each as it stood at its own end."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import fmean

from vibe_hooks.clock import DAY
from vibe_hooks.history.measure import History
from vibe_hooks.report.scope import WEEK
from vibe_hooks.signals.stretches import BASELINE_DAYS
from vibe_hooks.signals.survival import Writing, settled

EARLIER_PERIODS = 4
_LONGEST_COMPARED = 31 * DAY
_WEEKS_WITHIN = 12


@dataclass(frozen=True)
class Point:
    since: float
    until: float
    commits: int
    score: float | None


@dataclass(frozen=True)
class Trend:
    """`baseline` is the mean of the earlier periods. A long period has its last weeks instead."""

    points: tuple[Point, ...] = ()
    baseline: float | None = None
    change: float | None = None
    within: bool = False


def period_length(since: float, now: float) -> float | None:
    """That of the earlier periods to compare with; None if this one is too long for that."""
    return None if now - since > _LONGEST_COMPARED else max(WEEK, now - since)


def against_earlier(
    earlier: History, current: Point, length: float, weights: Mapping[str, float]
) -> Trend:
    points = _points(earlier, current.since, length, EARLIER_PERIODS, weights)
    scores = [point.score for point in points if point.score is not None]
    baseline = fmean(scores) if scores else None
    change = None if baseline is None or current.score is None else current.score - baseline
    return Trend((*points, current), baseline, change)


def week_by_week(history: History, since: float, end: float, weights: Mapping[str, float]) -> Trend:
    count = min(_WEEKS_WITHIN, int((end - since) // WEEK))
    return Trend(_points(history, end, WEEK, count, weights), within=True)


def _points(
    history: History, end: float, length: float, count: int, weights: Mapping[str, float]
) -> tuple[Point, ...]:
    start = end - count * length
    recent = [each for each in history.writings if each.commit.time >= start]
    history = replace(
        history,
        commits=[commit for commit in history.commits if commit.time >= start],
        earlier=[
            commit for commit in history.earlier if commit.time >= start - BASELINE_DAYS * DAY
        ],
        spirals=[],
    )
    points = []
    for back in reversed(range(count)):
        until = end - back * length
        writings = [_as_of(writing, until) for writing in settled(recent, until)]
        then = replace(history, now=until, writings=writings)
        # A commit made at the very end belongs to the next period.
        found = then.measure(until - length, until - 0.001, weights)
        points.append(Point(until - length, until, len(found.commits), found.score.value))
    return tuple(points)


def _as_of(writing: Writing, then: float) -> Writing:
    ends = (*writing.lost.items(), *writing.moved.items())
    later = sum(lines for time, lines in ends if time > then)
    return replace(writing, surviving=writing.surviving + later)
