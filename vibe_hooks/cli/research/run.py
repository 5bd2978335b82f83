"""`research run`."""

import math
import os
import sys

import click

from vibe_hooks.cli.common import format_option, show_result, subcommand, warn
from vibe_hooks.render.runs import run_text
from vibe_hooks.research.data.sync import numbers_in
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import current_project, work_tree_at
from vibe_hooks.research.runs.bundle import LOG, RunRequest, record_run
from vibe_hooks.research.runs.process import Terminal, interruptible
from vibe_hooks.research.runs.provenance import from_top
from vibe_hooks.text import shell_word


@subcommand(
    "vibe-hooks research run -- python analyse.py",
    "vibe-hooks research run --input data/raw --baseline 0.5 -- python train.py --seed 1",
    context_settings={"allow_interspersed_args": False},
)
@click.argument("argv", metavar="-- COMMAND", nargs=-1, required=True)
@click.option(
    "--input",
    "inputs",
    metavar="PATH",
    multiple=True,
    help="A file or folder that the command reads, if the run does not find that out.",
)
@click.option(
    "--output",
    "outputs",
    metavar="PATH",
    multiple=True,
    help="A file or folder that the command writes, if the run does not find that out.",
)
@click.option("--seed", type=click.IntRange(0), help="Record this seed, and pass it as VIBE_SEED.")
@click.option(
    "--deterministic", is_flag=True, help="It draws no random numbers: no seed is needed."
)
@click.option("--baseline", type=float, help="The score that a model has to beat.")
@format_option()
@click.pass_context
def command(
    ctx: click.Context,
    argv: tuple[str, ...],
    inputs: tuple[str, ...],
    outputs: tuple[str, ...],
    seed: int | None,
    deterministic: bool,
    baseline: float | None,
    output_format: str,
) -> None:
    """Run a command, and record it in the next folder of 06-runs/.

    The record holds the command, the commit, the seeds, the versions of the
    software, the hashes of the files that it read and wrote, its log and its
    metrics (the JSON that it writes or prints). Secrets are left out, and files
    that git ignores are not copied. Exits with 1 if the command fails.
    """
    if baseline is not None and not math.isfinite(baseline):
        raise click.BadParameter("It must be finite.", param_hint="--baseline")
    project, (tree, folder) = current_project(), work_tree_at()
    runs = Notebook(project).home + "06-runs"
    request = RunRequest(
        argv=argv,
        folder=folder,
        inputs=[from_top(tree.root, path) for path in inputs],
        outputs=[from_top(tree.root, path) for path in outputs],
        seed=seed,
        deterministic=deterministic,
        baseline=baseline,
    )
    with interruptible():
        run = record_run(project, tree, runs, request, user_terminal(ctx, output_format))
    path = project.path(run.name)
    fields = {"path": path, **run.manifest, "metrics": dict(numbers_in(run.metrics))}
    show_result(output_format, fields, run_text(path, run))
    if tree.ignored([f"{path}/{LOG}"]):
        warn(f"Git ignores its log, which the gates need. Run: git add -f {shell_word(path)}/{LOG}")
    if run.manifest["exit_code"]:
        ctx.exit(1)


def user_terminal(ctx: click.Context, output_format: str) -> Terminal:
    """For a user's own command, whose output must stay out of our JSON."""
    stdout = sys.stdout
    if output_format == "json":
        stdout = sys.stderr
    return Terminal(ctx.obj or os.environ, stdout.buffer, sys.stderr.buffer)
