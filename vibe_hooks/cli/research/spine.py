"""`research spine`."""

import os
from dataclasses import asdict

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import examples, format_option, show, show_json, warn
from vibe_hooks.cli.research.common import problems_json
from vibe_hooks.disk import inside
from vibe_hooks.inputs.text import read_text
from vibe_hooks.render.research import spine_text
from vibe_hooks.research.files.spine import Spine, read_spine
from vibe_hooks.research.files.spine_log import (
    ACTION_TYPES,
    action_type,
    append_entry,
    format_entry,
)
from vibe_hooks.research.layout import SPINE
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import current_project

_READING = ("list", "show", "check")


@click.command(
    "spine",
    epilog=f"Types: {', '.join(ACTION_TYPES)}.\n\n"
    + examples(
        'vibe-hooks research spine DATA_LOAD "Loaded wave 2" --input wave2.csv',
        "vibe-hooks research spine --limit 3",
    ),
)
@click.argument("words", metavar="[TYPE ACTION]", nargs=-1)
@click.option(
    "--type", "kind", metavar="TYPE", help="The same as TYPE. Alone, it filters the list."
)
@click.option("--action", metavar="TEXT", help="The same as ACTION: what was done.")
@click.option("--input", "--inputs", "inputs", metavar="TEXT", help="What went in.")
@click.option("--output", "--outputs", "outputs", metavar="TEXT", help="What came out.")
@click.option("--gate", metavar="TEXT", help="A gate's result, such as DQ1:PASS.")
@click.option("--error", "--errors", "errors", metavar="TEXT", help="What went wrong.")
@click.option("--next", metavar="TEXT", help="What follows.")
@click.option("--spine", "path", metavar="FILE", help="Use this file, not the project's.")
@click.option("--validate-only", is_flag=True, help="Check the entry, and do not write it.")
@click.option(
    "--limit", type=click.IntRange(1), default=10, show_default=True, help="How many to list."
)
@format_option()
@click.pass_context
def command(
    ctx: click.Context,
    /,
    words: tuple[str, ...],
    kind: str | None,
    action: str | None,
    path: str | None,
    validate_only: bool,
    limit: int,
    output_format: str,
    **details: str | None,
) -> None:
    """Add an entry to the logbook. Without one, list the latest.

    The list exits with 1 if an entry cannot be read.
    """
    verb = words[0] if words and words[0] in ("add", *_READING) else None
    rest = list(words[bool(verb) :])
    if verb in _READING or not (words or action is not None or any(details.values())):
        spine = read_spine(read_text(path), path) if path else Notebook(current_project()).spine
        _list(spine, kind, limit, output_format)
        ctx.exit(1 if spine.problems else 0)
    kind = kind or (rest.pop(0) if rest else None)
    if kind is None or (rest and action):
        raise click.UsageError("An entry has one type and one action.")
    action = action or " ".join(rest)
    entry = format_entry(kind, action, clock.now(), **details)
    if not validate_only:
        append_entry(_target(path), entry)
    if output_format == "json":
        fields = {"type": action_type(kind), "action": action, "entry": entry.rstrip()}
        show_json({"status": "PASS", **fields, "written": not validate_only})
    else:
        show(entry.rstrip())


def _target(path: str | None) -> str:
    """A named file may be anywhere, but may not be a link that leads out of its folder."""
    if path:
        return inside(os.path.dirname(path) or ".", os.path.basename(path))
    return current_project().disk_path(SPINE)


def _list(spine: Spine, kind: str | None, limit: int, output_format: str) -> None:
    entries = [entry for entry in spine.entries if not kind or entry.type == action_type(kind)]
    if output_format == "json":
        rows = [
            asdict(e) | {"time": None if e.time is None else clock.iso(e.time)}
            for e in entries[-limit:]
        ]
        show_json(
            {"total": len(entries), "entries": rows, "problems": problems_json(spine.problems)}
        )
        return
    show(spine_text(entries[-limit:]))
    for problem in spine.problems:
        warn(str(problem))
