"""`install`."""

import os

import click

from vibe_hooks.cli.common import format_option, repository, show_result, subcommand
from vibe_hooks.git import hook_setup
from vibe_hooks.git.repository import Repository
from vibe_hooks.install import launcher
from vibe_hooks.install.agents import checks as agent_checks
from vibe_hooks.install.agents import setup as agents
from vibe_hooks.install.diagnosis import Diagnosis, install_command
from vibe_hooks.install.hook_checks import check_global_hooks, check_hooks, is_set_up
from vibe_hooks.install.native import config_hooks
from vibe_hooks.install.native import setup as native
from vibe_hooks.install.precommit import setup as precommit
from vibe_hooks.install.precommit.config import CONFIG
from vibe_hooks.install.precommit.origin import Origin
from vibe_hooks.install.receipts import setup_lock
from vibe_hooks.installation import HOOK_IDS
from vibe_hooks.store import registry

AGENTS = click.Choice(agents.NAMES, case_sensitive=False)


@subcommand(
    "vibe-hooks install",
    "vibe-hooks install --global",
    "vibe-hooks install --pre-commit",
    "vibe-hooks install --agent claude",
)
@click.option("--global", "everywhere", is_flag=True, help="For every repository (git 2.54+).")
@click.option("--pre-commit", is_flag=True, help="Also add them to pre-commit's or prek's config.")
@click.option("--repo", "url", metavar="URL", help="Where pre-commit fetches vibe-hooks from.")
@click.option("--rev", metavar="REV", help="The tag or commit to fetch from --repo.")
@click.option("--agent", type=AGENTS, help="Set up a coding agent; other writes to AGENTS.md.")
@click.option("--shared", is_flag=True, help="Write into a core.hooksPath that others use too.")
@click.option("--mend", is_flag=True, hidden=True)  # for the runner
@format_option()
@click.pass_context
def command(
    ctx: click.Context,
    everywhere: bool,
    pre_commit: bool,
    url: str | None,
    rev: str | None,
    agent: str | None,
    shared: bool,
    mend: bool,
    output_format: str,
) -> None:
    """Add the hooks to this repository.

    Hooks that are already there keep running. A second run changes nothing, and `uninstall`
    restores what was there. Exits 1 if git would not run a hook all the same.
    """
    if bool(url) != bool(rev) or (url and not pre_commit):
        raise click.UsageError("--repo and --rev go together, and with --pre-commit.")
    if shared + everywhere + bool(pre_commit or agent) > 1:
        raise click.UsageError("--global and --shared each go with no other way of installing.")
    if url and os.path.isdir(url):
        url = os.path.abspath(url)
    if everywhere:
        changes, steps = config_hooks.install_globally(), []
        failures = _failures(check_global_hooks())
    else:
        repo = repository()
        if repo.bare:
            raise click.UsageError("a bare repository has no commits of its own. Use a work tree.")
        with_git_hooks, changes = pre_commit or not agent, []
        with setup_lock(repo):
            if mend:
                native.mend(repo)
                return
            if pre_commit:
                changes += precommit.install(repo, Origin(url, rev) if url and rev else None)
            if with_git_hooks:
                changes += native.install(repo, shared=shared) + launcher.refresh(repo)
            if agent:
                changes += agents.install(repo, agent)
            failures = from_root(repo, _failures(check_hooks(repo))) if with_git_hooks else []
        registry.remember(repo)
        changes, steps = from_root(repo, changes), _next_steps(repo, pre_commit, agent)
    if_none = "Nothing changed." if failures else "Already installed; nothing changed."
    show_changes(changes, failures + steps, output_format, if_none)
    ctx.exit(1 if failures else 0)


def _failures(checks: list[Diagnosis]) -> list[str]:
    errors = [check for check in checks if check.status == "error" and check.id in HOOK_IDS]
    return [f"Not working yet: {check.message} Fix: {check.fix}" for check in errors]


def _next_steps(repo: Repository, pre_commit: bool, agent: str | None) -> list[str]:
    steps = staging_step(repo) if pre_commit else []
    if pre_commit and not precommit.is_active(repo):
        steps.append("pre-commit was not found, so git runs our hooks without it for now.")
    if agent:
        steps += agent_checks.next_steps(repo, agent)
    if agent and not is_set_up(repo):
        steps.append(f"Add the git hooks too: {install_command()}")
    return steps


def staging_step(repo: Repository) -> list[str]:
    if precommit.installed_stages(repo) and hook_setup.has_unstaged_changes(repo, CONFIG):
        return [f"pre-commit refuses commits until you run: git add :/{CONFIG}"]
    return []


def from_root(repo: Repository, lines: list[str]) -> list[str]:
    return [line.replace(os.path.join(repo.root, ""), "") for line in lines]


def show_changes(changes: list[str], steps: list[str], output_format: str, if_none: str) -> None:
    text = "\n".join([*(changes or [if_none]), *steps])
    show_result(output_format, {"changes": changes, "next_steps": steps}, text)
