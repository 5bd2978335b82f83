"""`demo`."""

import contextlib
import tempfile

import click

from vibe_hooks.cli.common import format_option, show, show_json, subcommand
from vibe_hooks.errors import VibeError
from vibe_hooks.install.demo import Scratch, earlier_days, today
from vibe_hooks.installation import own_command
from vibe_hooks.text import counted, shell_word


@subcommand("vibe-hooks demo", "vibe-hooks demo --keep")
@click.option("--keep", is_flag=True, help="Keep the scratch repository, to try commands in it.")
@format_option()
def command(keep: bool, output_format: str) -> None:
    """See a warning and a report, from real hooks in a scratch repository.

    Your own repositories and git config are neither read nor changed.
    """
    narrate = show if output_format == "text" else lambda _text: None
    with contextlib.ExitStack() as cleanup:
        if keep:
            folder = tempfile.mkdtemp(prefix="vibe-hooks-demo-")
        else:
            folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="vibe-hooks-demo-"))
        scratch, steady = Scratch(folder), list(earlier_days())
        narrate("A scratch repository, with the hooks installed and two weeks of invented work.")
        narrate(f"First come {counted(len(steady), 'commit')} on earlier days.")
        said = "".join(map(scratch.commit, steady)).rstrip()
        narrate(said or "The hooks say nothing on them. Then, today:")
        for step in today():
            when = f"{step.minutes_ago} min ago" if step.minutes_ago else "now"
            narrate(f'\n$ git commit -m "{step.subject}"   # {when}')
            if said := scratch.commit(step).rstrip():
                narrate(said)
        if "spiral" not in said:
            raise VibeError(f"the demo's hooks gave no warning. Can programs run in {folder}?")
        report = scratch.report().rstrip()
    narrate(f"\n$ vibe-hooks report\n{report}\n")
    if keep:
        narrate(f"The repository is kept: cd {shell_word(str(scratch.root))}")
    narrate(f"What it would have told you in your own repository: {own_command()} replay")
    narrate(f"To add the hooks there: {own_command()} install")
    if output_format == "json":
        show_json({"warning": said, "report": report, "path": str(scratch.root) if keep else None})
