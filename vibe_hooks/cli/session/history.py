"""`session history`."""

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import format_option, repository, show, show_json, subcommand
from vibe_hooks.cli.session.common import every_session, notice_forgotten
from vibe_hooks.render.session import history_text, session_text
from vibe_hooks.render.session_json import session_json
from vibe_hooks.sessions.records import find_session

_ROWS = 10


@subcommand("vibe-hooks session history --limit 30", "vibe-hooks session history --id 1")
@click.option(
    "--limit",
    type=click.IntRange(1),
    metavar="N",
    help=f"Only the newest N. By default {_ROWS} as text, and all as JSON.",
)
@click.option("--id", "name", metavar="ID", help="One in full, by its id or number in the list.")
@format_option()
def command(limit: int | None, name: str | None, output_format: str) -> None:
    """List the sessions of all work trees, newest first."""
    repo, now = repository(), clock.now()
    sessions = every_session(repo)
    chosen = [find_session(sessions, name)] if name else sessions[::-1]
    if output_format == "json":
        show_json({"sessions": [session_json(session, now) for session in chosen[:limit]]})
    elif name:
        show(session_text(chosen[0], now))
    else:
        show(history_text(chosen[: limit or _ROWS], len(sessions)))
    notice_forgotten(repo, sessions)
