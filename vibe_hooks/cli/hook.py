"""`hook --help`. The hooks themselves start from `__main__`, without click."""

import click

from vibe_hooks.cli.common import subcommand
from vibe_hooks.hooks.dispatch import names, run


@subcommand("vibe-hooks hook post-commit")
@click.argument("name", type=click.Choice(names()))
@click.argument("args", nargs=-1)
def command(name: str, args: tuple[str, ...]) -> int:
    """Run a hook with the arguments that git gives it, or on an agent's event.

    Only pre-push can fail; the others always exit 0. VIBE_HOOKS=0 turns all of them off.
    """
    return run([name, *args])
