"""`research run`."""

import math
import posixpath

import click

from vibe_hooks.cli.common import format_option, show_result, subcommand, warn
from vibe_hooks.cli.research.common import question_folder, run_terminal
from vibe_hooks.render.runs import run_text
from vibe_hooks.research.data.sync import numbers_in
from vibe_hooks.research.project import current_project, work_tree_at
from vibe_hooks.research.runs.bundle import LOG, RunRequest, record_run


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
    help="A file or folder that it reads, and that neither it nor its scripts name.",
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
    seed: int | None,
    deterministic: bool,
    baseline: float | None,
    output_format: str,
) -> None:
    """Run a command, and record it in the next folder of 06-runs/.

    The bundle holds the command, the commit, the seeds, the hashes of what it
    read and wrote, its log and its metrics: the JSON that it writes or prints.
    Exits with 1 if the command fails.
    """
    if baseline is not None and not math.isfinite(baseline):
        raise click.BadParameter("It must be finite.", param_hint="--baseline")
    project, (tree, folder) = current_project(), work_tree_at()
    runs = posixpath.join(question_folder(project), "06-runs")
    request = RunRequest(argv, folder, inputs, seed, deterministic, baseline)
    run = record_run(project, tree, runs, request, run_terminal(ctx, output_format))
    path = project.path(run.name)
    fields = {"path": path, **run.manifest, "metrics": dict(numbers_in(run.metrics))}
    show_result(output_format, fields, run_text(path, run))
    if tree.ignored([f"{path}/{LOG}"]):
        warn(f"Git ignores its log, which the gates need. Run: git add -f {path}")
    ctx.exit(1 if run.manifest["exit_code"] else 0)
