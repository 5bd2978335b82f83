"""`session export`."""

import json

import click

from vibe_hooks.cli.common import repository, subcommand
from vibe_hooks.cli.session.common import every_session
from vibe_hooks.sessions.exporting import export_records


@subcommand("vibe-hooks session export --own > sessions.jsonl")
@click.option("--own", is_flag=True, help="Leave out the sessions that were imported.")
def command(own: bool) -> None:
    """Print each session that has a level and a score, as one line of JSON.

    A record holds numbers, a time in UTC and random ids: no name, address, path, commit or text.
    """
    repo = repository()
    sessions = every_session(repo)
    for record in export_records([each for each in sessions if not (own and each.imported)]):
        click.echo(json.dumps(record, allow_nan=False))
