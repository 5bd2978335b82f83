"""What people add to a session: errors, deviations, a survey and ratings."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.sessions.lifecycle import require_open
from vibe_hooks.sessions.model import COMPLETED, Deviation, Session
from vibe_hooks.sessions.records import find_session, read_sessions, work_tree_name
from vibe_hooks.store.journal import Journal
from vibe_hooks.text import shortened

MAX_MESSAGE = 2000


def add_error(
    repo: Repository,
    kind: str | None,
    message: str | None,
    file: str | None = None,
    resolution: str | None = None,
) -> Session:
    """Record a failed build or test. A resolution goes to the latest open error that fits."""
    message, resolution = (text and shortened(text, MAX_MESSAGE) for text in (message, resolution))
    journal = Journal.of(repo)
    with journal.lock:
        session = require_open(repo, read_sessions(repo))
        fitting = [
            index
            for index, error in enumerate(session.errors)
            if error.resolution is None and kind in (None, error.type)
            if file in (None, error.file) and message in (None, error.message)
        ]
        fields = {"session": session.id, "resolution": resolution}
        if resolution and fitting:
            journal.append("session-resolution", fields | {"error": fitting[-1]})
        elif resolution and not message:
            raise VibeError("no open error fits that resolution. Add --message to record both.")
        else:
            error = {"type": kind or "build", "message": message or "", "file": file}
            journal.append("session-error", fields | error)
        return find_session(read_sessions(repo), session.id)


def add_deviation(repo: Repository, deviation: Deviation) -> Session:
    journal = Journal.of(repo)
    with journal.lock:
        session = require_open(repo, read_sessions(repo))
        journal.append("session-deviation", {"session": session.id, **asdict(deviation)})
    session.deviations.append(deviation)
    return session


def session_to_judge(repo: Repository, sessions: Sequence[Session], name: str | None) -> Session:
    """The one named; else the latest that this work tree completed, or has open; else any."""
    if name:
        return find_session(sessions, name)
    if not sessions:
        raise VibeError("there is no session yet. Run: vibe-hooks session start")
    here = work_tree_name(repo)
    return max(reversed(sessions), key=lambda s: (s.work_tree == here, s.state == COMPLETED))


def add_survey(repo: Repository, session: Session, answers: Mapping[str, int]) -> None:
    """Later answers replace earlier ones to the same questions."""
    Journal.of(repo).append("session-survey", {"session": session.id, "survey": answers})


def add_rating(repo: Repository, session: Session, rater: str, rating: Mapping[str, int]) -> None:
    fields = {"session": session.id, "rater": rater, "rating": rating}
    Journal.of(repo).append("session-rating", fields)
