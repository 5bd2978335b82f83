"""`status`."""

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import format_option, repository, show, show_json, subcommand, warn
from vibe_hooks.history.open_spiral import open_spiral
from vibe_hooks.installation import own_command
from vibe_hooks.render import status
from vibe_hooks.render.session import session_text
from vibe_hooks.render.session_json import session_json
from vibe_hooks.report.attempts import read_attempts
from vibe_hooks.research.gates.pushed import judge_next_push
from vibe_hooks.sessions.records import open_session, read_sessions
from vibe_hooks.settings import load_settings


@subcommand("vibe-hooks status", "vibe-hooks status --note")
@click.option("--note", is_flag=True, help="Print what was tried, to paste to an assistant.")
@format_option()
def command(note: bool, output_format: str) -> None:
    """Where you stand: the open spiral, the session, and what would stop a push."""
    repo, now = repository(), clock.now()
    settings = load_settings(repo.root)
    spiral = open_spiral(repo, settings.spiral, now)
    attempts = read_attempts(repo, spiral) if spiral else []
    if note and output_format == "text":
        if spiral:
            show(status.note(spiral, attempts))
        else:
            warn("No spiral is open, so there is nothing to tell.")
        return
    session = open_session(repo, read_sessions(repo))
    push = judge_next_push(repo, settings) if repo.commit_id("HEAD") else None
    if output_format == "json":
        show_json(
            {
                "spiral": spiral and status.open_spiral_fields(spiral, attempts),
                "note": spiral and status.note(spiral, attempts),
                "session": session and session_json(session, now),
                "push": status.push_fields(push),
            }
        )
        return
    if spiral:
        show(status.spiral_text(spiral, attempts, now, own_command()) + "\n")
    else:
        show("No spiral is open.")
    show(session_text(session, now) if session else "No session is open.")
    show(status.push_text(push))
