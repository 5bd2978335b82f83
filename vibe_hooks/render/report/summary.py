"""The top of a report in words: what it covers, the score, and what to do differently."""

from dataclasses import asdict, dataclass

from vibe_hooks.clock import day
from vibe_hooks.render.report.blocks import (
    ABSENT,
    BAND,
    NUMBER,
    WORDS,
    Grid,
    GridRow,
    Panel,
    Statement,
    figure,
    percent,
)
from vibe_hooks.report.activity import worked
from vibe_hooks.report.figures import Report
from vibe_hooks.report.scope import Scope
from vibe_hooks.report.tips import STEADY
from vibe_hooks.signals.messages import message_band
from vibe_hooks.text import counted


@dataclass(frozen=True)
class Headline:
    """`subject` holds what the user named: a range, an author, paths."""

    title: str
    period: str
    subject: list[str]
    score: str
    trend: str
    work: str
    lost: str


def summary(report: Report) -> Headline:
    scope, score = report.scope, report.score
    who = "Your" if scope.own else "One author's" if scope.author else "The team's"
    provisional = " (provisional)" if score.provisional else ""
    stretches = counted(len(report.stretches), "stretch", "stretches")
    return Headline(
        title=f"{who} {'week' if scope.is_week and not scope.range else 'work'}",
        period=_period(report),
        subject=_named(scope),
        score=f"{figure(score.value)} {score.band}{provisional}" if score.band else "none",
        trend=_trend(report),
        work=f"{counted(report.commits, 'commit')} in {stretches} of work, "
        f"{worked(report.active_minutes)} active.",
        lost=_lost(report),
    )


def _named(scope: Scope) -> list[str]:
    return [each for each in (scope.range, not scope.own and scope.author, *scope.paths) if each]


def _period(report: Report) -> str:
    """A range has no dates but those of its commits."""
    scope = report.scope
    times = [commit.time for stretch in report.stretches for commit in stretch.commits]
    if scope.since is not None:
        return f"{day(scope.since)} to {day(scope.now)}"
    if not times:
        return f"up to {day(scope.now)}"
    return " to ".join(dict.fromkeys((day(min(times)), day(max(times)))))


def _trend(report: Report) -> str:
    trend = report.trend
    scores = [point.comparable for point in trend.points if point.comparable is not None]
    if report.score.value is None:
        return "No metric has data yet."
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


def _lost(report: Report) -> str:
    wrong = f" {counted(len(report.wrong), 'warning')} muted as wrong." if report.wrong else ""
    if not report.spirals:
        return "No spirals." + wrong
    share = percent(report.spiral_minutes / report.active_minutes if report.stretches else None)
    spirals = counted(len(report.spirals), "spiral")
    return f"{spirals} took {worked(report.spiral_minutes)}, {share} of the active time.{wrong}"


def findings(report: Report) -> Panel:
    items = [
        Statement(each.path, each.fact, each.advice, each.commits, each.kind == STEADY)
        for each in report.findings
    ]
    return Panel("What to take from it", items=items)


def drivers(report: Report, most_files: int = 5) -> Panel:
    rows = [
        GridRow(
            [_name(each.metric), figure(each.value), each.band or ABSENT, figure(each.cost)],
            each.reason[0].upper() + each.reason[1:] + (":" if each.files else "."),
            each.files[:most_files],
        )
        for each in report.drivers
    ]
    columns = {"Metric": WORDS, "Value": NUMBER, "Band": BAND, "Cost": NUMBER}
    footnote = "Higher is better. Cost is what a metric took off the score."
    known = sum(each.value is not None for each in report.drivers)
    if 0 < known < len(rows):
        footnote += f" The score is provisional, as it rests on {known} of the {len(rows)} metrics."
    if report.calibration and report.calibration.weights_adjusted:
        footnote += " The weights are calibrated on your sessions."
    return Panel("What drove the score", table=Grid(columns, rows), footnote=footnote)


def _name(metric: str) -> str:
    return metric.replace("_", " ").capitalize()


def messages(report: Report) -> Panel:
    title = "Commit messages"
    if report.messages.rework_ratio is None:
        lead = (
            "The five message metrics are absent: under half of the subjects are conventional, "
            "such as 'fix(login): ...'."
        )
        return Panel(title, lead)
    rows = [GridRow(_message(name, value)) for name, value in asdict(report.messages).items()]
    return Panel(title, table=Grid({"Metric": WORDS, "Value": NUMBER, "Band": BAND}, rows))


def _message(metric: str, value: float | None) -> list[str]:
    if value is None:
        return [_name(metric), "no run of fixes", ABSENT]
    units = {"debug_spiral_minutes": f"{value:.0f} min", "iteration_velocity": f"{value:.1f}/h"}
    return [_name(metric), units.get(metric, percent(value)), message_band(metric, value)]
