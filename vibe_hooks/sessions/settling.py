"""Turns provisional scores into final ones, once their commits are old enough to judge."""

from contextlib import suppress
from dataclasses import asdict

from vibe_hooks import clock
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.sessions.model import Session
from vibe_hooks.sessions.records import read_sessions
from vibe_hooks.settings import Settings
from vibe_hooks.signals.smoothness import LASTING
from vibe_hooks.store import kinds
from vibe_hooks.store.journal import Journal


def settles_at(session: Session) -> float | None:
    """When a provisional score becomes final; None for any other."""
    if not (session.result and session.work and session.work.times) or session.result.settled:
        return None
    return max(session.work.times) + LASTING + 1


def settled_sessions(repo: Repository, settings: Settings) -> list[Session]:
    """Every session, oldest first, after settling those that are due."""
    sessions = read_sessions(repo)
    now = clock.now()
    for session in sessions:
        due = settles_at(session)
        if due is not None and due <= now and session.work and session.result:
            from vibe_hooks.sessions.scoring import final_result

            # In a read-only or damaged repository, reading must still work.
            with suppress(VibeError):
                session.result = final_result(repo, settings, session.work, session.result, due)
                fields = {"session": session.id, "result": asdict(session.result)}
                Journal.of(repo).append(kinds.SESSION_SETTLE, fields)
    return sessions
