"""Reads what a report needs from one repository: its history, and what its journal adds."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from vibe_hooks.errors import VibeError
from vibe_hooks.git.branches import tips_of_work
from vibe_hooks.git.commits import Commit
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.assistants import read_marks
from vibe_hooks.history.git_ai import Assistant
from vibe_hooks.history.measure import History, Progress, Selection, read_history
from vibe_hooks.report import recorded, trend
from vibe_hooks.report.notices import UNSHALLOW, Notice, gaps_in_clone, why_empty
from vibe_hooks.report.scope import Scope
from vibe_hooks.report.spirals import Spirals, read_spirals
from vibe_hooks.report.symptoms import Symptom, find_symptoms
from vibe_hooks.sessions.model import Session
from vibe_hooks.sessions.records import read_sessions
from vibe_hooks.settings import Settings
from vibe_hooks.signals.paths import is_data
from vibe_hooks.signals.stretches import stretches
from vibe_hooks.signals.survival import Writing


@dataclass(frozen=True)
class Workplace:
    """A repository, with its commits and spirals of the period."""

    name: str
    repo: Repository
    commits: list[Commit]
    spirals: Spirals


@dataclass(frozen=True)
class Material:
    """All that a report is computed from."""

    history: History
    before: History  # holds the periods that this one is compared with
    workplaces: list[Workplace]
    notices: list[Notice]
    written: list[tuple[Assistant | None, Writing]]
    sessions: list[Session]
    symptoms: list[Symptom]


def read_material(
    repo: Repository, settings: Settings, scope: Scope, progress: Progress
) -> Material:
    history = _read_history(repo, settings, scope, progress)
    followed = {c.id for c in history.commits if (scope.lines_since or 0) <= c.time <= scope.now}
    commits = [commit for commit in history.commits if scope.covers(commit.time)]
    with ThreadPoolExecutor(1) as pool:
        reading_marks = pool.submit(read_marks, repo, followed)
        spirals = read_spirals(repo, settings.spiral, scope, history)
        sessions, during, failures = [], [], []
        if scope.own:  # the journal is the user's own, and says nothing of a colleague's work
            sessions = read_sessions(repo)
            during = recorded.during(sessions, commits, scope.now)
            failures = recorded.failures(repo, during, commits, scope.now)
        runs = stretches(commits)
        symptoms = find_symptoms(runs, history.writings, during, failures, own=scope.own)
        marks = reading_marks.result()
    notices = list(gaps_in_clone(repo, scope, history, commits))
    if not commits and not scope.all_repos:
        notices.append(why_empty(repo, scope))
    written = [
        (marks.of(writing), writing)
        for writing in history.writings
        if writing.commit.id in followed and not is_data(writing.path)
    ]
    before = history
    if scope.range and commits:
        before = _before_range(repo, settings, scope, commits)
    place = Workplace(os.path.basename(repo.root).removesuffix(".git"), repo, commits, spirals)
    return Material(history, before, [place], notices, written, sessions, symptoms)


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
