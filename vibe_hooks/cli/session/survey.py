"""`session survey`."""

from typing import Any

import click

from vibe_hooks.cli.common import examples, format_option, repository, show
from vibe_hooks.cli.session.common import scale_answers, scale_options, show_session
from vibe_hooks.instruments.scales import SURVEY_ITEMS
from vibe_hooks.sessions.notes import add_survey, session_to_judge
from vibe_hooks.sessions.records import find_session, read_sessions


@click.command(
    "survey",
    epilog=examples(
        "vibe-hooks session survey",
        "vibe-hooks session survey --frustration 7 --concentration 2",
    ),
)
@click.option("--id", "name", metavar="ID", help="By default, the last one completed here.")
@scale_options(SURVEY_ITEMS)
@format_option()
def command(name: str | None, output_format: str, **options: Any) -> None:
    """Say how a session felt. `calibrate validate` holds the score against your answers."""
    repo = repository()
    session = session_to_judge(repo, read_sessions(repo), name)
    add_survey(repo, session, scale_answers(SURVEY_ITEMS, options))
    if output_format == "json":
        show_session(find_session(read_sessions(repo), session.id), output_format)
    else:
        show(f"Recorded for session {session.id}.")
