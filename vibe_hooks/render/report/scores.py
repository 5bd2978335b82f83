"""The Vibe Score in words, with its trend and its metrics; and the message metrics."""

from dataclasses import asdict

from vibe_hooks.render.report.blocks import (
    BAND,
    NUMBER,
    WORDS,
    Grid,
    GridRow,
    Panel,
    figure,
    percent,
)
from vibe_hooks.report.figures import Report
from vibe_hooks.signals.messages import message_band
from vibe_hooks.signals.score import Score

_DECIMALS = {"debug_spiral_minutes": 0, "iteration_velocity": 1}


def vibe_score(report: Report, most_files: int = 5) -> Panel | None:
    score = report.score
    if score.value is None:
        return None
    rows = [
        GridRow(
            [_name(each.metric), figure(each.value), each.band, figure(each.cost)],
            each.reason[0].upper() + each.reason[1:] + (":" if each.files else "."),
            each.files[:most_files],
        )
        for each in report.drivers
        if each.band
    ]
    columns = {"Metric": WORDS, "Value": NUMBER, "Band": BAND, "Cost": NUMBER}
    footnote = "It mostly rates the rhythm of commits. Cost is what a metric took off the score."
    if len(rows) < len(report.drivers):
        footnote += f" It rests on {len(rows)} of its {len(report.drivers)} metrics."
    if report.calibration and report.calibration.weights_adjusted:
        footnote += " The weights are calibrated on your sessions."
    return Panel(title(score), _trend(report), Grid(columns, rows), footnote=footnote)


def title(score: Score) -> str:
    caveat = " (provisional)" if score.provisional else ""
    return f"Vibe Score {figure(score.value)} {score.band}{caveat}"


def _trend(report: Report) -> str:
    trend = report.trend
    scores = [point.comparable for point in trend.points if point.comparable is not None]
    if trend.within:
        if len(scores) < 2:
            return "Too few of its weeks have work to show a trend."
        span = f"{figure(min(scores))} to {figure(max(scores))}"
        some = "Its" if len(scores) == len(trend.points) else f"{len(scores)} of its"
        used = len(trend.metrics)
        basis = f", on {used} of the metrics" if used < len(report.drivers) else ""
        return f"{some} last {len(trend.points)} weeks scored {span}{basis}."
    if trend.baseline is None:
        return "There is no earlier work to compare with yet."
    usual = f"{'your' if report.scope.own else 'the'} usual {figure(trend.baseline)}"
    # From the rounded figures, so that the three of them add up on the page.
    change = round(round(scores[-1], 2) - round(trend.baseline, 2), 2)
    way = f"{'up' if change > 0 else 'down'} {figure(abs(change))} from" if change else "level with"
    known = [each.metric for each in report.drivers if each.value is not None]
    if new := [_name(metric).lower() for metric in known if metric not in trend.metrics]:
        without = f"Without {' or '.join(new)}, which earlier work lacks"
        return f"{without}: {figure(scores[-1])}, {way} {usual}."
    return f"{way.capitalize()} {usual}."


def _name(metric: str) -> str:
    return metric.replace("_", " ").capitalize()


def messages(report: Report) -> Panel | None:
    bands = message_bands(report)
    rows = [
        GridRow([_name(metric), _shown(metric, value), bands[metric] or ""])
        for metric, value in asdict(report.messages).items()
        if value is not None
    ]
    columns = {"Metric": WORDS, "Value": NUMBER, "Band": BAND}
    return Panel("Commit messages", table=Grid(columns, rows)) if rows else None


def message_bands(report: Report) -> dict[str, str | None]:
    """The band of each value as it is shown."""
    return {
        name: None if value is None else message_band(name, round(value, _DECIMALS.get(name, 2)))
        for name, value in asdict(report.messages).items()
    }


def _shown(metric: str, value: float) -> str:
    units = {"debug_spiral_minutes": f"{value:.0f} min", "iteration_velocity": f"{value:.1f}/h"}
    return units.get(metric, percent(round(value, 2)))
