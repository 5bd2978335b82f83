"""What the `session` commands share."""

from collections.abc import Sequence
from typing import Any

from vibe_hooks import clock
from vibe_hooks.cli.common import show, show_result, warn
from vibe_hooks.cli.progress import counter
from vibe_hooks.git.repository import Repository
from vibe_hooks.learnings.model import Learning
from vibe_hooks.render.session import session_text
from vibe_hooks.render.session_json import session_json
from vibe_hooks.sessions.context import RepoContext
from vibe_hooks.sessions.gathering import all_sessions
from vibe_hooks.sessions.model import Session
from vibe_hooks.settings import load_settings
from vibe_hooks.text import duration, shell_word


def every_session(repo: Repository) -> list[Session]:
    with counter("commits") as progress:
        return all_sessions(RepoContext(repo, load_settings(repo.root), progress))


def show_session(session: Session, output_format: str, **more: Any) -> None:
    """`more` are further keys of the JSON."""
    fields = {"session": session_json(session, clock.now()), **more}
    show_result(output_format, fields, session_text(session, clock.now()))


def acknowledge(session: Session, output_format: str, text: str) -> None:
    if output_format == "json":
        show_session(session, output_format)
    else:
        show(text)


def show_with_learnings(
    session: Session, output_format: str, title: str, learnings: Sequence[Learning]
) -> None:
    from vibe_hooks.render.learnings import bullets, learning_json

    show_session(session, output_format, learnings=list(map(learning_json, learnings)))
    if learnings and output_format == "text":
        show("\n" + bullets(title, learnings))


def notice_forgotten(repo: Repository, sessions: Sequence[Session]) -> None:
    now = clock.now()
    for session in sessions:
        if session.is_forgotten(now):
            here = session.work_tree == repo.work_tree_name
            place = ""
            if not here:
                place = f", in {session.work_tree},"
            warn(
                f"Session {session.id}{place} looks forgotten: "
                f"open for {duration(now - session.started)}."
            )
            if here:
                warn("  Score it: vibe-hooks session end (--until TIME leaves out later commits)")
            warn(f"  Drop it:  vibe-hooks session abandon --id {shell_word(session.id)}")
