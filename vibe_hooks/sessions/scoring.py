"""Reads history for a session: what was known at its start, what it did, and how that lasted."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace

from vibe_hooks import clock
from vibe_hooks.git.branches import branch_tips
from vibe_hooks.git.commits import Commit
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.measure import History, Measurement, Selection, read_history
from vibe_hooks.history.window import commits_since
from vibe_hooks.sessions.commits import session_commits
from vibe_hooks.sessions.model import (
    CREATE,
    DELETE,
    MODIFY,
    Figures,
    Result,
    Session,
    Work,
)
from vibe_hooks.sessions.samples import as_samples
from vibe_hooks.settings import Settings
from vibe_hooks.signals.score import WEIGHTS, combine
from vibe_hooks.signals.smoothness import lines_kept
from vibe_hooks.signals.survival import settled


def _metrics(found: Measurement) -> Figures:
    return {name: getattr(found.score, name) for name in WEIGHTS}


def measure_session(
    repo: Repository,
    settings: Settings,
    session: Session,
    others: Sequence[Session],
    until: float | None = None,
) -> tuple[Work, Result | None]:
    """An open session's commits so far and, if it has any, their provisional score."""
    tips, commits = session_commits(repo, session, others)
    commits = [commit for commit in commits if until is None or commit.time <= until]
    if not commits:
        return Work(), None
    now = max(clock.now(), *(commit.last_dated for commit in commits))
    return work_and_result(_read(repo, settings, commits, tips, now), next_weights(others))


def work_and_result(found: Measurement, weights: Mapping[str, float]) -> tuple[Work, Result | None]:
    changes = [change for commit in found.commits for change in commit.changes]
    ids = tuple(commit.id for commit in found.commits)
    spirals = [
        spiral
        for spiral in found.spirals
        if spiral.sure and any(attempt.commit in ids for attempt in spiral.attempts)
    ]
    work = Work(
        commits=ids,
        times=tuple(commit.time for commit in found.commits),
        changes=_net_changes(found.commits),
        lines_added=sum(change.added for change in changes),
        lines_removed=sum(change.deleted for change in changes),
        spirals=tuple(spirals),
    )
    score = combine(_metrics(found), weights).value
    if score is None:
        return work, None
    messages = asdict(found.messages)
    result = Result(score, _metrics(found), messages, dict(weights), settled=False)
    return work, replace(result, fixed_share=0.0, awaits_fixes=True)


def next_weights(sessions: Sequence[Session]) -> Mapping[str, float]:
    from vibe_hooks.levels.calibration import adjust_weights

    return adjust_weights(as_samples(sessions))


def _read(
    repo: Repository, settings: Settings, commits: Sequence[Commit], tips: list[str], now: float
) -> Measurement:
    selection = Selection(tuple(tips), min(commit.time for commit in commits), now=now)
    return measure_only(read_history(repo, settings, selection), commits)


def measure_only(history: History, commits: Sequence[Commit]) -> Measurement:
    """Measure these commits and no others, against their authors' history around them."""
    ids, authors = {c.id for c in commits}, {c.author for c in commits}
    chosen = [commit for commit in history.commits if commit.id in ids]
    earlier = [commit for commit in history.earlier if commit.author in authors]
    since = min(commit.time for commit in commits)
    return replace(history, commits=chosen, earlier=earlier).measure(since, None)


def _net_changes(commits: Iterable[Commit]) -> dict[str, str]:
    """A file that came and went within the session was not changed."""
    existed: dict[str, bool] = {}
    exists: dict[str, bool] = {}
    for change in (change for commit in commits for change in commit.changes):
        if change.status == "R":
            existed.setdefault(change.old_path, True)
            exists[change.old_path] = False
        existed.setdefault(change.path, change.status not in "AR")
        exists[change.path] = change.status != "D"
    changes = {}
    for path in sorted(exists):
        if existed[path] and exists[path]:
            changes[path] = MODIFY
        elif exists[path]:
            changes[path] = CREATE
        elif existed[path]:
            changes[path] = DELETE
    return changes


def final_result(
    repo: Repository, settings: Settings, work: Work, result: Result, due: float
) -> Result:
    """The result as it stood at `due`, so that it is the same whenever it is asked for."""
    for tip in _tips_after(repo, work):
        commits = _found_again(work, commits_since(repo, [tip], min(work.times)))
        if any(commit.time == max(work.times) for commit in commits):
            return settle(result, _read(repo, settings, commits, [tip], due), due)
    return replace(result, settled=True)


def settle(result: Result, found: Measurement, due: float) -> Result:
    """Add how the lines had lasted by `due`. What became of them later does not count."""
    aged = list(settled(found.writings, due))
    added = sum(each.added for each in aged)
    gone = sum(n for each in aged for time, n in (each.lost + each.moved).items() if time <= due)
    stability = 1 - gone / added if added else None
    metrics = {**result.metrics, "code_stability": stability}
    score = combine(metrics, result.weights or WEIGHTS).value
    kept = lines_kept(found.writings, max((each.time for each in found.commits), default=0))
    if score is None:
        score = result.score
    return replace(result, score=score, metrics=metrics, settled=True, lines_kept=kept)


def _found_again(work: Work, listed: Sequence[Commit]) -> list[Commit]:
    """By id; only a commit that was rewritten is looked for by its date, which others may share."""
    present = {commit.id for commit in listed}.intersection(work.commits)
    lost = {time for id, time in zip(work.commits, work.times, strict=False) if id not in present}
    return [c for c in listed if c.id in present or (c.time in lost and not c.is_merge)]


def _tips_after(repo: Repository, work: Work) -> Iterable[str]:
    """Where the work may have gone on: here, on another branch, or nowhere."""
    yield "HEAD"
    last = repo.commit_id(work.commits[-1])
    if last:
        yield next(iter(branch_tips(repo, containing=last)), last)
