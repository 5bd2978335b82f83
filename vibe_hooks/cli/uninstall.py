"""`uninstall`."""

import click

from vibe_hooks.cli.common import examples, format_option, repository
from vibe_hooks.cli.install import AGENTS, show_changes, staging_step
from vibe_hooks.git.repository import Repository
from vibe_hooks.install import launcher, native, precommit, storage
from vibe_hooks.install.agents import setup as agents
from vibe_hooks.install.hook_checks import is_set_up
from vibe_hooks.install.precommit_checks import read_config
from vibe_hooks.install.precommit_config import CONFIG
from vibe_hooks.install.scripts import is_ours
from vibe_hooks.installation import own_command


@click.command(
    "uninstall",
    epilog=examples(
        "vibe-hooks uninstall",
        "vibe-hooks uninstall --purge",
        "vibe-hooks uninstall --agent claude",
    ),
)
@click.option("--purge", is_flag=True, help="Also delete all that is stored for this repository.")
@click.option("--agent", type=AGENTS, help="Remove only this agent's set-up.")
@click.option("--shared", is_flag=True, help="Also remove the hooks from a shared core.hooksPath.")
@click.option("--pre-commit", is_flag=True, help="Also take out entries that you wrote by hand.")
@format_option()
def command(
    purge: bool, agent: str | None, shared: bool, pre_commit: bool, output_format: str
) -> None:
    """Remove all that `install` added, and restore what was there.

    Sessions and learnings are kept unless --purge is given. Settings and research files always are.
    """
    if agent and (purge or shared or pre_commit):
        raise click.UsageError("--agent removes one set-up only; give it alone.")
    repo = repository()
    changes: list[str] = []
    if not agent:
        changes += native.uninstall(repo, shared=shared)
        changes += precommit.uninstall(repo, whoever_added=pre_commit)
    changes += agents.uninstall(repo, agent)
    if not agent:
        launcher.uninstall(repo)
    if purge:
        changes += storage.purge(repo)
    steps = [] if agent else staging_step(repo) + _still_running(repo)
    show_changes(repo, changes, steps, output_format, "Nothing to remove.")


def _still_running(repo: Repository) -> list[str]:
    """What `install` did not add here stays, so say how to remove it."""
    left = []
    if is_ours(native.slot(native.users_folder(repo), "post-commit")):
        left.append(("The shared hooks still run.", "uninstall --shared"))
    elif read_config(repo)[0].our_hooks():
        left.append((f"{CONFIG} still lists the hooks.", "uninstall --pre-commit"))
    elif is_set_up(repo):
        left.append(("A hook of your own still calls vibe-hooks.", "doctor"))
    for name, file in agents.installed(repo).items():
        left.append((f"{file} still has the hooks.", f"uninstall --agent {name}"))
    return [f"{what} Run: {own_command()} {arguments}" for what, arguments in left]
