"""`mute`."""

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import format_option, repository, show_result, subcommand
from vibe_hooks.cli.timeline import TOUCHES
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.agent_spirals import recorded_spirals
from vibe_hooks.history.mutes import Mutes
from vibe_hooks.history.open_spiral import open_spiral
from vibe_hooks.history.timeline import read_timeline
from vibe_hooks.render.history import spiral_fields
from vibe_hooks.settings import load_settings
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.store.journal import Journal
from vibe_hooks.text import printable


@subcommand("vibe-hooks mute", "vibe-hooks mute src/app.py --wrong")
@click.argument("path", type=click.Path(), required=False)
@click.option("--wrong", is_flag=True, help="It was no spiral: close it, and count a false alarm.")
@format_option()
def command(path: str | None, wrong: bool, output_format: str) -> None:
    """Stop the warnings about the open spiral, or about the latest one in the file PATH.

    That may be a spiral of commits or an agent's. A new spiral in the same file warns again.
    """
    repo = repository()
    if path is None:
        spiral = open_spiral(repo, load_settings(repo.root).spiral, clock.now())
        if spiral is None:
            raise VibeError("no spiral is open. To mute an earlier one, name its file.")
        name = spiral.path
    else:
        name, spiral = _latest_in(repo, path)
    Mutes(Journal.of(repo), recent=True).add(spiral, wrong=wrong)
    text = f"Muted the spiral in {printable(name) or 'this work tree'}"
    if wrong:
        text += " and counted its warning as a miss"
    show_result(output_format, {"muted": spiral_fields(spiral), "wrong": wrong}, f"{text}.")


def _latest_in(repo: Repository, path: str) -> tuple[str, Spiral]:
    """The path is from the current folder or, as in a warning, from the top."""
    rule, of_agents = load_settings(repo.root).spiral, recorded_spirals(repo, 0)
    for name in dict.fromkeys([repo.relative(path), repo.relative(path, repo.root)]):
        if name is None:
            continue
        spirals = [spiral for spiral in of_agents if name in spiral.paths]
        spirals += read_timeline(repo, rule, name, TOUCHES, clock.now()).spirals
        if spirals:
            return name, max(reversed(spirals), key=lambda spiral: spiral.last_attempt.time)
    raise VibeError(
        f"{path} has no spiral to mute. Check the path. To keep a file from ever warning, "
        "add it to the setting spiral.exclude."
    )
