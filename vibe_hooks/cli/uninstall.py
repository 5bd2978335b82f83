"""`uninstall`."""

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import format_option, is_interactive, repository, subcommand, warn
from vibe_hooks.cli.install import AGENTS, from_root, show_changes, staging_step
from vibe_hooks.git import hook_setup
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.sparse import refuse_hidden
from vibe_hooks.install import launcher, storage
from vibe_hooks.install.agents import setup as agents
from vibe_hooks.install.hook_checks import is_set_up
from vibe_hooks.install.native import config_hooks
from vibe_hooks.install.native import setup as native
from vibe_hooks.install.precommit import setup as precommit
from vibe_hooks.install.precommit.checks import read_config
from vibe_hooks.install.precommit.config import CONFIG
from vibe_hooks.install.receipts import Receipts, setup_lock
from vibe_hooks.installation import own_command
from vibe_hooks.store.kept_copies import Kept
from vibe_hooks.text import listed, printable


@subcommand(
    "vibe-hooks uninstall", "vibe-hooks uninstall --purge", "vibe-hooks uninstall --agent claude"
)
@click.option("--purge", is_flag=True, help="Also delete all that is stored for this repository.")
@click.option("--global", "everywhere", is_flag=True, help="Undo `install --global` only.")
@click.option("--agent", type=AGENTS, help="Remove only this agent's set-up.")
@click.option("--shared", is_flag=True, help="Also remove the hooks from a shared core.hooksPath.")
@click.option("--pre-commit", is_flag=True, help="Also take out entries that you wrote by hand.")
@click.option("--yes", "-y", is_flag=True, help="With --purge, delete even a file's only copy.")
@format_option()
def command(
    purge: bool,
    everywhere: bool,
    agent: str | None,
    shared: bool,
    pre_commit: bool,
    yes: bool,
    output_format: str,
) -> None:
    """Remove all that `install` added, and restore what was there.

    Sessions and learnings are kept unless --purge is given. Settings and research files always are.
    --purge asks before it deletes the only copy of a file that vibe-hooks has overwritten. Without
    your yes, such copies are moved to ~/.vibe-check, where `restore` still finds them.
    """
    if bool(agent) + everywhere + (purge or shared or pre_commit) > 1:
        raise click.UsageError("--agent and --global each remove one set-up only; give it alone.")
    steps = []
    if everywhere:
        changes = config_hooks.uninstall_globally()
    elif agent:
        repo = repository()
        with setup_lock(repo):
            changes = from_root(repo, agents.uninstall(repo, agent))
    else:
        repo = repository()
        spared = []
        if purge and not yes:
            spared = _copies_to_spare(repo)
        with setup_lock(repo):
            changes = _remove_all(repo, shared, pre_commit)
            if purge:
                changes += storage.purge(repo, spared)
            storage.forget_if_unused(repo)
        changes, steps = from_root(repo, changes), staging_step(repo) + _still_running(repo)
        if spared:
            steps.append(f"To list the copies that were kept: {own_command()} restore")
            steps.append(f"To delete them too: {own_command()} uninstall --purge --yes")
    show_changes(changes, steps, output_format, "Nothing to remove.")


def _copies_to_spare(repo: Repository) -> list[Kept]:
    """Those that exist nowhere else, unless the user agrees to lose them."""
    found = storage.only_copies(repo)
    if found and is_interactive():
        warn("These copies of your files are in no commit and not in the work tree:")
        for kept, paths in found:
            warn(f"  {kept.id}  {clock.minute(kept.time)}  {printable(listed(paths))}")
        if click.confirm("Delete them too?", err=True):
            return []
    return [kept for kept, _ in found]


def _remove_all(repo: Repository, shared: bool, pre_commit: bool) -> list[str]:
    refuse_hidden(repo, filter(None, map(repo.relative, Receipts(repo).files())))
    with native.making_way_for_lfs(repo):
        changes = native.uninstall(repo, shared=shared)
        changes += precommit.uninstall(repo, whoever_added=pre_commit)
    changes += agents.uninstall(repo, None)
    launcher.uninstall(repo)
    return changes


def _still_running(repo: Repository) -> list[str]:
    """What `install` did not add here stays, so say how to remove it."""
    left = []
    if native.has_shared_hooks(repo):
        left.append(("The shared hooks still run.", "uninstall --shared"))
    if any(map(config_hooks.is_ours, hook_setup.configured_hooks(repo))):
        left.append(("The hooks for every repository still run.", "uninstall --global"))
    if read_config(repo)[0].our_hooks():
        left.append((f"{CONFIG} still lists the hooks.", "uninstall --pre-commit"))
    if not left and is_set_up(repo):
        left.append(("A hook of your own still calls vibe-hooks.", "doctor"))
    for name, file in agents.installed(repo).items():
        left.append((f"{file} still has the hooks.", f"uninstall --agent {name}"))
    return [f"{what} Run: {own_command()} {arguments}" for what, arguments in left]
