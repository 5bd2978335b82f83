"""`session metrics`."""

from dataclasses import asdict

from vibe_hooks.cli.common import format_option, repository, show, show_json, subcommand
from vibe_hooks.cli.session.common import every_session, show_session
from vibe_hooks.render.session import totals_text
from vibe_hooks.sessions.lifecycle import progress
from vibe_hooks.sessions.records import open_session
from vibe_hooks.sessions.totals import totals
from vibe_hooks.settings import load_settings


@subcommand("vibe-hooks session metrics")
@format_option()
def command(output_format: str) -> None:
    """Commits, lines, files and errors of the open or latest session; then the totals."""
    repo = repository()
    settings = load_settings(repo.root)
    sessions = every_session(repo)
    overall, session = totals(sessions), open_session(repo, sessions)
    if session:
        session = progress(repo, settings, session, sessions)
    session = session or next((each for each in reversed(sessions) if not each.imported), None)
    if session:
        show_session(session, output_format, totals=asdict(overall))
    elif output_format == "json":
        show_json({"session": None, "totals": asdict(overall)})
    if output_format == "text":
        show(("\n" if session else "") + totals_text(overall))
