"""The page's smaller charts. The order of a chart's series picks their colours in `page.css`."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import pygal
from markupsafe import Markup

from vibe_hooks.clock import DAY, HOUR, MINUTE, day, minute
from vibe_hooks.render.html.svg import count_ticks, new_chart, point, ticks, to_svg
from vibe_hooks.render.report.blocks import figure, percent
from vibe_hooks.render.report.details import age
from vibe_hooks.report.activity import Hour
from vibe_hooks.report.lifetimes import Lifetimes
from vibe_hooks.report.trend import Trend
from vibe_hooks.text import counted

if TYPE_CHECKING:
    from vibe_hooks.levels.calibration import Calibration
    from vibe_hooks.report.research import ClaimCourse

_AGES = {MINUTE: "1 min", HOUR: "1 h", DAY: "1 day", 14 * DAY: "14 days", 365 * DAY: "1 year"}
_SAMPLES = 160
_LINE_GAP = 0.02  # of the scale of confidence
_QUARTERS = (0, 0.25, 0.5, 0.75, 1)


def trend(scores: Trend) -> Markup | None:
    known = [
        (at, p, p.comparable) for at, p in enumerate(scores.points) if p.comparable is not None
    ]
    if len(known) < 2:
        return None
    last = len(scores.points) - 1
    labelled = list(enumerate(scores.points))[:: -math.ceil(len(scores.points) / 3)]
    chart = new_chart(
        pygal.XY,
        height=130,
        range=(0, 1),
        xrange=(-0.06 * last, 1.06 * last),
        x_labels=ticks((at, day(each.until)) for at, each in labelled),
        y_labels=ticks((value, f"{value:g}") for value in (0, 0.5, 1)),
    )
    usual = []
    if scores.baseline is not None:
        usual = [(0, scores.baseline), (last, scores.baseline)]
    dots = [
        point((at, score), f"To {day(p.until)}: {figure(score)}, {counted(p.commits, 'commit')}")
        for at, p, score in known
    ]
    chart.add("score", dots, dots_size=4)
    chart.add("usual", usual, show_dots=False)
    return to_svg(chart, "trend", "The score of each period, by the day on which it ended")


def hours(counts: Sequence[Hour]) -> Markup:
    chart = new_chart(
        pygal.StackedBar,
        x_labels=["" if each.hour % 3 else f"{each.hour:02}" for each in counts],
        y_labels=count_ticks(max(each.commits for each in counts)),
    )
    about = [
        (each, f"{each.hour:02}:00: {counted(each.commits, 'commit')}, {each.attempts} in spirals")
        for each in counts
    ]
    chart.add("other", [point(each.commits - each.attempts, text) for each, text in about])
    chart.add("in spirals", [point(each.attempts, text) for each, text in about])
    return to_svg(chart, "bars", "Commits by hour of the day, and those that were in spirals")


def survival(lasted: Lifetimes) -> Markup | None:
    """Age is on a logarithmic scale, as the first hour matters as much as the first month."""
    if lasted.watched < 2 * MINUTE:
        return None
    start, end = math.log(MINUTE), math.log(lasted.watched)
    curve: list[tuple[float, float]] = []
    before = 1.0
    for sample in range(_SAMPLES + 1):
        x = start + (end - start) * sample / _SAMPLES
        seconds = math.exp(x)
        if sample == _SAMPLES:  # exactly, whatever the rounding
            seconds = lasted.watched
        share = lasted.surviving(seconds) or 0
        curve += [(x, before), (x, share)]
        before = share
    right = max(end, math.log(HOUR))
    chart = new_chart(
        pygal.XY,
        range=(0, 1),
        xrange=(start, right + 0.3),
        show_x_guides=True,
        x_labels=ticks((math.log(at), text) for at, text in _AGES.items() if math.log(at) <= right),
        y_labels=ticks((share, percent(share)) for share in _QUARTERS),
    )
    dots = [
        point((math.log(seconds), share), f"After {age(seconds)}: {percent(share)} stand")
        for seconds, share in lasted.milestones
    ]
    chart.add("area", curve, show_dots=False, fill=True)
    chart.add("curve", curve, show_dots=False)
    chart.add("milestones", dots, stroke=False, dots_size=3.5)
    return to_svg(chart, "survival", "The share of lines that still stand at each age")


def reliability(calibration: "Calibration") -> Markup:
    scale = ticks((value, f"{value:g}") for value in _QUARTERS)
    chart = new_chart(
        pygal.XY,
        height=280,
        range=(0, 1),
        xrange=(0, 1.02),
        x_labels=scale,
        y_labels=scale,
        show_x_guides=True,
        allow_interruptions=True,
    )
    dots = []
    errors: list[tuple[float | None, float | None]] = []
    for row in calibration.levels:
        if row.actual is not None:
            about = f"Level {row.level}: expected {figure(row.expected)}, got {figure(row.actual)}"
            dots.append(point((row.expected, row.actual), about))
            reach = row.standard_error or 0
            low, high = max(0, row.actual - reach), min(1, row.actual + reach)
            errors += [(row.expected, low), (row.expected, high), (None, None)]
    chart.add("levels", dots, stroke=False, dots_size=5)
    chart.add("ideal", [(0, 0), (1, 1)], show_dots=False)
    chart.add("standard error", errors, show_dots=False)
    return to_svg(chart, "reliability", "Each level's mean score against its expected score")


def confidence(claims: Sequence["ClaimCourse"], now: float) -> Markup | None:
    if not claims:
        return None
    times = [time for claim in claims for time, _ in claim.course]
    end = max(now, *times)
    start = min(end - HOUR, *times)
    label = minute
    if end - start > 3 * DAY:
        label = day
    places = (start + (end - start) * share for share in (0.12, 0.5, 0.88))
    chart = new_chart(
        pygal.XY,
        height=240,
        range=(-0.05, 1.05),
        xrange=(start, end),
        x_labels=ticks((at, label(at)) for at in places),
        y_labels=ticks((value, f"{value:g}") for value in _QUARTERS),
    )
    for claim in claims:
        steps: list[object] = []
        untils = [*(time for time, _ in claim.course[1:]), end]
        for (time, value), until in zip(claim.course, untils, strict=True):
            height = value + _shift(claim, value, claims)
            steps.append(point((time, height), f"{claim.id}: {figure(value)} on {day(time)}"))
            steps.append({"value": (until, height), "node": {"r": 0}})
        chart.add("claim", steps, dots_size=3.5)
    return to_svg(chart, "claims", "The confidence of claims over time")


def _shift(claim: "ClaimCourse", value: float, claims: Sequence["ClaimCourse"]) -> float:
    """Sets the lines of claims with the same confidence side by side, so that none is hidden."""
    alike = []
    for other in claims:
        if any(abs(held - value) < _LINE_GAP for _, held in other.course):
            alike.append(other)
    return _LINE_GAP * (alike.index(claim) - (len(alike) - 1) / 2)
