"""Reads history for a session: what was known at its start, what it did, and how that lasted."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace

from vibe_hooks import clock
from vibe_hooks.git.branches import branch_tips
from vibe_hooks.git.commits import Commit
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.measure import Measurement, Selection, measure, read_history
from vibe_hooks.history.window import commits_since
from vibe_hooks.sessions.commits import session_commits
from vibe_hooks.sessions.model import (
    CREATE,
    DELETE,
    MODIFY,
    Figures,
    RecordedSpiral,
    Result,
    Session,
    Work,
)
from vibe_hooks.settings import Settings
from vibe_hooks.signals.score import WEIGHTS, combine
from vibe_hooks.signals.spirals import Spiral

FEATURE_DAYS = 7


def current_features(repo: Repository, settings: Settings) -> Figures:
    """The nine metrics of the user's last week."""
    since = clock.now() - FEATURE_DAYS * clock.DAY
    found = measure(repo, settings, Selection(since=since, author=repo.own_email()))
    return {**asdict(found.messages), **_metrics(found)}


def _metrics(found: Measurement) -> Figures:
    return {name: getattr(found.score, name) for name in WEIGHTS}


def measure_session(
    repo: Repository,
    settings: Settings,
    session: Session,
    others: Sequence[Session],
    until: float | None = None,
) -> tuple[Work, Result | None]:
    """An open session's work so far and, if it has commits, their provisional score."""
    tips, commits = session_commits(repo, session, others)
    commits = [commit for commit in commits if until is None or commit.time <= until]
    if not commits:
        return Work(), None
    now = max(clock.now(), *(max(commit.time, commit.committed) for commit in commits))
    found = _measure_only(repo, settings, commits, tips, now)
    changes = [change for commit in found.commits for change in commit.changes]
    ids = tuple(commit.id for commit in found.commits)
    spirals = [s for s in found.spirals if any(each.commit in ids for each in s.attempts)]
    work = Work(
        commits=ids,
        times=tuple(commit.time for commit in found.commits),
        changes=_net_changes(found.commits),
        lines_added=sum(change.added for change in changes),
        lines_removed=sum(change.deleted for change in changes),
        spirals=tuple(map(_spiral, spirals)),
    )
    if found.score.value is None:
        return work, None
    result = Result(found.score.value, _metrics(found), asdict(found.messages), WEIGHTS, False)
    return work, weighed(result, _next_weights(others))


def _next_weights(sessions: Sequence[Session]) -> Mapping[str, float]:
    from vibe_hooks.levels.calibration import adjust_weights
    from vibe_hooks.sessions.samples import as_samples

    return adjust_weights(as_samples(sessions))


def weighed(result: Result, weights: Mapping[str, float]) -> Result:
    value = combine(result.metrics, weights).value
    return replace(result, score=result.score if value is None else value, weights=dict(weights))


def _measure_only(
    repo: Repository, settings: Settings, commits: Sequence[Commit], tips: list[str], now: float
) -> Measurement:
    """Measure these commits and no others, against the history around them."""
    ids, authors = {c.id for c in commits}, {c.author for c in commits}
    since = min(commit.time for commit in commits)
    author = authors.pop() if len(authors) == 1 else None
    history = read_history(repo, settings, Selection(tuple(tips), since, None, now, author))
    chosen = [commit for commit in history.commits if commit.id in ids]
    return replace(history, commits=chosen).measure(since, None)


def _spiral(spiral: Spiral) -> RecordedSpiral:
    return RecordedSpiral(spiral.path, spiral.count, spiral.minutes, spiral.last_attempt.commit)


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
    actions = {(False, True): CREATE, (True, True): MODIFY, (True, False): DELETE}
    states = ((path, (existed[path], exists[path])) for path in sorted(exists))
    return {path: actions[state] for path, state in states if state in actions}


def final_result(
    repo: Repository, settings: Settings, work: Work, result: Result, due: float
) -> Result:
    """Add stability as it stood at `due`, so the score is the same whenever it is asked for."""
    stability = None
    for tip in _tips_after(repo, work):
        commits = _found_again(work, commits_since(repo, [tip], min(work.times)))
        if any(commit.time == max(work.times) for commit in commits):
            stability = _measure_only(repo, settings, commits, [tip], due).score.code_stability
            break
    metrics = {**result.metrics, "code_stability": stability}
    return weighed(replace(result, metrics=metrics, settled=True), result.weights or WEIGHTS)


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
