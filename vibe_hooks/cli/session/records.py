"""Past sessions: `session history`, `metrics`, `export` and `import`."""

import json
from dataclasses import asdict

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import (
    format_option,
    repository,
    show,
    show_json,
    show_result,
    subcommand,
    warn,
)
from vibe_hooks.cli.session.common import every_session, notice_forgotten, show_session
from vibe_hooks.errors import VibeError
from vibe_hooks.inputs.text import read_stdin, read_text
from vibe_hooks.render.session import history_text, session_text, totals_text
from vibe_hooks.render.session_json import session_json
from vibe_hooks.sessions.exporting import export_records
from vibe_hooks.sessions.importing import add_imports, parse_import
from vibe_hooks.sessions.lifecycle import progress
from vibe_hooks.sessions.records import find_session, open_session
from vibe_hooks.sessions.totals import totals
from vibe_hooks.settings import load_settings
from vibe_hooks.text import counted

_ROWS = 10
_PROBLEMS_SHOWN = 10


@subcommand("vibe-hooks session history --limit 30", "vibe-hooks session history --id 1")
@click.option(
    "--limit",
    type=click.IntRange(1),
    metavar="N",
    help=f"Only the newest N. By default {_ROWS} as text, and all as JSON.",
)
@click.option("--id", "name", metavar="ID", help="One in full, by its id or number in the list.")
@format_option()
def history_command(limit: int | None, name: str | None, output_format: str) -> None:
    """List the sessions of all work trees, newest first."""
    repo, now = repository(), clock.now()
    sessions = every_session(repo)
    if name:
        chosen = [find_session(sessions, name)]
    else:
        chosen = sessions[::-1]
    if output_format == "json":
        show_json({"sessions": [session_json(session, now) for session in chosen[:limit]]})
    elif name:
        show(session_text(chosen[0], now))
    else:
        show(history_text(chosen[: limit or _ROWS], len(sessions)))
    notice_forgotten(repo, sessions)


@subcommand("vibe-hooks session metrics")
@format_option()
def metrics_command(output_format: str) -> None:
    """Commits, lines, files and errors of the open or latest session; then the totals."""
    repo = repository()
    settings = load_settings(repo.root)
    sessions = every_session(repo)
    overall, session = totals(sessions), open_session(repo, sessions)
    own = [each for each in sessions if not each.imported]
    if session:
        session = progress(repo, settings, session, sessions)
    elif own:
        session = own[-1]
    if session:
        show_session(session, output_format, totals=asdict(overall))
    elif output_format == "json":
        show_json({"session": None, "totals": asdict(overall)})
    if output_format == "text":
        if session:
            show("")
        show(totals_text(overall))


@subcommand("vibe-hooks session export --own > sessions.jsonl")
@click.option("--own", is_flag=True, help="Leave out the sessions that were imported.")
def export_command(own: bool) -> None:
    """Print each session that has a level and a score, as one line of JSON.

    A record holds numbers, a time in UTC and random ids: no name, address, path, commit or text.
    """
    repo = repository()
    sessions = every_session(repo)
    for record in export_records([each for each in sessions if not (own and each.imported)]):
        click.echo(json.dumps(record, allow_nan=False))


@subcommand("vibe-hooks session import team/*.jsonl")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--skip-bad", is_flag=True, help="Import the good records even if some are bad.")
@format_option()
def import_command(files: tuple[str, ...], skip_bad: bool, output_format: str) -> None:
    """Read what `session export` printed; - is standard input. Known sessions are skipped.

    Other people's sessions become the prior that your own advice starts from.
    """
    repo = repository()
    records, problems = [], []
    for name in files:
        if name == "-":
            text = read_stdin("-")
        else:
            text = read_text(name)
        good, bad = parse_import(text, name)
        records += good
        problems += bad
    listed = "\n".join(map(str, problems[:_PROBLEMS_SHOWN]))
    if problems and not skip_bad:
        summary = f"Nothing was imported, because of {counted(len(problems), 'bad record')}."
        if records:
            summary += f" --skip-bad imports the other {len(records):,}."
        raise VibeError(f"{listed}\n{summary}")
    if problems:
        warn(listed)
    added, updated = add_imports(repo, records)
    known = len(records) - added - updated
    summary = f"{counted(added, 'session')} imported"
    others = {"settled since": updated, "known already": known, "bad": len(problems)}
    for meaning, count in others.items():
        if count:
            summary += f", {count:,} {meaning}"
    fields = {"imported": added, "updated": updated, "known": known, "bad": len(problems)}
    show_result(output_format, fields, f"{summary}.")
