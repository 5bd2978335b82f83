"""`install`."""

import click

from vibe_hooks.cli.common import examples, repository, show
from vibe_hooks.install import native


@click.command("install", epilog=examples("vibe-hooks install"))
@click.option("--shared", is_flag=True, help="Write into a shared core.hooksPath.")
def command(shared: bool) -> None:
    """Add the hooks to this repository. Hooks that are already there keep running."""
    show("\n".join(native.install(repository(), shared=shared)) or "Already installed.")
