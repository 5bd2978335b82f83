"""`research rerun`."""

import posixpath
import re
import shlex
from dataclasses import asdict

import click

from vibe_hooks.cli.common import format_option, show_result, subcommand, warn
from vibe_hooks.cli.research.run import user_terminal
from vibe_hooks.disk import real_path
from vibe_hooks.errors import VibeError
from vibe_hooks.inputs.secrets import REDACTED, redact_arguments
from vibe_hooks.installation import own_command
from vibe_hooks.render.runs import repetition_text
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import Project, current_project, work_tree_at
from vibe_hooks.research.runs.process import interruptible
from vibe_hooks.research.runs.recipe import read_recipe
from vibe_hooks.research.runs.repeat import repeat, unfinished_repeats
from vibe_hooks.text import listed, printable


@subcommand("vibe-hooks research rerun", "vibe-hooks research rerun run-002")
@click.argument("run", required=False)
@click.argument("argv", metavar="[-- COMMAND]", nargs=-1)
@format_option()
@click.pass_context
def command(ctx: click.Context, run: str | None, argv: tuple[str, ...], output_format: str) -> None:
    """Repeat a run, by default the last, and say whether it reproduces.

    This runs the command in the run's manifest, so read that first in a clone
    that you do not trust. If a secret was left out of the manifest, give the
    whole COMMAND. Your files are put back afterwards. Exits with 1 if a result
    differs.
    """
    project, tree = current_project(), work_tree_at()[0]
    home = project.path(_chosen(project, run))
    name = posixpath.basename(home)
    recipe = read_recipe(tree, home)
    if argv:
        recipe = recipe._replace(argv=list(argv))
    shown = printable(shlex.join(redact_arguments(recipe.argv)))
    if any(REDACTED in word for word in recipe.argv):
        again = f"{own_command()} research rerun {name} -- {shown}"
        raise VibeError(f"a secret was left out of the command of {name}. Fill it in: {again}")
    for kept in unfinished_repeats(tree):
        restore = f"{own_command()} restore {kept.id}"
        warn(f"An earlier repeat was killed before it put your files back. Run: {restore}")
    warn(f"Running {shown}")
    with interruptible():
        repetition = repeat(tree, recipe, user_terminal(ctx, output_format))
    fields = {"path": home, "reproduces": not repetition.differences, **asdict(repetition)}
    show_result(output_format, fields, repetition_text(name, repetition))
    if repetition.differences:
        ctx.exit(1)


def _chosen(project: Project, wanted: str | None) -> str:
    """By its name, path or number. The current question's runs count first."""
    current = Notebook(project).home
    runs = [posixpath.dirname(name) for name in project.glob("*runs/*/manifest.json")]
    if not runs:
        raise VibeError("there is no run yet. Record one: vibe-hooks research run -- COMMAND")
    runs.sort(key=lambda run: (run.startswith(current), _number(run), run), reverse=True)
    if wanted is None:
        return runs[0]
    for run in runs:
        if f"/{run}".endswith(f"/{wanted}") or real_path(wanted) == project.disk_path(run):
            return run
    if re.fullmatch(r"(?:run-)?\d+", wanted):
        numbered = [run for run in runs if _number(run) == _number(wanted)]
        runs = [run for run in numbered if run.startswith(current)] or numbered or runs
        if numbered and len(runs) == 1:
            return runs[0]
    names = listed([posixpath.basename(run) for run in runs])
    raise VibeError(f"{printable(wanted)} names no single run. Choose from {names}.")


def _number(run: str) -> int:
    digits = re.search(r"\d{1,9}", posixpath.basename(run))
    if digits:
        return int(digits[0])
    return 0
