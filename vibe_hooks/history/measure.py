"""Measures a period or a range of history: its score, message metrics and spirals."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from vibe_hooks import clock
from vibe_hooks.git.commits import Commit
from vibe_hooks.git.merges import read_merges
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.changes import ChangeReader
from vibe_hooks.history.window import LEAD, commits_since, from_time
from vibe_hooks.settings import Settings
from vibe_hooks.signals import amends, metrics, stretches
from vibe_hooks.signals.ancestry import ancestors
from vibe_hooks.signals.detector import Detector
from vibe_hooks.signals.episodes import gather
from vibe_hooks.signals.files import matcher
from vibe_hooks.signals.messages import MessageMetrics, message_metrics
from vibe_hooks.signals.score import WEIGHTS, Score, combine
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.signals.survival import Survival, Writing, code_stability
from vibe_hooks.store.cache import Cache
from vibe_hooks.store.journal import Journal

_BASELINE = stretches.BASELINE_DAYS * clock.DAY

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Selection:
    """`since` and `until` choose commits by author date. History after `now` is not looked at."""

    revisions: tuple[str, ...] = ("HEAD",)
    since: float | None = None
    until: float | None = None
    now: float | None = None
    author: str | None = None
    paths: tuple[str, ...] = ()


@dataclass(frozen=True)
class Measurement:
    """`commits` are the chosen ones, without merges, parents first."""

    now: float
    commits: list[Commit]
    score: Score
    messages: MessageMetrics
    spirals: list[Spiral]
    files: list[metrics.FileTouches]
    writings: list[Writing]
    velocity_baseline: stretches.VelocityBaseline | None
    cut: bool  # a shallow clone lacks some of the history that was asked for


@dataclass(frozen=True)
class History:
    """All that was read for a selection. Any period within it can be measured without git."""

    now: float
    commits: list[Commit] = field(default_factory=list)
    earlier: list[Commit] = field(default_factory=list)  # without changes; for the baseline
    spirals: list[Spiral] = field(default_factory=list)
    writings: list[Writing] = field(default_factory=list)
    cut_at: int | None = None  # the date of a shallow clone's oldest commit

    def measure(
        self, since: float | None, until: float | None, weights: Mapping[str, float] = WEIGHTS
    ) -> Measurement:
        end = self.now if until is None else min(until, self.now)
        start = -1.0 if since is None else since
        commits = [commit for commit in self.commits if start <= commit.time <= end]
        ids = {commit.id for commit in commits}
        begins = min((c.time for c in commits), default=end) if since is None else since
        usual = stretches.velocity_baseline(
            commit for commit in self.earlier if begins - _BASELINE <= commit.time < begins
        )
        files = metrics.file_touches(commits)
        writings = [writing for writing in self.writings if writing.commit.id in ids]
        figures = {
            "file_churn": metrics.file_churn(files),
            "time_spiral": metrics.time_spiral(commits),
            "velocity_anomaly": metrics.velocity_anomaly(commits, usual),
            "code_stability": code_stability(writings, self.now),
        }
        spirals = [s for s in self.spirals if s.warned_at <= end and s.last_attempt.time >= start]
        cut = self.cut_at is not None and self.cut_at >= start
        score, messages = combine(figures, weights), message_metrics(commits)
        return Measurement(self.now, commits, score, messages, spirals, files, writings, usual, cut)


def measure(
    repo: Repository,
    settings: Settings,
    selection: Selection,
    weights: Mapping[str, float] = WEIGHTS,
) -> Measurement:
    history = read_history(repo, settings, selection)
    return history.measure(selection.since, selection.until, weights)


def read_history(
    repo: Repository, settings: Settings, selection: Selection, progress: Progress | None = None
) -> History:
    """One pass over the patches feeds both the detector and the survival of lines."""
    now = clock.now() if selection.now is None else selection.now
    since = selection.since
    listed = commits_since(repo, selection.revisions, None if since is None else since - _BASELINE)
    commits, tips = _as_of(from_time(listed, None if since is None else since - LEAD), now)
    recorded = Journal.of(repo).read(amends.KIND)
    with Cache(repo, settings.spiral) as cache:
        reader = ChangeReader(repo, settings.spiral, cache)
        detector = Detector(commits, settings.spiral, reader.bridge, amends.Amends(recorded))
        survival = Survival(commits)
        merges = read_merges(repo, [commit.id for commit in commits if commit.is_merge])
        rewrites = []
        for done, commit in enumerate(reader.fill(commits), 1):
            rewrites += detector.feed(commit)
            survival.feed(commit, next(merges) if commit.is_merge else None)
            if progress:
                progress(done, len(commits))

    def is_chosen(author: str) -> bool:
        return selection.author in (None, author)

    own = [commit for commit in commits if is_chosen(commit.author) and not commit.is_merge]
    earlier = _with_baseline(repo, selection, listed)
    spirals = gather(rewrites, now, settings.spiral.window_minutes)
    boundary = repo.shallow_boundary()
    history = History(
        now,
        own,
        [commit for commit in earlier if is_chosen(commit.author) and not commit.is_merge],
        [spiral for spiral in spirals if is_chosen(spiral.author)],
        survival.writings(tips),
        max((commit.time for commit in listed if commit.id in boundary), default=None),
    )
    return _within(history, selection.paths) if selection.paths else history


def _as_of(commits: list[Commit], now: float) -> tuple[list[Commit], list[str]]:
    """The history as it stood at `now`, and its tips, that of the main line first."""
    by_id = {commit.id: commit for commit in commits}
    past = ancestors((commit.id for commit in commits if commit.time <= now), by_id)
    main = commits[-1].id if commits else ""
    while main in by_id and main not in past and by_id[main].parents:
        main = by_id[main].parents[0]
    kept = [commit for commit in commits if commit.id in past]
    return kept, [main, *(commit.id for commit in reversed(kept))]


def _with_baseline(repo: Repository, selection: Selection, listed: list[Commit]) -> list[Commit]:
    """A range such as main..HEAD leaves out the commits that the baseline rests on."""
    ids = {commit.id for commit in listed}
    if not listed or not any(".." in each or "^" in each for each in selection.revisions):
        return listed
    before = sorted({parent for commit in listed for parent in commit.parents} - ids)
    since = min(commit.time for commit in listed) - _BASELINE
    return listed + (commits_since(repo, before, since) if before else [])


def _within(history: History, globs: Sequence[str]) -> History:
    """Only what concerns these paths. A baseline of all commits would not compare with that."""
    matches = matcher(globs)
    for commit in history.commits:
        commit.changes = [c for c in commit.changes if matches(c.path) or matches(c.old_path)]
    return replace(
        history,
        commits=[commit for commit in history.commits if commit.changes],
        earlier=[],
        spirals=[spiral for spiral in history.spirals if matches(spiral.path)],
        writings=[writing for writing in history.writings if matches(writing.path)],
    )
