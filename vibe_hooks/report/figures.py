"""Computes a report's figures from its material, once for every format."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from vibe_hooks.history.measure import Measurement
from vibe_hooks.report import activity, recorded, trend
from vibe_hooks.report.assistants import Rework, rework_by_assistant
from vibe_hooks.report.drivers import Driver, drivers
from vibe_hooks.report.lifetimes import KeptLines, Lifetimes, kept_lines, lifetimes
from vibe_hooks.report.material import Material, Workplace
from vibe_hooks.report.notices import Notice
from vibe_hooks.report.scope import WEEK, Scope
from vibe_hooks.report.symptoms import Symptom
from vibe_hooks.report.tips import Tip, tips
from vibe_hooks.signals.messages import MessageMetrics
from vibe_hooks.signals.score import Score
from vibe_hooks.signals.smoothness import Course, spiral_share
from vibe_hooks.signals.spirals import Spiral

if TYPE_CHECKING:
    from vibe_hooks.levels.calibration import Calibration


@dataclass(frozen=True)
class Report:
    """Every figure of a report."""

    scope: Scope
    workplaces: list[Workplace]
    notices: list[Notice]
    commits: int
    spirals: list[Spiral]  # the sure ones, the costliest first
    unsure: list[Spiral]  # the longest first; they cost nothing
    wrong: list[Spiral]  # muted as misses; they cost nothing
    stretches: list[activity.Stretch]
    kept: KeptLines
    lifetimes: Lifetimes
    assistants: list[Rework]
    tips: list[Tip]
    signs: list[Symptom]
    score: Score
    drivers: list[Driver]
    trend: trend.Trend
    messages: MessageMetrics
    hot_files: list[activity.HotFile]
    hours: list[activity.Hour]
    calibration: "Calibration | None"

    @property
    def active_minutes(self) -> float:
        return sum(stretch.minutes for stretch in self.stretches)

    @property
    def spiral_minutes(self) -> float:
        return activity.spiral_minutes(self.spirals)

    @property
    def smoothness(self) -> float | None:
        if not self.commits:
            return None
        attempts = sum(spiral.count for spiral in self.spirals if spiral.last_attempt.commit)
        share = spiral_share(attempts, self.commits, self.spiral_minutes, self.active_minutes)
        return Course(share, self.kept.share).smoothness

    @cached_property
    def homes(self) -> dict[Spiral, Workplace]:
        homes = {}
        for place in self.workplaces:
            homes.update(dict.fromkeys([*place.spirals.sure, *place.spirals.unsure], place))
        return homes

    @cached_property
    def offsets(self) -> dict[Spiral, int]:
        """The zone that each spiral's author was in, as seconds east of UTC."""
        offsets = {}
        for stretch in self.stretches:
            offsets.update(dict.fromkeys([*stretch.spirals, *stretch.unsure], stretch.offset))
        return offsets


def compute(material: Material, scope: Scope) -> Report:
    calibration = recorded.calibration_at(material.sessions, scope.now)
    weights = recorded.weights_of(calibration)
    found = material.history.measure(scope.since, scope.now, weights)
    spirals = [spiral for place in material.workplaces for spiral in place.spirals.sure]
    spirals.sort(key=lambda spiral: (-spiral.minutes_lost, -spiral.count))
    unsure = [spiral for place in material.workplaces for spiral in place.spirals.unsure]
    unsure.sort(key=lambda spiral: (-spiral.count, -spiral.minutes))
    stretches = activity.work_stretches(found.commits, [*spirals, *unsure])
    writings = [writing for _, writing in material.written]
    score = found.score
    if any(notice.spoils_score for notice in material.notices):
        score = replace(score, provisional=True)
    return Report(
        scope=scope,
        workplaces=material.workplaces,
        notices=material.notices,
        commits=len(found.commits),
        spirals=spirals,
        unsure=unsure,
        wrong=[spiral for place in material.workplaces for spiral in place.spirals.wrong],
        stretches=stretches,
        kept=kept_lines(each for each in writings if scope.covers(each.commit.time)),
        lifetimes=lifetimes(writings, scope.now),
        assistants=rework_by_assistant(material.written, scope.now),
        tips=tips(spirals, stretches, found.writings, scope.now),
        signs=material.symptoms,
        score=score,
        drivers=drivers(found, weights, by_path=bool(scope.paths)),
        trend=_trend(material, scope, found, weights),
        messages=found.messages,
        hot_files=activity.hot_files(found.files, spirals),
        hours=activity.hours_of_day(found.commits, spirals),
        calibration=calibration,
    )


def _trend(
    material: Material, scope: Scope, found: Measurement, weights: Mapping[str, float]
) -> trend.Trend:
    times = [commit.time for commit in found.commits]
    if not times:
        return trend.Trend()
    since: float = min(times)
    until: float = max(times)
    if scope.since is not None and not scope.range:
        since, until = scope.since, scope.now
    length = trend.period_length(since, until)
    if length is None:
        return trend.week_by_week(material.history, min(times) - WEEK, max(times) + 1, weights)
    return trend.against_earlier(
        material.before, trend.Period(since, until, found), length, weights
    )
