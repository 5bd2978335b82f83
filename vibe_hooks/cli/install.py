"""`install`."""

import os

import click

from vibe_hooks.cli.common import examples, format_option, repository, show, show_json
from vibe_hooks.git.repository import Repository
from vibe_hooks.install import launcher, native, precommit
from vibe_hooks.install.agents import setup as agents
from vibe_hooks.install.hook_checks import is_set_up
from vibe_hooks.install.origin import Origin
from vibe_hooks.install.precommit_config import CONFIG
from vibe_hooks.installation import own_command

AGENTS = click.Choice(agents.NAMES, case_sensitive=False)


@click.command(
    "install",
    epilog=examples(
        "vibe-hooks install",
        "vibe-hooks install --pre-commit",
        "vibe-hooks install --agent claude",
    ),
)
@click.option("--pre-commit", is_flag=True, help="Run the hooks through pre-commit or prek.")
@click.option("--repo", "url", metavar="URL", help="Where pre-commit fetches vibe-hooks from.")
@click.option("--rev", metavar="REV", help="The tag or commit to fetch from --repo.")
@click.option("--agent", type=AGENTS, help="Set up a coding agent; other writes to AGENTS.md.")
@click.option("--shared", is_flag=True, help="Write into a core.hooksPath that others use too.")
@format_option()
def command(
    pre_commit: bool,
    url: str | None,
    rev: str | None,
    agent: str | None,
    shared: bool,
    output_format: str,
) -> None:
    """Add the hooks to this repository.

    Hooks that are already there keep running. A second run changes nothing, and `uninstall`
    restores what was there.
    """
    if bool(url) != bool(rev) or (url and not pre_commit):
        raise click.UsageError("--repo and --rev go together, and with --pre-commit.")
    if shared and (pre_commit or agent):
        raise click.UsageError("--shared is for native hooks; give it alone.")
    if url and os.path.isdir(url):
        url = os.path.abspath(url)
    repo = repository()
    if repo.bare:
        raise click.UsageError("a bare repository has no commits of its own. Use a work tree.")
    changes: list[str] = []
    if pre_commit:
        changes += precommit.install(repo, Origin(url, rev) if url and rev else None)
    elif not agent:
        changes += native.install(repo, shared=shared) + launcher.refresh(repo)
    if agent:
        changes += agents.install(repo, agent)
    steps = staging_step(repo) if pre_commit else []
    if agent:
        steps += agents.next_steps(repo, agent)
    if pre_commit and not precommit.is_active(repo):
        steps.append("pre-commit was not found, so it runs no hook yet. Install it, and retry.")
    elif agent and not is_set_up(repo):
        steps.append(f"Add the git hooks too: {own_command()} install")
    show_changes(repo, changes, steps, output_format, "Already installed; nothing changed.")


def staging_step(repo: Repository) -> list[str]:
    if precommit.installed_stages(repo) and precommit.is_config_unstaged(repo):
        return [f"pre-commit refuses commits until you run: git add :/{CONFIG}"]
    return []


def show_changes(
    repo: Repository, changes: list[str], steps: list[str], output_format: str, if_none: str
) -> None:
    changes = [line.replace(os.path.join(repo.root, ""), "") for line in changes]
    if output_format == "json":
        show_json({"changes": changes, "next_steps": steps})
    else:
        show("\n".join([*(changes or [if_none]), *steps]))
