"""`compare`."""

import signal

import click

from vibe_hooks.cli.common import format_option, repository, show_result, subcommand, warn
from vibe_hooks.cli.rewind import spiral_to_change
from vibe_hooks.history.compare import UserCheck, compare
from vibe_hooks.history.work_tree import holding
from vibe_hooks.installation import own_command
from vibe_hooks.render.results import comparison_fields, comparison_text


@subcommand(
    "vibe-hooks compare -- pytest tests/test_cart.py",
    "vibe-hooks compare --timeout 60 -- sh -c 'make && make test'",
    context_settings={"allow_interspersed_args": False},
)
@click.argument("argv", metavar="-- COMMAND...", nargs=-1, required=True)
@click.option(
    "--timeout",
    type=click.FloatRange(0.01, 86400),
    metavar="SECONDS",
    help="Count a run that takes longer as a failure.",
)
@format_option()
@click.pass_context
def command(
    ctx: click.Context, argv: tuple[str, ...], timeout: float | None, output_format: str
) -> None:
    """Run your check on each attempt of the open spiral, and show which did best.

    It runs COMMAND on the state before the first attempt and on each attempt, always with your
    latest tests. Like `git bisect run` it works in your work tree, and it puts the files back
    afterwards, also after Ctrl-C or a kill.
    """
    repo = repository()
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    with holding(repo) as repaired:
        for line in repaired:
            warn(f"vibe-hooks: {line}")
        spiral = spiral_to_change(repo)
        comparison, solved = compare(repo, spiral, UserCheck(argv, ctx.obj, timeout), warn)
    text = comparison_text(spiral, comparison, own_command(), solved=solved)
    show_result(output_format, comparison_fields(comparison), text)
