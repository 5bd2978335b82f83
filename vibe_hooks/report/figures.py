"""Computes a report's figures, once for every format."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.assistants import read_marks
from vibe_hooks.history.measure import History, Measurement, Progress, Selection, read_history
from vibe_hooks.history.mutes import Mutes
from vibe_hooks.report import activity, recorded, trend
from vibe_hooks.report.assistants import Rework, rework_by_assistant
from vibe_hooks.report.drivers import Driver, drivers
from vibe_hooks.report.lifetimes import Lifetimes, lifetimes
from vibe_hooks.report.notices import UNSHALLOW, Notice, notices
from vibe_hooks.report.scope import WEEK, Scope
from vibe_hooks.report.signs import Symptom, signs
from vibe_hooks.report.tips import Tip, tips
from vibe_hooks.sessions.records import read_sessions
from vibe_hooks.settings import Settings
from vibe_hooks.signals.messages import MessageMetrics
from vibe_hooks.signals.score import Score
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.store.journal import Journal

if TYPE_CHECKING:
    from vibe_hooks.levels.calibration import Calibration

# Lines are followed from this far back at least, or a week's report could have no 14-day churn.
_FOLLOWED = 5 * WEEK


@dataclass(frozen=True)
class Report:
    """`spirals` come costliest first. Those in `wrong` were muted as misses, and cost nothing."""

    scope: Scope
    notices: list[Notice]
    commits: int
    score: Score
    drivers: list[Driver]
    trend: trend.Trend
    messages: MessageMetrics
    spirals: list[Spiral]
    wrong: list[Spiral]
    spiral_minutes: float
    stretches: list[activity.Stretch]
    hot_files: list[activity.HotFile]
    hours: list[activity.Hour]
    findings: list[Tip]
    signs: list[Symptom]
    lines_since: float | None  # when the lines of `lifetimes` and `assistants` begin
    lifetimes: Lifetimes
    assistants: list[Rework]
    calibration: "Calibration | None"

    @property
    def active_minutes(self) -> float:
        return sum(stretch.minutes for stretch in self.stretches)

    @cached_property
    def _offsets(self) -> dict[str, int]:
        commits = [commit for stretch in self.stretches for commit in stretch.commits]
        return {key: commit.offset for commit in commits for key in (commit.author, commit.id)}

    def offset_of(self, spiral: Spiral) -> int:
        """The zone that its author was in, as seconds east of UTC."""
        usual = self._offsets.get(spiral.author, 0)
        return self._offsets.get(spiral.last_attempt.commit, usual)


def compute(
    repo: Repository, settings: Settings, scope: Scope, progress: Progress | None = None
) -> Report:
    history = _read(repo, settings, scope, progress)
    lines_since = scope.since
    if scope.since is not None and not scope.range:
        lines_since = min(scope.since, scope.now - _FOLLOWED)
    followed = {c.id for c in history.commits if (lines_since or 0) <= c.time <= scope.now}
    with ThreadPoolExecutor(1) as pool:
        marks = pool.submit(read_marks, repo, followed)
        # The journal is the user's own, and says nothing of a colleague's work.
        sessions = read_sessions(repo) if scope.own else []
        calibration = recorded.calibration_at(sessions, scope.now)
        weights = recorded.weights_of(calibration)
        found = history.measure(scope.since, scope.now, weights)
        remarks = list(notices(repo, scope, history, found))
        partial = any(notice.spoils_score for notice in remarks)
        spirals, wrong = _sorted_out(found.spirals, Mutes(Journal.of(repo)))
        stretches = activity.work_stretches(found.commits, spirals)
        sessions = recorded.during(sessions, found.commits, scope.now)
        failures = recorded.failures(repo, sessions, found.commits, scope.now) if scope.own else []
        writings = [writing for writing in history.writings if writing.commit.id in followed]
        runs = [stretch.commits for stretch in stretches]
        return Report(
            scope=scope,
            notices=remarks,
            commits=len(found.commits),
            score=replace(found.score, provisional=True) if partial else found.score,
            drivers=drivers(found, weights, by_path=bool(scope.paths)),
            trend=_trend(repo, settings, scope, history, found, weights),
            messages=found.messages,
            spirals=spirals,
            wrong=wrong,
            spiral_minutes=sum(stretch.spiral_minutes for stretch in stretches),
            stretches=stretches,
            hot_files=activity.hot_files(found.files, spirals),
            hours=activity.hours_of_day(found.commits, spirals),
            findings=tips(spirals, stretches, found.writings, scope.now),
            signs=signs(runs, found.writings, sessions, failures, own=scope.own),
            lines_since=lines_since,
            lifetimes=lifetimes(writings, scope.now),
            assistants=rework_by_assistant(writings, marks.result(), scope.now),
            calibration=calibration,
        )


def _read(repo: Repository, settings: Settings, scope: Scope, progress: Progress | None) -> History:
    """A period is read together with the earlier ones that it is compared with."""
    since = scope.since
    if since is not None and not scope.range and (length := trend.period_length(since, scope.now)):
        since = min(since - trend.EARLIER_PERIODS * length, scope.now - _FOLLOWED)
    selection = Selection(scope.revisions, since, None, scope.now, scope.author, scope.paths)
    try:
        return read_history(repo, settings, selection, progress)
    except VibeError as error:
        if not (scope.range and repo.shallow_boundary()):
            raise
        raise VibeError(f"{error} This is a shallow clone, so try: {UNSHALLOW}") from None


def _sorted_out(spirals: Sequence[Spiral], mutes: Mutes) -> tuple[list[Spiral], list[Spiral]]:
    real: list[Spiral] = []
    wrong: list[Spiral] = []
    for spiral in sorted(spirals, key=lambda spiral: (-spiral.minutes, -spiral.count)):
        (wrong if mutes.is_wrong(spiral) else real).append(spiral)
    return real, wrong


def _trend(
    repo: Repository,
    settings: Settings,
    scope: Scope,
    history: History,
    found: Measurement,
    weights: Mapping[str, float],
) -> trend.Trend:
    if not found.commits:
        return trend.Trend()
    first, last = (pick(commit.time for commit in found.commits) for pick in (min, max))
    since, until = (first, last) if scope.since is None or scope.range else (scope.since, scope.now)
    length = trend.period_length(since, until)
    if length is None:
        return trend.week_by_week(history, first - WEEK, last + 1, weights)
    if scope.range:  # the work before it lies outside the range
        start, tip = since - trend.EARLIER_PERIODS * length, found.commits[-1].id
        selection = Selection((tip,), start, None, since, scope.author, scope.paths)
        history = read_history(repo, settings, selection)
    return trend.against_earlier(history, trend.Period(since, until, found), length, weights)
