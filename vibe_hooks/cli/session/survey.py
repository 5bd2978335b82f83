"""`session survey`."""

from typing import Any

import click

from vibe_hooks.cli.common import format_option, repository, subcommand
from vibe_hooks.cli.session.common import acknowledge, every_session, scale_answers, scale_options
from vibe_hooks.instruments.scales import SURVEY_ITEMS
from vibe_hooks.sessions.notes import add_note, session_to_judge
from vibe_hooks.store.kinds import SESSION_SURVEY


@subcommand(
    "vibe-hooks session survey", "vibe-hooks session survey --frustration 7 --concentration 2"
)
@click.option("--id", "name", metavar="ID", help="By default, the last one completed here.")
@scale_options(SURVEY_ITEMS)
@format_option()
def command(name: str | None, output_format: str, **options: Any) -> None:
    """Say how a session felt. `calibrate validate` holds the score against your answers."""
    repo = repository()
    session = session_to_judge(repo, every_session(repo), name)
    session = add_note(repo, session, SESSION_SURVEY, survey=scale_answers(SURVEY_ITEMS, options))
    acknowledge(session, output_format, f"Recorded for session {session.id}.")
