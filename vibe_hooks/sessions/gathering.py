"""Makes sessions of the work that nobody opened one for: agents' sessions and stretches of commits.

Commands do this when they read the sessions, so no hook pays for it.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from vibe_hooks.errors import VibeError
from vibe_hooks.git.commits import Commit
from vibe_hooks.history.measure import History
from vibe_hooks.levels.formula import Answers, first_advice
from vibe_hooks.sessions import records
from vibe_hooks.sessions.context import RepoContext
from vibe_hooks.sessions.later_fixes import take_in_fixes, with_fixes
from vibe_hooks.sessions.model import ACTIVE, COMPLETED, Session, Work
from vibe_hooks.sessions.scoring import measure_only, next_weights, settle, work_and_result
from vibe_hooks.sessions.settling import settled_sessions, settles_at
from vibe_hooks.sessions.turns import AgentTurn, agent_runs, with_turns
from vibe_hooks.signals.score import WEIGHTS
from vibe_hooks.signals.stretches import GAP, LEAD_IN, stretches
from vibe_hooks.store import kinds
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.registry import remember

FEWEST_COMMITS = 2  # a lone commit shows nothing of how the work went


class _Stretch(NamedTuple):
    """Work that is over, and in no session yet."""

    started: float
    ended: float
    commits: Sequence[Commit]
    turns: Sequence[AgentTurn] = ()


def all_sessions(context: RepoContext) -> list[Session]:
    """Every session, oldest first, after settling those that are due and gathering new ones."""
    repo, journal = context.repo, Journal.of(context.repo)
    known = settled_sessions(repo, context.settings)
    take_in_fixes(context, known)
    if any(session.state == ACTIVE for session in known):
        return known  # it may yet claim the commits
    gathered = []
    with suppress(VibeError):  # in a read-only or damaged repository, reading must still work
        gathered = _gather(context, known)
        if gathered:
            remember(repo)
            with journal.lock:
                # Another command may have gathered the same meanwhile.
                if len(records.read_sessions(repo)) == len(known):
                    fields = [records.as_record(each, *records.AUTO_FIELDS) for each in gathered]
                    journal.extend(kinds.SESSION_AUTO, fields)
                return records.read_sessions(repo)
    return sorted(known + gathered, key=lambda session: session.started)


def _gather(context: RepoContext, known: Sequence[Session]) -> list[Session]:
    new = sorted(_new_stretches(context, known), key=lambda stretch: stretch.started)
    if not new:
        return []
    from vibe_hooks.inputs.secrets import redact
    from vibe_hooks.sessions.assessment import presumed_answers

    developer, weights = records.developer_id(known, context.author), next_weights(known)
    sessions = []
    for stretch in new:
        session = session_of(stretch.commits, context.history, weights)
        session.started, session.ended = stretch.started, stretch.ended
        session.author, session.developer = context.author, developer
        if stretch.commits:
            session.feature = redact(stretch.commits[0].subject[:2000])[:200]
        if stretch.turns:
            session.agent = stretch.turns[0].agent
            session.agent_session = stretch.turns[0].agent_session
        session.work = with_turns(session.work or Work(), stretch.turns)
        if session.result:
            session.result = with_fixes(session.result, session.work, context.past, context.now)
        sessions.append(session)
    for session, answers in zip(sessions, presumed_answers(context, sessions), strict=True):
        session.answers, session.level = answers, first_advice(Answers(**answers))
    return sessions


def session_of(
    commits: Sequence[Commit], history: History, weights: Mapping[str, float] = WEIGHTS
) -> Session:
    """These commits of a history as a session, which is settled if they are old enough."""
    session = Session(records.random_id(), history.now, COMPLETED, automatic=True, features={})
    if not commits:
        return session
    session.started, session.ended = commits[0].time, commits[-1].time
    found = measure_only(history, commits)
    session.work, session.result = work_and_result(found, weights)
    due = settles_at(session)
    if session.result and due and due <= history.now:
        session.result = settle(session.result, found, due)
    return session


def _new_stretches(context: RepoContext, known: Sequence[Session]) -> Iterator[_Stretch]:
    own = [session for session in known if not session.imported]
    spans = [(session.started, session.ended or session.started) for session in own]
    # By date and not by id, so that a rebase or an amend does not make old work look new.
    taken = {time for session in own if session.work for time in session.work.times}
    since = max((s.ended or s.started for s in own if not s.agent), default=0)
    mine = {
        (commit.time, commit.subject): commit
        for commit in reversed(context.listed)
        if commit.author == context.author and not commit.is_merge and commit.time not in taken
    }
    free = sorted((c for c in mine.values() if c.time > since), key=lambda commit: commit.time)
    opened = [span for span, session in zip(spans, own, strict=True) if not session.automatic]
    gathered = {(session.agent_session, session.started) for session in own}
    turns = [t for t in context.turns if not any(a <= t.stopped <= b for a, b in opened)]
    for run in agent_runs(turns):
        started, ended = run[0].started, run[-1].stopped
        if (run[0].agent_session, started) in gathered or not any(turn.paths for turn in run):
            continue
        commits = [commit for commit in free if started <= commit.time <= ended + LEAD_IN]
        free = [commit for commit in free if commit not in commits]
        if run[-1].ended or context.now - ended > GAP:
            yield _Stretch(started, ended, commits, run)
    for stretch in stretches(free):
        if len(stretch) >= FEWEST_COMMITS and context.now - stretch[-1].time > GAP:
            yield _Stretch(stretch[0].time, stretch[-1].time, stretch)
