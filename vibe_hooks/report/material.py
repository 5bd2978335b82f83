"""Reads what a report needs from one repository: its history, and what its journal adds."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from vibe_hooks.clock import MINUTE
from vibe_hooks.errors import VibeError
from vibe_hooks.git.branches import tips_of_work
from vibe_hooks.git.commits import Commit
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.assistants import read_marks
from vibe_hooks.history.git_ai import Assistant
from vibe_hooks.history.measure import History, Progress, Selection, read_history
from vibe_hooks.history.mutes import Mutes
from vibe_hooks.report import recorded, trend
from vibe_hooks.report.notices import UNSHALLOW, Notice, gaps_in_clone, why_empty
from vibe_hooks.report.scope import Scope
from vibe_hooks.report.symptoms import Symptom, signs
from vibe_hooks.sessions.model import Session
from vibe_hooks.sessions.records import read_sessions
from vibe_hooks.settings import Settings
from vibe_hooks.signals.paths import is_data, matcher
from vibe_hooks.signals.renames import Renames
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.signals.stretches import stretches
from vibe_hooks.signals.survival import Writing
from vibe_hooks.store.journal import Journal

#: Gives the spirals that agents were, or would have been, warned of between two times.
AgentSpirals = Callable[[Repository, float, float], list[Spiral]]


@dataclass(frozen=True)
class Workplace:
    """A repository, with its commits and spirals of the period."""

    name: str
    repo: Repository
    commits: list[Commit]
    spirals: list[Spiral]


@dataclass
class Material:
    """All that a report is computed from. Spirals name their files as they are called now."""

    history: History
    before: History  # holds the periods that this one is compared with
    workplaces: list[Workplace] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    wrong: list[Spiral] = field(default_factory=list)  # muted as misses
    written: list[tuple[Assistant | None, Writing]] = field(default_factory=list)
    sessions: list[Session] = field(default_factory=list)
    signs: list[Symptom] = field(default_factory=list)


def read_material(
    repo: Repository, settings: Settings, scope: Scope, of_agents: AgentSpirals, progress: Progress
) -> Material:
    history = _read_history(repo, settings, scope, progress)
    history.spirals.extend(_between_commits(repo, settings, scope, of_agents))
    followed = {c.id for c in history.commits if (scope.lines_since or 0) <= c.time <= scope.now}
    with ThreadPoolExecutor(1) as pool:
        reading_marks = pool.submit(read_marks, repo, followed)
        commits = [commit for commit in history.commits if scope.covers(commit.time)]
        # The journal is the user's own, and says nothing of a colleague's work.
        sessions = read_sessions(repo) if scope.own else []
        spirals, wrong = _spirals(repo, scope, history, commits)
        during = recorded.during(sessions, commits, scope.now)
        failures = recorded.failures(repo, during, commits, scope.now) if scope.own else []
        symptoms = signs(stretches(commits), history.writings, during, failures, own=scope.own)
        marks = reading_marks.result()
    notices = list(gaps_in_clone(repo, scope, history, commits))
    if not commits and not scope.all_repos:
        notices.append(why_empty(repo, scope))
    written = (w for w in history.writings if w.commit.id in followed and not is_data(w.path))
    name = os.path.basename(repo.root).removesuffix(".git")
    return Material(
        history,
        _before_range(repo, settings, scope, commits) if scope.range and commits else history,
        [Workplace(name, repo, commits, spirals)],
        notices,
        wrong,
        [(marks.of(writing), writing) for writing in written],
        sessions,
        symptoms,
    )


def _read_history(
    repo: Repository, settings: Settings, scope: Scope, progress: Progress
) -> History:
    """A period is read together with the earlier ones that it is compared with."""
    since = scope.lines_since
    if scope.since is not None and not scope.range:
        length = trend.period_length(scope.since, scope.now) or 0
        since = min(since or 0, scope.since - trend.EARLIER_PERIODS * length)
    revisions = scope.revisions
    if not scope.range:
        revisions = tuple(tips_of_work(repo, scope.author or repo.own_email(), since))
    selection = Selection(revisions, since, None, scope.now, scope.author, scope.paths)
    selection = replace(selection, copies_once=not scope.range, spirals_since=scope.spirals_since)
    try:
        return read_history(repo, settings, selection, progress)
    except VibeError as error:
        if not (scope.range and repo.shallow_boundary()):
            raise
        raise VibeError(f"{error} This is a shallow clone, so try: {UNSHALLOW}") from None


def _between_commits(
    repo: Repository, settings: Settings, scope: Scope, of_agents: AgentSpirals
) -> Iterator[Spiral]:
    """The spirals of the user's agents, as they stood at the report's end. No range holds them."""
    if scope.is_excerpt or (scope.author and not scope.own):
        return
    author, is_chosen = repo.own_email() or "", matcher(scope.paths)
    for spiral in of_agents(repo, scope.spirals_since or 0, scope.now):
        past = [attempt for attempt in spiral.attempts if attempt.time <= scope.now]
        if not past or (scope.paths and not any(map(is_chosen, spiral.paths))):
            continue
        later = len(spiral.attempts) - len(past)
        is_recent = scope.now - past[-1].time < settings.spiral.window_minutes * MINUTE
        spiral.author, spiral.attempts, spiral.count = author, past, spiral.count - later
        spiral.is_open = is_recent and (spiral.is_open or later > 0)
        yield spiral


def _before_range(
    repo: Repository, settings: Settings, scope: Scope, commits: Sequence[Commit]
) -> History:
    times = [commit.time for commit in commits]
    length = trend.period_length(min(times), max(times))
    if length is None:
        return History(scope.now)
    start = min(times) - trend.EARLIER_PERIODS * length
    selection = Selection((commits[-1].id,), start, None, min(times), scope.author, scope.paths)
    return read_history(repo, settings, selection)


def _spirals(
    repo: Repository, scope: Scope, history: History, commits: Sequence[Commit]
) -> tuple[list[Spiral], list[Spiral]]:
    """Those that reach into the period, and apart from them those that were muted as wrong."""
    mutes, renames = Mutes(Journal.of(repo)), Renames(commits)
    real: list[Spiral] = []
    wrong: list[Spiral] = []
    end = scope.now
    if scope.is_excerpt:  # the journal also holds the spirals of later work
        end = min(end, max((commit.last_dated for commit in commits), default=0))
    for spiral in history.spirals:
        if spiral.warned_at <= end and spiral.last_attempt.time >= (scope.since or 0):
            (wrong if mutes.is_wrong(spiral) else real).append(spiral)
            names = (renames.latest(path, spiral.attempts[0].time) for path in spiral.paths)
            spiral.paths = list(dict.fromkeys(names))
    return real, wrong
