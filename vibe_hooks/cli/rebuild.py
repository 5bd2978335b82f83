"""`rebuild`."""

from vibe_hooks import clock
from vibe_hooks.cli.common import format_option, repository, show_result, subcommand
from vibe_hooks.history.rebuild import rebuild
from vibe_hooks.settings import load_settings
from vibe_hooks.text import counted


@subcommand("vibe-hooks rebuild")
@format_option()
def command(output_format: str) -> None:
    """Derive the cache again from history and the journal. Nothing is lost."""
    repo = repository()
    commits = rebuild(repo, load_settings(repo.root).spiral, clock.now())
    text = f"Rebuilt the cache from {counted(commits, 'recent commit')}."
    show_result(output_format, {"commits": commits}, text)
