"""`rebuild`."""

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import examples, format_option, repository, show, show_json
from vibe_hooks.history.rebuild import rebuild
from vibe_hooks.settings import load_settings
from vibe_hooks.text import counted


@click.command("rebuild", epilog=examples("vibe-hooks rebuild"))
@format_option()
def command(output_format: str) -> None:
    """Derive the cache again from history and the journal. Nothing is lost."""
    repo = repository()
    commits = rebuild(repo, load_settings(repo.root).spiral, clock.now())
    if output_format == "json":
        show_json({"commits": commits})
    else:
        show(f"Rebuilt the cache from {counted(commits, 'recent commit')}.")
