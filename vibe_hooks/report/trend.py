"""The score of earlier periods, each as it stood at its own end.

Scores are compared on the same metrics only, or one that gains a metric would seem to move.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from vibe_hooks.clock import DAY
from vibe_hooks.history.measure import History, Measurement
from vibe_hooks.report.scope import WEEK
from vibe_hooks.signals.score import WEIGHTS, combine
from vibe_hooks.signals.stretches import BASELINE_DAYS
from vibe_hooks.signals.survival import Writing, settled

EARLIER_PERIODS = 4
_LONGEST_COMPARED = 31 * DAY
_WEEKS_WITHIN = 12


@dataclass(frozen=True)
class Point:
    """A period's score. `comparable` is that on the trend's metrics, if it has them all."""

    since: float
    until: float
    commits: int
    score: float | None
    comparable: float | None


@dataclass(frozen=True)
class Trend:
    """A period's score beside earlier ones; for a long period, the last weeks `within` it."""

    points: tuple[Point, ...] = ()
    metrics: tuple[str, ...] = ()
    baseline: float | None = None
    change: float | None = None
    within: bool = False


@dataclass(frozen=True)
class Period:
    """A span of time, and what was measured in it."""

    since: float
    until: float
    found: Measurement

    @property
    def metrics(self) -> dict[str, float]:
        """Those that have data."""
        values = {name: getattr(self.found.score, name) for name in WEIGHTS}
        return {name: value for name, value in values.items() if value is not None}


def period_length(since: float, now: float) -> float | None:
    """That of the earlier periods to compare with; None if this one is too long for that."""
    if now - since > _LONGEST_COMPARED:
        return None
    return max(WEEK, now - since)


def against_earlier(
    earlier: History, current: Period, length: float, weights: Mapping[str, float]
) -> Trend:
    periods = _periods(earlier, current.since, length, EARLIER_PERIODS, weights)
    usual = {
        name: fmean(values)
        for name in current.metrics
        if (values := [period.metrics[name] for period in periods if name in period.metrics])
    }
    points = _points([*periods, current], usual, weights)
    baseline, present = combine(usual, weights).value, points[-1].comparable
    change = None
    if baseline is not None and present is not None:
        change = present - baseline
    return Trend(points, tuple(usual), baseline, change)


def week_by_week(history: History, since: float, end: float, weights: Mapping[str, float]) -> Trend:
    """On the metrics that keep the most data, as a quiet week lacks some."""
    weeks = _periods(history, end, WEEK, min(_WEEKS_WITHIN, int((end - since) // WEEK)), weights)
    known = [week.metrics for week in reversed(weeks)]

    def kept(names: tuple[str, ...]) -> int:
        return len(names) * (sum(each.keys() >= set(names) for each in known) - 1)

    metrics = max(map(tuple, known), key=kept, default=())
    return Trend(_points(weeks, metrics, weights), metrics, within=True)


def _points(
    periods: Sequence[Period], metrics: Collection[str], weights: Mapping[str, float]
) -> tuple[Point, ...]:
    def comparable(known: Mapping[str, float]) -> float | None:
        if not all(name in known for name in metrics):
            return None
        return combine({name: known[name] for name in metrics}, weights).value

    return tuple(
        Point(p.since, p.until, len(p.found.commits), p.found.score.value, comparable(p.metrics))
        for p in periods
    )


def _periods(
    history: History, end: float, length: float, count: int, weights: Mapping[str, float]
) -> list[Period]:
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
    periods = []
    for back in reversed(range(count)):
        until = end - back * length
        writings = [_as_of(writing, until) for writing in settled(recent, until)]
        then = replace(history, now=until, writings=writings)
        # A commit made at the very end belongs to the next period.
        found = then.measure(until - length, until - 0.001, weights)
        periods.append(Period(until - length, until, found))
    return periods


def _as_of(writing: Writing, then: float) -> Writing:
    ends = (*writing.lost.items(), *writing.moved.items())
    later = sum(lines for time, lines in ends if time > then)
    return replace(writing, surviving=writing.surviving + later)
