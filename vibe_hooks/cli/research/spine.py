"""`research spine`."""

import os
from dataclasses import asdict, replace

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import (
    examples,
    format_option,
    repository,
    show,
    show_json,
    show_result,
    warn,
)
from vibe_hooks.cli.research.common import problems_json
from vibe_hooks.disk import inside
from vibe_hooks.inputs.text import read_text
from vibe_hooks.installation import own_command
from vibe_hooks.render.research import spine_text
from vibe_hooks.research.files.spine import SpineEntry, read_spine
from vibe_hooks.research.files.spine_log import (
    ACTION_TYPES,
    action_type,
    append_entries,
    format_entry,
    merge_by_union,
)
from vibe_hooks.research.files.spine_steps import mark_synced, waiting_steps
from vibe_hooks.research.layout import SPINE
from vibe_hooks.research.lock import research_lock
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import Project, current_project, work_tree_at
from vibe_hooks.text import counted

_READING = ("list", "show", "check")


@click.command(
    "spine",
    epilog=f"Types: {', '.join(ACTION_TYPES)}.\n\n"
    + examples(
        'vibe-hooks research spine DATA_LOAD "Loaded wave 2" --input wave2.csv',
        "vibe-hooks research spine sync",
        "vibe-hooks research spine --limit 3",
    ),
)
@click.argument("words", metavar="[TYPE ACTION | sync]", nargs=-1)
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

    An agent's steps wait in the journal until `sync`, or a new entry, puts them into SPINE.md.
    The list exits with 1 if an entry cannot be read.
    """
    verb, rest = None, list(words)
    if rest and rest[0] in ("add", "sync", *_READING):
        verb = rest.pop(0)
    if verb == "sync":
        if rest or path or action or validate_only:
            raise click.UsageError("sync takes no entry and no file.")
        _sync(output_format)
        return
    if verb in _READING or not (words or action is not None or any(details.values())):
        ctx.exit(_list(path, kind, limit, output_format))
    if rest and not kind:
        kind = rest.pop(0)
    if kind is None or (rest and action):
        raise click.UsageError("An entry has one type and one action.")
    action = action or " ".join(rest)
    entry = format_entry(kind, action, clock.now(), **details)
    if path and not validate_only:
        # A named file may be anywhere, but may not be a link that leads out of its folder.
        with research_lock():
            append_entries(inside(os.path.dirname(path) or ".", os.path.basename(path)), entry)
    elif not validate_only:
        _write(entry)
    given = {"type": action_type(kind), "action": action, "entry": entry.rstrip()}
    fields = {"status": "PASS", **given, "written": not validate_only}
    show_result(output_format, fields, entry.rstrip())


def _waiting(project: Project) -> dict[str, str]:
    repo = work_tree_at()[0].repo
    if repo is None:
        return {}
    return waiting_steps(repo, project.folder)


def _write(*entries: str) -> int:
    """Add the waiting steps and then `entries` to the project's spine. Return how many steps."""
    with research_lock():
        project = current_project()
        steps = _waiting(project)
        if steps or entries:
            append_entries(project.disk_path(SPINE), *steps.values(), *entries)
        if steps:
            mark_synced(repository(), steps)
        if attributes := merge_by_union(project):
            warn(f"Commit {attributes} too: it lets two branches' entries merge.")
    return len(steps)


def _sync(output_format: str) -> None:
    added, path = _write(), current_project().path(SPINE)
    text = "No step is waiting."
    if added:
        text = f"Put {counted(added, 'step')} into {path}."
    show_result(output_format, {"path": path, "added": added}, text)


def _list(path: str | None, kind: str | None, limit: int, output_format: str) -> int:
    """Waiting steps come last, without a line. Return the exit status."""
    if path:
        spine, waiting = read_spine(read_text(path), path), []
    else:
        project = current_project()
        spine = Notebook(project).spine
        steps = read_spine("\n".join(_waiting(project).values())).entries
        waiting = [replace(step, line=0) for step in steps]
    entries = [e for e in spine.entries + waiting if not kind or e.type == action_type(kind)]
    if output_format == "json":
        rows = [_fields(entry) for entry in entries[-limit:]]
        counts = {"total": len(entries), "waiting": len(waiting)}
        show_json({**counts, "entries": rows, "problems": problems_json(spine.problems)})
    else:
        show(spine_text(entries[-limit:]))
        for problem in spine.problems:
            warn(str(problem))
        if waiting:
            sync = f"{own_command()} research spine sync"
            warn(f"Not in {SPINE} yet: {counted(len(waiting), 'step')}. Run: {sync}")
    return int(bool(spine.problems))


def _fields(entry: SpineEntry) -> dict[str, object]:
    time = None
    if entry.time is not None:
        time = clock.iso(entry.time)
    return asdict(entry) | {"line": entry.line or None, "time": time}
