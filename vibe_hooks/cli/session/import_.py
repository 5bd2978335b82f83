"""`session import`."""

import click

from vibe_hooks.cli.common import examples, format_option, repository, show, show_json, warn
from vibe_hooks.cli.session.common import standard_input
from vibe_hooks.errors import VibeError
from vibe_hooks.inputs.text import MAX_TEXT_BYTES, read_text
from vibe_hooks.sessions.importing import add_imports, parse_import
from vibe_hooks.text import counted

_PROBLEMS_SHOWN = 10


@click.command("import", epilog=examples("vibe-hooks session import team/*.jsonl"))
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
        text = standard_input(MAX_TEXT_BYTES) if name == "-" else read_text(name)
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
    if output_format == "json":
        show_json({"imported": added, "updated": updated, "known": known, "bad": len(problems)})
    else:
        rest = ((updated, "settled since"), (known, "known already"), (len(problems), "bad"))
        notes = "".join(f", {count:,} {words}" for count, words in rest if count)
        show(f"{counted(added, 'session')} imported{notes}.")
