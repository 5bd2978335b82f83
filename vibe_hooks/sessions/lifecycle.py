"""Opens and closes sessions. Slow work is done first; the lock covers only the last check."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from vibe_hooks import clock
from vibe_hooks.errors import VibeError
from vibe_hooks.git.branches import reflog_length
from vibe_hooks.git.listings import tracked_files, uncommitted_paths
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.secrets import redact
from vibe_hooks.inputs.text import read_text
from vibe_hooks.sessions.model import ACTIVE, Plan, Session
from vibe_hooks.sessions.plans.comparison import compare
from vibe_hooks.sessions.records import (
    END_FIELDS,
    START_FIELDS,
    as_record,
    developer_id,
    find_session,
    open_session,
    read_sessions,
)
from vibe_hooks.sessions.settling import settled_sessions
from vibe_hooks.sessions.turns import read_turns, with_turns
from vibe_hooks.settings import Settings
from vibe_hooks.store import kinds
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.registry import remember
from vibe_hooks.text import duration


def require_open(repo: Repository, sessions: Sequence[Session]) -> Session:
    session = open_session(repo, sessions)
    if session is None:
        raise VibeError("no session is open in this work tree. Run: vibe-hooks session start")
    return session


def require_none_open(repo: Repository, sessions: Sequence[Session]) -> None:
    session = open_session(repo, sessions)
    if session:
        forgotten = ""
        if session.is_forgotten(clock.now()):
            forgotten = ", and looks forgotten"
        raise VibeError(
            f"session {session.id} has been open for {duration(clock.now() - session.started)}"
            f"{forgotten}.\nScore it:  vibe-hooks session end\n"
            "Or drop it: vibe-hooks session abandon"
        )


def load_plan(repo: Repository, path: str) -> Plan:
    from vibe_hooks.sessions.plans.paths import PlanScope
    from vibe_hooks.sessions.plans.reader import MAX_BYTES, parse_plan

    text = read_text(path, limit=MAX_BYTES)
    tracked = frozenset(tracked_files(repo))
    name = repo.relative(path) or os.path.abspath(path)
    plan = parse_plan(text, name, PlanScope(repo.root, tracked))
    if plan.title:
        return replace(plan, title=redact(plan.title))
    return plan


def start(repo: Repository, wanted: Session) -> Session:
    """Open a session with the answers, level, advice, features and plan of `wanted`."""
    wanted.author, wanted.work_tree = repo.own_email(), repo.work_tree_name
    wanted.base, wanted.reflog_length = repo.commit_id("HEAD"), reflog_length(repo)
    if wanted.feature:
        wanted.feature = redact(wanted.feature)
    journal = Journal.of(repo)
    with journal.lock:
        sessions = read_sessions(repo)
        require_none_open(repo, sessions)
        wanted.developer = developer_id(sessions, wanted.author)
        journal.append(kinds.SESSION_START, as_record(wanted, *START_FIELDS))
        return find_session(read_sessions(repo), wanted.id)


def progress(
    repo: Repository,
    settings: Settings,
    session: Session,
    sessions: Sequence[Session],
    until: float | None = None,
) -> Session:
    """An open session as it would close now. Nothing is recorded."""
    from vibe_hooks.sessions.scoring import measure_session

    work, result = measure_session(repo, settings, session, sessions, until)
    during = (session.started, until or clock.now())
    turns = [turn for turn in read_turns(repo) if turn.work_tree == session.work_tree]
    work = with_turns(work, [turn for turn in turns if during[0] <= turn.stopped <= during[1]])
    comparison = compare(session.plan, work.changes)
    deviations, plan = list(session.deviations), session.plan
    if comparison:
        deviations += comparison.deviations()
    if plan:
        plan = _with_ticks(repo, plan)
    return replace(session, work=work, result=result, plan=plan, deviations=deviations)


def _with_ticks(repo: Repository, plan: Plan) -> Plan:
    """Steps are ticked off as the work goes. The files stay those that were planned at first."""
    path = os.path.join(repo.root, plan.path)
    if plan.steps_done is None or not os.path.isfile(path):
        return plan
    try:
        latest = load_plan(repo, path)
    except VibeError:
        return plan
    return replace(plan, steps=latest.steps, steps_done=latest.steps_done)


def end(
    repo: Repository,
    settings: Settings,
    retro: Mapping[str, list[str]] | None = None,
    tests_passing: bool | None = None,
    until: float | None = None,
) -> Session:
    """Score and close the open session. `until` leaves out the commits made after it."""
    sessions = settled_sessions(repo, settings)
    session = require_open(repo, sessions)
    if until is not None and until < session.started:
        raise VibeError(f"--until is before the session's start, {clock.iso(session.started)}.")
    done = progress(repo, settings, session, sessions, until)
    now = clock.now()
    if session.is_forgotten(now):
        ended = done.last_activity
    else:
        ended = now
    done.ended, done.tests_passing = min(ended, now, until or now), tests_passing
    if retro:
        done.retro = {part: [redact(note) for note in notes] for part, notes in retro.items()}
    done.deviations = done.deviations[len(session.deviations) :]
    if done.answers is None and done.work and done.work.changes:
        from vibe_hooks.sessions.assessment import presumed_answers
        from vibe_hooks.sessions.context import RepoContext

        [done.answers] = presumed_answers(RepoContext(repo, settings), [done])
    _close(repo, session, kinds.SESSION_END, as_record(done, *END_FIELDS))
    return find_session(settled_sessions(repo, settings), session.id)


def abandon(repo: Repository, name: str | None = None) -> Session:
    """`name` reaches a session of another work tree, which may be gone."""
    sessions = read_sessions(repo)
    if name:
        session = find_session(sessions, name)
    else:
        session = require_open(repo, sessions)
    _close(repo, session, kinds.SESSION_ABANDON, as_record(session))
    return find_session(read_sessions(repo), session.id)


def _close(repo: Repository, session: Session, kind: str, fields: Mapping[str, Any]) -> None:
    journal = Journal.of(repo)
    with journal.lock:
        state = find_session(read_sessions(repo), session.id).state
        if state != ACTIVE:
            raise VibeError(f"session {session.id} is already {state}.")
        journal.append(kind, fields)
    remember(repo)


def uncommitted_files(repo: Repository, session: Session) -> int:
    """The plan itself does not count: many are never committed."""
    return sum(not session.plan or path != session.plan.path for path in uncommitted_paths(repo))
