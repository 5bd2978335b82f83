"""Measures a period or a range of history: its score, message metrics and spirals."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from vibe_hooks import clock
from vibe_hooks.git.commits import Commit
from vibe_hooks.git.merges import read_merges
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.changes import ChangeReader
from vibe_hooks.history.mutes import Mutes
from vibe_hooks.history.replay import detector_for
from vibe_hooks.history.warned import with_verdicts, with_warned
from vibe_hooks.history.window import LEAD, commits_since, from_time
from vibe_hooks.settings import Settings
from vibe_hooks.signals import metrics, stretches
from vibe_hooks.signals.ancestry import ancestors, first_parent_line
from vibe_hooks.signals.detector import gather, is_news
from vibe_hooks.signals.messages import MessageMetrics, message_metrics
from vibe_hooks.signals.paths import matcher
from vibe_hooks.signals.renames import Renames
from vibe_hooks.signals.score import WEIGHTS, Score, combine
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.signals.survival import Survival, Writing, code_stability
from vibe_hooks.signals.trails import Trail
from vibe_hooks.store.cache import Cache
from vibe_hooks.store.journal import Journal

_BASELINE = stretches.BASELINE_DAYS * clock.DAY

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Selection:
    """The commits to measure, by author date. History after `now` is not looked at."""

    revisions: tuple[str, ...] = ("HEAD",)
    since: float | None = None
    until: float | None = None
    now: float | None = None
    author: str | None = None
    paths: tuple[str, ...] = ()
    copies_once: bool = False  # of a commit and its rebased or picked copies, one counts
    spirals_since: float | None = None  # where they matter from a later time than `since`
    in_hook: bool = False  # then only the journal's latest records are read

    def chooses(self, author: str) -> bool:
        return self.author in (None, author)

    @property
    def is_range(self) -> bool:
        return any(".." in each or "^" in each for each in self.revisions)


@dataclass(frozen=True)
class Measurement:
    """A period's figures. `commits` are the chosen ones, without merges, parents first."""

    now: float
    commits: list[Commit]
    score: Score
    messages: MessageMetrics
    spirals: list[Spiral]
    files: list[metrics.FileTouches]
    writings: list[Writing]
    velocity_baseline: stretches.VelocityBaseline | None


@dataclass(frozen=True)
class History:
    """All that was read for a selection. Any period within it can be measured without git."""

    now: float
    commits: list[Commit] = field(default_factory=list)
    earlier: list[Commit] = field(default_factory=list)  # without changes; for the baseline
    spirals: list[Spiral] = field(default_factory=list)  # the sure ones
    writings: list[Writing] = field(default_factory=list)
    cut_at: int | None = None  # the date of a shallow clone's oldest commit
    unsure: list[Spiral] = field(default_factory=list)  # with those that proved to be none

    def measure(
        self, since: float | None, until: float | None, weights: Mapping[str, float] = WEIGHTS
    ) -> Measurement:
        start, end = -1.0, self.now
        if since is not None:
            start = since
        if until is not None:
            end = min(until, self.now)
        commits = [commit for commit in self.commits if start <= commit.time <= end]
        ids = {commit.id for commit in commits}
        begins = start
        if since is None:
            begins = min((commit.time for commit in commits), default=end)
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
        score, messages = combine(figures, weights), message_metrics(commits)
        return Measurement(self.now, commits, score, messages, spirals, files, writings, usual)


def measure(repo: Repository, settings: Settings, selection: Selection) -> Measurement:
    history = read_history(repo, settings, selection)
    return history.measure(selection.since, selection.until)


def read_history(
    repo: Repository, settings: Settings, selection: Selection, progress: Progress | None = None
) -> History:
    """One pass over the patches feeds both the detector and the survival of lines."""
    now = selection.now
    if now is None:
        now = clock.now()
    revisions = selection.revisions
    if not revisions:
        return History(now)
    if selection.since is None:
        window = listed = commits_since(repo, revisions, None)
    else:
        listed = commits_since(repo, revisions, selection.since - _BASELINE)
        window = from_time(listed, selection.since - LEAD)
    commits, tips = _as_of(window, revisions[0], now)
    watched = from_time(commits, selection.spirals_since)
    watched_ids = {commit.id for commit in watched}
    detector = detector_for(repo, settings.spiral, watched, in_hook=selection.in_hook)
    merge_ids = [commit.id for commit in commits if commit.is_merge]
    with Cache(repo, settings.spiral) as cache:
        reader = ChangeReader(repo, settings.spiral, cache)
        survival = Survival(commits, tips)
        merges = read_merges(repo, merge_ids)
        trails: list[Trail] = []
        for done, commit in enumerate(reader.fill(commits), 1):
            if commit.id in watched_ids:
                trails += filter(is_news, detector.feed(commit))
            if commit.is_merge:
                survival.feed(commit, next(merges))
            else:
                survival.feed(commit)
            if progress:
                progress(done, len(commits))

    copies: set[str] = set()
    if selection.copies_once:
        copies = _copies(commits, tips)

    def counted(some: list[Commit]) -> list[Commit]:
        return [
            c for c in some if selection.chooses(c.author) and not c.is_merge and c.id not in copies
        ]

    originals = [trail for trail in trails if trail.last.attempt.commit not in copies]
    spirals = _settled(repo, selection, gather(originals, now, settings.spiral), now)
    boundary = repo.shallow_boundary()
    history = History(
        now,
        counted(commits),
        counted(_with_baseline(repo, selection, listed)),
        [spiral for spiral in spirals if spiral.sure],
        survival.writings(),
        max((commit.time for commit in listed if commit.id in boundary), default=None),
        [spiral for spiral in spirals if not spiral.sure],
    )
    if selection.paths:
        return _within(history, selection.paths)
    return history


def _settled(
    repo: Repository, selection: Selection, spirals: list[Spiral], now: float
) -> list[Spiral]:
    """The chosen author's spirals, with all that the journal knows of them."""
    journal = Journal.of(repo)
    if not selection.is_range:
        spirals = with_warned(spirals, journal, now, in_hook=selection.in_hook)
    spirals = [spiral for spiral in spirals if selection.chooses(spiral.author)]
    if not spirals:
        return []
    return with_verdicts(spirals, Mutes(journal, recent=selection.in_hook))


def _as_of(commits: list[Commit], main: str, now: float) -> tuple[list[Commit], list[str]]:
    """The history as it stood at `now`, and its tips, that of the main line first.

    A commit that was rebased after `now` counts, but not the later work that it was put on.
    """
    by_id = {commit.id: commit for commit in commits}
    past = ancestors((commit.id for commit in commits if commit.last_dated <= now), by_id)
    past.update(commit.id for commit in commits if commit.time <= now)
    if commits and main not in by_id:
        main = commits[-1].id
    oldest_first = reversed(list(first_parent_line(main, by_id)))
    main_line = [main, *takewhile(past.__contains__, oldest_first)]
    kept = [commit for commit in commits if commit.id in past]
    return kept, [main_line[-1], *(commit.id for commit in reversed(kept))]


def _copies(commits: Sequence[Commit], tips: Sequence[str]) -> set[str]:
    """The commits of which an earlier tip's own line has a rebased or picked copy."""
    unseen = {commit.id: commit for commit in commits}
    originals: dict[tuple[object, ...], tuple[str, Commit]] = {}
    copies = set()
    for tip in tips:
        for commit in map(unseen.pop, list(first_parent_line(tip, unseen))):
            work = (commit.author, commit.time, commit.subject, *(c.path for c in commit.changes))
            its_tip, original = originals.setdefault(work, (tip, commit))
            if its_tip != tip and _is_remade(original, commit):
                copies.add(commit.id)
    return copies


def _is_remade(one: Commit, other: Commit) -> bool:
    """A script may make two commits in one second, which are alike but for their lines."""
    lines = [[hunk.added for c in each.changes for hunk in c.hunks or ()] for each in (one, other)]
    return one.committed != other.committed or lines[0] == lines[1]


def _with_baseline(repo: Repository, selection: Selection, listed: list[Commit]) -> list[Commit]:
    """A range such as main..HEAD leaves out the commits that the baseline rests on."""
    ids = {commit.id for commit in listed}
    if not listed or not selection.is_range:
        return listed
    before = sorted({parent for commit in listed for parent in commit.parents} - ids)
    if not before:
        return listed
    since = min(commit.time for commit in listed) - _BASELINE
    return listed + commits_since(repo, before, since)


def _within(history: History, globs: Sequence[str]) -> History:
    """Only what concerns these paths. A baseline of all commits would not compare with that."""
    matches, renames = matcher(globs), Renames(history.commits)

    def concerns(path: str, time: float) -> bool:
        return matches(path) or matches(renames.latest(path, time))

    def is_about_them(spiral: Spiral) -> bool:
        return any(concerns(path, spiral.attempts[0].time) for path in spiral.paths)

    commits = []
    for commit in history.commits:
        own = [c for c in commit.changes if concerns(c.path, commit.time) or matches(c.old_path)]
        if own:
            commits.append(commit.replace(changes=own))
    return replace(
        history,
        commits=commits,
        earlier=[],
        spirals=list(filter(is_about_them, history.spirals)),
        unsure=list(filter(is_about_them, history.unsure)),
        writings=[each for each in history.writings if concerns(each.path, each.commit.time)],
    )
