"""`completion`."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from vibe_hooks.cli.common import subcommand

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@subcommand(
    'eval "$(vibe-hooks completion bash)"   # in ~/.bashrc',
    'eval "$(vibe-hooks completion zsh)"    # in ~/.zshrc, after compinit',
    "vibe-hooks completion fish | source    # in ~/.config/fish/config.fish",
)
@click.argument("shell", type=click.Choice(list(_SHELLS), case_sensitive=False))
@click.pass_context
def command(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands and options in a shell."""
    completer = _SHELLS[shell](ctx.find_root().command, {}, "vibe-hooks", "_VIBE_HOOKS_COMPLETE")
    click.echo(completer.source())
