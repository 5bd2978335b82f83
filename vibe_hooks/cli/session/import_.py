"""`session import`."""

import click

from vibe_hooks.cli.common import format_option, repository, show_result, subcommand, warn
from vibe_hooks.errors import VibeError
from vibe_hooks.inputs.text import read_stdin, read_text
from vibe_hooks.sessions.importing import add_imports, parse_import
from vibe_hooks.text import counted

_PROBLEMS_SHOWN = 10


@subcommand("vibe-hooks session import team/*.jsonl")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--skip-bad", is_flag=True, help="Import the good records even if some are bad.")
@format_option()
def command(files: tuple[str, ...], skip_bad: bool, output_format: str) -> None:
    """Read what `session export` printed; - is standard input. Known sessions are skipped.

    Other people's sessions become the prior that your own advice starts from.
    """
    repo = repository()
    records, problems = [], []
    for name in files:
        text = read_stdin("-") if name == "-" else read_text(name)
        good, bad = parse_import(text, name)
        records += good
        problems += bad
    listed = "\n".join(map(str, problems[:_PROBLEMS_SHOWN]))
    if problems and not skip_bad:
        summary = f"Nothing was imported, because of {counted(len(problems), 'bad record')}."
        way_out = f" --skip-bad imports the other {len(records):,}." if records else ""
        raise VibeError(f"{listed}\n{summary}{way_out}")
    if problems:
        warn(listed)
    added, updated = add_imports(repo, records)
    known = len(records) - added - updated
    rest = ((updated, "settled since"), (known, "known already"), (len(problems), "bad"))
    notes = "".join(f", {count:,} {words}" for count, words in rest if count)
    fields = {"imported": added, "updated": updated, "known": known, "bad": len(problems)}
    show_result(output_format, fields, f"{counted(added, 'session')} imported{notes}.")
