"""`session abandon`."""

import click

from vibe_hooks.cli.common import format_option, repository, subcommand
from vibe_hooks.cli.session.common import show_session
from vibe_hooks.sessions.lifecycle import abandon


@subcommand("vibe-hooks session abandon")
@click.option("--id", "name", metavar="ID", help="An open session of another work tree.")
@format_option()
def command(name: str | None, output_format: str) -> None:
    """Close the open session without a score. It stays in the history."""
    show_session(abandon(repository(), name), output_format)
