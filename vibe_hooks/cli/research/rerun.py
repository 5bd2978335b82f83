"""`research rerun`."""

import posixpath
import re
import shlex

import click

from vibe_hooks.cli.common import format_option, show_result, subcommand, warn
from vibe_hooks.cli.research.common import question_folder, run_terminal
from vibe_hooks.disk import real_path
from vibe_hooks.errors import VibeError
from vibe_hooks.render.runs import repetition_text
from vibe_hooks.research.project import Project, current_project, work_tree_at
from vibe_hooks.research.runs.repeat import read_recipe, repeat
from vibe_hooks.text import listed, printable


@subcommand("vibe-hooks research rerun", "vibe-hooks research rerun run-002")
@click.argument("run", required=False)
@format_option()
@click.pass_context
def command(ctx: click.Context, run: str | None, output_format: str) -> None:
    """Repeat a run, by default the last, and say whether it reproduces.

    It runs the command in the run's manifest, so read that first in a clone
    that you do not trust. The recorded files are put back afterwards. Exits
    with 1 if a result differs.
    """
    project, root = current_project(), work_tree_at()[0].root
    home = project.path(_chosen(project, run))
    recipe = read_recipe(root, home)
    warn(printable(f"Running {shlex.join(recipe.argv)}"))
    repetition = repeat(root, recipe, run_terminal(ctx, output_format))
    fields = {"path": home, "reproduces": not repetition.differences, **repetition._asdict()}
    show_result(output_format, fields, repetition_text(posixpath.basename(home), repetition))
    ctx.exit(1 if repetition.differences else 0)


def _chosen(project: Project, wanted: str | None) -> str:
    """By its name, number or path. The current question's runs come last, and so count first."""
    current = question_folder(project) + "/"
    runs = [posixpath.dirname(name) for name in project.glob("*runs/*/manifest.json")]
    runs.sort(key=lambda run: (run.startswith(current), len(run), run))
    if not runs:
        raise VibeError("there is no run yet. Record one: vibe-hooks research run -- COMMAND")
    for run in reversed(runs):
        number = re.sub(r"\D", "", posixpath.basename(run)).lstrip("0")
        if wanted is None or wanted.lstrip("0") == number or f"/{run}".endswith(f"/{wanted}"):
            return run
        if real_path(wanted) == project.disk_path(run):
            return run
    names = listed([posixpath.basename(run) for run in reversed(runs)])
    raise VibeError(f"there is no run {wanted}. Choose from {names}.")
