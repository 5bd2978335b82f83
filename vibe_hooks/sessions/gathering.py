"""Makes sessions of the work that nobody opened one for: agents' sessions and stretches of commits.

Commands do this when they read the sessions, so no hook pays for it.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from vibe_hooks.errors import VibeError
from vibe_hooks.git.commits import Commit
from vibe_hooks.history.measure import History
from vibe_hooks.levels.formula import first_advice
from vibe_hooks.levels.inference import answers_in, infer
from vibe_hooks.sessions import records
from vibe_hooks.sessions.model import ACTIVE, COMPLETED, Session, Work
from vibe_hooks.sessions.scoring import measure_only, next_weights, settle, work_and_result
from vibe_hooks.sessions.settling import settled_sessions, settles_at
from vibe_hooks.sessions.terrain import Terrain
from vibe_hooks.sessions.turns import AgentTurn, agent_runs, with_turns
from vibe_hooks.signals.score import WEIGHTS
from vibe_hooks.signals.stretches import GAP, LEAD_IN, stretches
from vibe_hooks.store import kinds
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.registry import remember

FEWEST_COMMITS = 2  # a lone commit shows nothing of how the work went


class _Bout(NamedTuple):
    """Work that is over, and in no session yet."""

    started: float
    ended: float
    commits: Sequence[Commit]
    turns: Sequence[AgentTurn] = ()


def all_sessions(terrain: Terrain) -> list[Session]:
    """Every session, oldest first, after settling those that are due and gathering new ones."""
    repo, journal = terrain.repo, Journal.of(terrain.repo)
    known = settled_sessions(repo, terrain.settings)
    if any(session.state == ACTIVE for session in known):
        return known  # it may yet claim the commits
    gathered = []
    with suppress(VibeError):  # in a read-only or damaged repository, reading must still work
        gathered = list(_gather(terrain, known))
        if gathered:
            remember(repo)
            with journal.lock:
                # Another command may have gathered the same meanwhile.
                if len(records.read_sessions(repo)) == len(known):
                    fields = [records.as_record(each, *records.AUTO_FIELDS) for each in gathered]
                    journal.extend(kinds.SESSION_AUTO, fields)
                return records.read_sessions(repo)
    return sorted(known + gathered, key=lambda session: session.started)


def _gather(terrain: Terrain, known: Sequence[Session]) -> Iterator[Session]:
    author = terrain.repo.own_email()
    developer = records.developer_id(known, author)
    bouts = sorted(_bouts(terrain, author, known), key=lambda bout: bout.started)
    weights = next_weights(known) if bouts else {}
    for bout in bouts:
        session = session_of(bout.commits, terrain.history, weights)
        session.started, session.ended = bout.started, bout.ended
        session.author, session.developer = author, developer
        if bout.turns:
            session.agent, session.agent_session = bout.turns[0].agent, bout.turns[0].agent_session
        session.work = with_turns(session.work or Work(), bout.turns)
        answers = answers_in(infer("", terrain.ground(session.work.changes, before=bout.started)))
        session.answers, session.level = answers._asdict(), first_advice(answers)
        yield session


def session_of(
    commits: Sequence[Commit], history: History, weights: Mapping[str, float] = WEIGHTS
) -> Session:
    """These commits of a history as a session, which is settled if they are old enough."""
    session = Session(records.random_id(), history.now, COMPLETED, automatic=True, features={})
    if not commits:
        return session
    session.started, session.ended = commits[0].time, commits[-1].time
    session.feature = commits[0].subject[:200]
    found = measure_only(history, commits)
    session.work, session.result = work_and_result(found, weights)
    due = settles_at(session)
    if session.result and due and due <= history.now:
        session.result = settle(session.result, found, due)
    return session


def _bouts(terrain: Terrain, author: str | None, known: Sequence[Session]) -> Iterator[_Bout]:
    own = [session for session in known if not session.imported]
    spans = [(session.started, session.ended or session.started) for session in own]
    # By date and not by id, so that a rebase or an amend does not make old work look new.
    taken = {time for session in own if session.work for time in session.work.times}
    since = max((s.ended or s.started for s in own if not s.agent), default=0)
    mine = {
        (commit.time, commit.subject): commit
        for commit in reversed(terrain.listed)
        if commit.author == author and not commit.is_merge and commit.time not in taken
    }
    free = sorted((c for c in mine.values() if c.time > since), key=lambda commit: commit.time)
    opened = [span for span, session in zip(spans, own, strict=True) if not session.automatic]
    gathered = {(session.agent_session, session.started) for session in own}
    turns = [t for t in terrain.turns if not any(a <= t.stopped <= b for a, b in opened)]
    for run in agent_runs(turns):
        started, ended = run[0].started, run[-1].stopped
        if (run[0].agent_session, started) in gathered or not any(turn.paths for turn in run):
            continue
        commits = [commit for commit in free if started <= commit.time <= ended + LEAD_IN]
        free = [commit for commit in free if commit not in commits]
        if run[-1].ended or terrain.now - ended > GAP:
            yield _Bout(started, ended, commits, run)
    for stretch in stretches(free):
        if len(stretch) >= FEWEST_COMMITS and terrain.now - stretch[-1].time > GAP:
            yield _Bout(stretch[0].time, stretch[-1].time, stretch)
