"""`demo`."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Callable

import click

from vibe_hooks.cli.common import format_option, show, show_json, subcommand
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import decode
from vibe_hooks.install import demo
from vibe_hooks.installation import own_command
from vibe_hooks.text import counted, shell_word


@subcommand("vibe-hooks demo", "vibe-hooks demo --keep")
@click.option("--keep", is_flag=True, help="Keep the scratch repository, to try commands in it.")
@format_option()
def command(keep: bool, output_format: str) -> None:
    """See a warning, the way out of the spiral, and a report, in a scratch repository.

    The hooks and commands are the real ones. Your own repositories and git config are neither read
    nor changed.
    """

    def tell(text: str) -> None:
        if output_format == "text":
            show(text)

    with contextlib.ExitStack() as cleanup:
        if keep:
            folder = tempfile.mkdtemp(prefix="vibe-hooks-demo-")
        else:
            folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="vibe-hooks-demo-"))
        scratch = demo.Scratch(folder)
        warning = _get_stuck(scratch, tell)
        way_out = _get_out(scratch, tell)
        report = scratch.command("report")
    tell(f"\n$ vibe-hooks report\n{report}\n")
    path = None
    if keep:
        path = str(scratch.root)
        tell(f"The repository is kept: cd {shell_word(path)}")
    tell(f"What it would have told you in your own repository: {own_command()} replay")
    tell(f"To add the hooks there: {own_command()} install")
    if output_format == "json":
        show_json({"warning": warning, "way_out": way_out, "report": report, "path": path})


def _get_stuck(scratch: demo.Scratch, tell: Callable[[str], None]) -> str:
    """Return the warning."""
    steady = list(demo.earlier_days())
    tell("A scratch repository, with the hooks installed and two weeks of invented work.")
    tell(f"First come {counted(len(steady), 'commit')} on earlier days.")
    said = "".join(map(scratch.commit, steady))
    tell(said or "The hooks say nothing on them. Then, today:")
    for step in demo.attempts():
        tell(f'\n$ git commit -m "{step.subject}"   # {step.minutes_ago} min ago')
        if said := scratch.commit(step):
            tell(said)
    if "spiral" not in said:
        raise VibeError(f"the demo's hooks gave no warning. Can programs run in {scratch.root}?")
    return said


def _get_out(scratch: demo.Scratch, tell: Callable[[str], None]) -> str:
    """Return all that was shown."""
    check = [os.path.basename(sys.executable), *demo.CHECK]
    shown = []
    for args in (["compare", "--", *check], ["rewind", "--to", "best", "--yes"]):
        shown.append(f"\n$ vibe-hooks {' '.join(args)}\n{scratch.command(*args)}")
        tell(shown[-1])
    fix = demo.real_fix()
    lines = ["", "One failure is left, and its name points to the cause. With that fixed:", ""]
    lines.append(f'$ git commit -m "{fix.subject}"')
    if said := scratch.commit(fix):
        lines.append(said)
    verdict = decode(scratch.python(*demo.CHECK).stderr).strip().splitlines()[-1]
    shown.append("\n".join([*lines, f"$ {' '.join(check)}", verdict]))
    tell(shown[-1])
    return "\n".join(shown).strip()
