"""`session status`."""

from vibe_hooks.cli.common import format_option, repository, show, show_json, subcommand
from vibe_hooks.cli.session.common import notice_forgotten, show_session
from vibe_hooks.sessions.lifecycle import progress
from vibe_hooks.sessions.records import open_session
from vibe_hooks.sessions.settling import settled_sessions
from vibe_hooks.settings import load_settings


@subcommand("vibe-hooks session status --format json")
@format_option()
def command(output_format: str) -> None:
    """Show this work tree's open session: its commits, plan progress and errors so far."""
    repo = repository()
    settings = load_settings(repo.root)
    sessions = settled_sessions(repo, settings)
    session = open_session(repo, sessions)
    if session:
        show_session(progress(repo, settings, session, sessions), output_format)
    elif output_format == "json":
        show_json({"session": None})
    else:
        show("No session is open in this work tree. Run: vibe-hooks session start")
    notice_forgotten(repo, sessions)
