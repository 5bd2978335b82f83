"""What people add to a session: errors, deviations, a survey and ratings."""

from collections.abc import Sequence

from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.sessions.lifecycle import require_open
from vibe_hooks.sessions.model import COMPLETED, Session
from vibe_hooks.sessions.records import find_session, read_sessions
from vibe_hooks.store import kinds
from vibe_hooks.store.journal import Journal
from vibe_hooks.text import shortened

MAX_MESSAGE = 2000


def add_error(
    repo: Repository,
    kind: str | None,
    message: str | None,
    file: str | None,
    resolution: str | None,
) -> Session:
    """Record a failed build or test. A resolution goes to the latest open error that fits."""
    message, resolution = _as_stored(message), _as_stored(resolution)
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
            journal.append(kinds.SESSION_RESOLUTION, fields | {"error": fitting[-1]})
        elif resolution and not message:
            raise VibeError("no open error fits that resolution. Add --message to record both.")
        else:
            error = {"type": kind or "build", "message": message or "", "file": file}
            journal.append(kinds.SESSION_ERROR, fields | error)
        return find_session(read_sessions(repo), session.id)


def add_deviation(repo: Repository, kind: str, description: str, reason: str | None) -> Session:
    session = require_open(repo, read_sessions(repo))
    texts = {"description": _as_stored(description), "reason": _as_stored(reason)}
    return add_note(repo, session, kinds.SESSION_DEVIATION, type=kind, path=None, **texts)


def _as_stored(text: str | None) -> str | None:
    """Secrets go before the text is cut, as half a secret would no longer be recognised."""
    if not text:
        return text
    from vibe_hooks.inputs.secrets import redact

    return shortened(redact(text[: 10 * MAX_MESSAGE]), MAX_MESSAGE)


def add_note(repo: Repository, session: Session, kind: str, **fields: object) -> Session:
    """Record a deviation, a survey or a rating, and return the session with it."""
    Journal.of(repo).append(kind, {"session": session.id, **fields})
    return find_session(read_sessions(repo), session.id)


def session_to_judge(repo: Repository, sessions: Sequence[Session], name: str | None) -> Session:
    """The one named; else the latest that this work tree completed, or has open; else any."""
    if name:
        return find_session(sessions, name)
    if not sessions:
        raise VibeError("there is no session yet. Run: vibe-hooks session start")

    def fitness(session: Session) -> tuple[bool, bool]:
        is_here = session.automatic or session.work_tree == repo.work_tree_name
        return is_here and not session.imported, session.state == COMPLETED

    return max(reversed(sessions), key=fitness)
