"""The Vibe Score in words, with its trend and its metrics; and the message metrics."""

from dataclasses import asdict

from vibe_hooks.render.report.blocks import (
    NUMBER,
    WORDS,
    Grid,
    GridRow,
    Panel,
    figure,
    percent,
)
from vibe_hooks.report.drivers import Driver
from vibe_hooks.report.figures import Report
from vibe_hooks.signals.messages import message_band
from vibe_hooks.signals.score import Score

_DECIMALS = {"debug_spiral_minutes": 0, "iteration_velocity": 1}
_MEANINGS = {
    "trust_pass_rate": "Commits that the next one did not fix",
    "rework_ratio": "Commits that are fixes",
    "debug_spiral_minutes": "Mean length of three or more fixes in a row",
    "flow_efficiency": "Time outside such runs of fixes",
    "iteration_velocity": "Commits in an hour of work",
}


def vibe_score(report: Report, most_files: int = 5) -> Panel | None:
    score = report.score
    if score.value is None:
        return None
    rows = [
        GridRow(
            [_name(each.metric), figure(each.value), figure(each.cost)],
            _sentence(each),
            each.files[:most_files],
        )
        for each in report.drivers
        if each.value is not None
    ]
    columns = {"Metric": WORDS, "Value": NUMBER, "Cost": NUMBER}
    footnote = "It rates the rhythm of commits, not time lost. Cost is what a metric took off it."
    if len(rows) < len(report.drivers):
        footnote += f" It rests on {len(rows)} of its {len(report.drivers)} metrics."
    if report.calibration and report.calibration.weights_adjusted:
        footnote += " The weights are calibrated on your sessions."
    return Panel(title(score), _trend(report), Grid(columns, rows), footnote=footnote)


def _sentence(driver: Driver) -> str:
    reason = driver.reason[0].upper() + driver.reason[1:]
    if driver.files:
        return f"{reason}:"
    return f"{reason}."


def title(score: Score) -> str:
    """Without its band: the score follows pace, so a week that was half lost can be "elite"."""
    if score.provisional:
        return f"Vibe Score {figure(score.value)} (provisional)"
    return f"Vibe Score {figure(score.value)}"


def _trend(report: Report) -> str:
    trend = report.trend
    scores = [point.comparable for point in trend.points if point.comparable is not None]
    if trend.within:
        if len(scores) < 2:
            return "Too few of its weeks have work to show a trend."
        span = f"{figure(min(scores))} to {figure(max(scores))}"
        some, basis = "Its", ""
        if len(scores) < len(trend.points):
            some = f"{len(scores)} of its"
        if len(trend.metrics) < len(report.drivers):
            basis = f", on {len(trend.metrics)} of the metrics"
        return f"{some} last {len(trend.points)} weeks scored {span}{basis}."
    if trend.baseline is None:
        return "There is no earlier work to compare with yet."
    usual = f"the usual {figure(trend.baseline)}"
    if report.scope.own:
        usual = f"your usual {figure(trend.baseline)}"
    # From the rounded figures, so that the three of them add up on the page.
    change = round(round(scores[-1], 2) - round(trend.baseline, 2), 2)
    way = "level with"
    if change > 0:
        way = f"up {figure(change)} from"
    elif change < 0:
        way = f"down {figure(-change)} from"
    known = [each.metric for each in report.drivers if each.value is not None]
    if new := [_name(metric).lower() for metric in known if metric not in trend.metrics]:
        without = f"Without {' or '.join(new)}, which earlier work lacks"
        return f"{without}: {figure(scores[-1])}, {way} {usual}."
    return f"{way.capitalize()} {usual}."


def _name(metric: str) -> str:
    return metric.replace("_", " ").capitalize()


def messages(report: Report) -> Panel | None:
    rows = [
        GridRow([_name(metric), _MEANINGS[metric], _shown(metric, value)])
        for metric, value in asdict(report.messages).items()
        if value is not None
    ]
    if not rows:
        return None
    columns = {"Metric": WORDS, "Meaning": WORDS, "Value": NUMBER}
    return Panel("Commit messages", table=Grid(columns, rows))


def message_bands(report: Report) -> dict[str, str | None]:
    """The band of each value as it is shown."""
    bands: dict[str, str | None] = {}
    for name, value in asdict(report.messages).items():
        bands[name] = None
        if value is not None:
            bands[name] = message_band(name, round(value, _DECIMALS.get(name, 2)))
    return bands


def _shown(metric: str, value: float) -> str:
    if metric == "debug_spiral_minutes":
        return f"{value:.0f} min"
    if metric == "iteration_velocity":
        return f"{value:.1f}"
    return percent(round(value, 2))
