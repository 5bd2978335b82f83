"""`restore`."""

import os
from typing import Any

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import format_option, is_interactive, show_result, subcommand, warn
from vibe_hooks.errors import VibeError
from vibe_hooks.installation import own_command
from vibe_hooks.store.kept_copies import Kept
from vibe_hooks.store.kept_files import UNFINISHED, KeptFiles
from vibe_hooks.text import listed, printable


@subcommand(
    "vibe-hooks restore",
    "vibe-hooks restore rewind-3f9a1c",
    "vibe-hooks restore rewind-3f9a1c src/app.py",
)
@click.argument("name", metavar="[ID]", required=False)
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--delete", is_flag=True, help="Delete these copies instead.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@format_option()
def command(
    name: str | None, paths: tuple[str, ...], delete: bool, yes: bool, output_format: str
) -> None:
    """List the files that vibe-hooks has overwritten, or bring them back.

    Every command that replaces a file keeps a copy first. Give the ID of a set of copies to bring
    back all of its files, or only PATHS. It asks before it replaces a file that you have changed
    since, and keeps a copy of that too.
    """
    files = KeptFiles.around(".")
    if delete and (name is None or paths):
        raise click.UsageError("--delete takes the ID of one set of copies, and no paths.")
    if name is None:
        sets = files.all_sets()
        show_result(output_format, {"kept": list(map(_fields, sets))}, _listing(files, sets))
        return
    kept = next((each for each in files.all_sets() if each.id == name), None)
    if kept is None:
        raise VibeError(f"no copies are called {name}. To list them: {own_command()} restore")
    if delete:
        agree(f"Delete the copies of {printable(listed(kept.paths))}?", yes=yes)
        kept.delete()
        show_result(output_format, {"deleted": kept.id}, f"Deleted {kept.id}.")
        return
    chosen = _chosen(files, kept, paths)
    fields, text = bring_back(files, kept, chosen, files.moved_on(kept), yes=yes)
    show_result(output_format, fields, text)


def agree(question: str, *, yes: bool) -> None:
    """Return only if the user says yes, now or with `--yes`."""
    if yes:
        return
    if not is_interactive():
        raise VibeError("nothing was changed, as there is no terminal to ask on. Add --yes.")
    if not click.confirm(question, err=True):
        warn("Nothing was changed.")
        raise click.exceptions.Exit(0)


def bring_back(
    files: KeptFiles, kept: Kept, paths: list[str], moved: list[str], *, yes: bool
) -> tuple[dict[str, Any], str]:
    """Ask first if any of `paths` is among the `moved`. Return the result as fields and as text."""
    paths = [path for path in files.differing(kept) if path in paths]
    if moved := [path for path in moved if path in paths]:
        warn(f"You have changed {printable(listed(moved))} since {clock.minute(kept.time)}.")
        agree("Replace your version with the copy? Yours is kept too.", yes=yes)
    fields: dict[str, Any] = {"restored": paths, "kept": None}
    text = "The files are already as their copies are."
    if paths:
        fields["kept"] = files.bring_back(kept, paths).id
        text = (
            f"Brought back {printable(listed(paths))}.\n"
            f"What that replaced is kept: {own_command()} restore {fields['kept']}"
        )
    if kept.details.get(UNFINISHED) and not files.differing(kept):
        del kept.details[UNFINISHED]
        kept.save()
    return fields, text


def _chosen(files: KeptFiles, kept: Kept, typed: tuple[str, ...]) -> list[str]:
    chosen = []
    for path in typed:
        from_top = os.path.relpath(path, files.root).replace(os.sep, "/")
        if from_top in kept.paths:
            chosen.append(from_top)
        elif path in kept.paths:
            chosen.append(path)
        else:
            raise VibeError(f"{kept.id} holds no copy of {path}. It holds {listed(kept.paths)}.")
    return chosen or kept.paths


def _fields(kept: Kept) -> dict[str, Any]:
    return {
        "id": kept.id,
        "action": kept.action,
        "time": clock.iso(kept.time),
        "work_tree": kept.work_tree,
        "paths": kept.paths,
        "folder": os.path.normpath(kept.place("")),
        "unfinished": bool(kept.details.get(UNFINISHED)),
    }


def _listing(files: KeptFiles, sets: list[Kept]) -> str:
    if not sets:
        return "No copies are kept here."
    lines = ["Copies of your files, made before a command overwrote them:"]
    width = max(len(kept.id) for kept in sets)
    for kept in sets:
        line = f"  {kept.id:{width}}  {clock.minute(kept.time)}  {printable(listed(kept.paths, 3))}"
        if kept.work_tree not in (files.work_tree, files.root):
            line += f"  (from another work tree: {printable(kept.work_tree)})"
        if kept.details.get(UNFINISHED):
            line += "  (not put back yet)"
        lines.append(line)
    lines.append(f"To bring back the latest: {own_command()} restore {sets[-1].id}")
    lines.append(f"To read them: {printable(os.path.normpath(sets[-1].place('')))}")
    return "\n".join(lines)
