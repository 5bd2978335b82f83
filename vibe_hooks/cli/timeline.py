"""`timeline`."""

import os

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import format_option, repository, show_result, subcommand
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.timeline import Timeline, read_timeline
from vibe_hooks.render.history import timeline_fields, timeline_text
from vibe_hooks.settings import load_settings

TOUCHES = 50


def find_timeline(repo: Repository, path: str, limit: int) -> Timeline:
    """The path is from the current folder or, as in a warning, from the top."""
    rule = load_settings(repo.root).spiral
    for name in dict.fromkeys([repo.relative(path), repo.relative(path, repo.root)]):
        if name and not os.path.isdir(os.path.join(repo.root, name)):
            timeline = read_timeline(repo, rule, name, limit, clock.now())
            if timeline.touches:
                return timeline
    raise VibeError(f"no commit of this branch touches a file {path}. Check the path.")


@subcommand("vibe-hooks timeline src/app.py")
@click.argument("path", type=click.Path())
@click.option(
    "--limit",
    type=click.IntRange(1, 1_000_000),
    default=TOUCHES,
    show_default=True,
    metavar="N",
    help="Show the latest N touches.",
)
@format_option()
def command(path: str, limit: int, output_format: str) -> None:
    """List the commits to one file, oldest first, and say which were attempts at one problem."""
    timeline = find_timeline(repository(), path, limit)
    show_result(output_format, timeline_fields(timeline), timeline_text(timeline))
