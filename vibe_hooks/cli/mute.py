"""`mute`."""

import click

from vibe_hooks.cli.common import format_option, repository, show_result, subcommand
from vibe_hooks.cli.timeline import TOUCHES, find_timeline
from vibe_hooks.errors import VibeError
from vibe_hooks.history.mutes import Mutes
from vibe_hooks.render.history import spiral_fields
from vibe_hooks.store.journal import Journal
from vibe_hooks.text import printable


@subcommand("vibe-hooks mute src/app.py", "vibe-hooks mute src/app.py --wrong")
@click.argument("path", type=click.Path())
@click.option("--wrong", is_flag=True, help="It was no spiral: count the warning as a miss.")
@format_option()
def command(path: str, wrong: bool, output_format: str) -> None:
    """No more warnings on this file's latest spiral. A new one there warns again."""
    repo = repository()
    timeline = find_timeline(repo, path, TOUCHES)
    if not timeline.spirals:
        raise VibeError(
            f"{timeline.path} has no spiral to mute. To keep it from ever warning, "
            "add it to the setting spiral.exclude."
        )
    spiral = max(reversed(timeline.spirals), key=lambda spiral: spiral.last_attempt.time)
    Mutes(Journal.of(repo)).add(spiral, wrong=wrong)
    miss = " and counted its warning as a miss" if wrong else ""
    text = f"Muted the spiral in {printable(timeline.path)}{miss}."
    show_result(output_format, {"muted": spiral_fields(spiral), "wrong": wrong}, text)
