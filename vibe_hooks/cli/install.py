"""`install`."""

import os

import click

from vibe_hooks.adapters.catalog import setup_of
from vibe_hooks.cli.common import (
    format_option,
    is_interactive,
    repository,
    show_result,
    subcommand,
    warn,
)
from vibe_hooks.errors import VibeError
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
from vibe_hooks.install.receipts import Receipts, setup_lock
from vibe_hooks.installation import HOOK_IDS, own_command
from vibe_hooks.store import registry

AGENTS = click.Choice(agents.NAMES, case_sensitive=False)


@subcommand(
    "vibe-hooks install",
    "vibe-hooks install --agent claude",
    "vibe-hooks install --pre-commit",
    "vibe-hooks install --global",
)
@click.option(
    "--agent",
    type=AGENTS,
    help="Set up this coding agent. `other` adds a section to AGENTS.md, for one without hooks.",
)
@click.option(
    "--global", "everywhere", is_flag=True, help="Install for every repository. Needs git 2.54."
)
@click.option(
    "--pre-commit", is_flag=True, help="Also list the hooks in the config of pre-commit or prek."
)
@click.option("--repo", "url", metavar="URL", help="Where pre-commit fetches vibe-hooks from.")
@click.option("--rev", metavar="REV", help="The tag or commit to fetch from --repo.")
@click.option(
    "--shared", is_flag=True, help="Write into a core.hooksPath that other repositories use too."
)
@click.option("--mend", is_flag=True, hidden=True)  # for the runner
@format_option()
def command(
    everywhere: bool,
    pre_commit: bool,
    url: str | None,
    rev: str | None,
    agent: str | None,
    shared: bool,
    mend: bool,
    output_format: str,
) -> int:
    """Add the hooks to this repository.

    It also offers to set up the coding agents that the repository is used with. Hooks that are
    already there keep running, a second run changes nothing, and `uninstall` restores what was
    there before. It exits with status 1 if git would still not run one of the hooks.
    """
    origin = _origin(url, rev, pre_commit)
    if shared + everywhere + bool(pre_commit or agent) > 1:
        raise click.UsageError("--global and --shared cannot be combined with other options.")
    if everywhere:
        changes = config_hooks.install_globally()
        failures = _failures(check_global_hooks())
        return _finish(changes, failures, [], output_format)

    repo = repository()
    if repo.bare:
        raise click.UsageError("a bare repository has no commits of its own. Use a work tree.")
    changes, failures = [], []
    with setup_lock(repo):
        if mend:
            native.mend(repo)
            return 0
        Receipts(repo).save()  # drops the copies of files that older receipts hold
        if pre_commit:
            changes += precommit.install(repo, origin)
        if pre_commit or not agent:
            changes += native.install(repo, shared=shared) + launcher.refresh(repo)
            failures = _failures(check_hooks(repo))
        if agent:
            changes += agents.install(repo, agent)
    registry.remember(repo)
    steps = _next_steps(repo, pre_commit, agent)
    if not agent:
        more_changes, more_steps = _offer_agents(repo, may_ask=output_format == "text")
        changes += more_changes
        steps += more_steps
    steps.append(_first_look(repo))
    return _finish(from_root(repo, changes), from_root(repo, failures), steps, output_format)


def _origin(url: str | None, rev: str | None, pre_commit: bool) -> Origin | None:
    if not url and not rev:
        return None
    if not (url and rev and pre_commit):
        raise click.UsageError("--repo and --rev go together, and with --pre-commit.")
    if os.path.isdir(url):
        url = os.path.abspath(url)
    return Origin(url, rev)


def _failures(checks: list[Diagnosis]) -> list[str]:
    errors = [check for check in checks if check.status == "error" and check.id in HOOK_IDS]
    return [f"Not working yet: {check.message} Fix: {check.fix}" for check in errors]


def _finish(changes: list[str], failures: list[str], steps: list[str], output_format: str) -> int:
    if failures:
        show_changes(changes, failures + steps, output_format, "Nothing changed.")
        return 1
    show_changes(changes, steps, output_format, "Already installed; nothing changed.")
    return 0


def _next_steps(repo: Repository, pre_commit: bool, agent: str | None) -> list[str]:
    steps = []
    if pre_commit:
        steps += staging_step(repo)
    if pre_commit and not precommit.is_active(repo):
        steps.append("pre-commit was not found, so git runs our hooks without it for now.")
    if agent:
        steps += agent_checks.next_steps(repo, agent)
    if agent and not is_set_up(repo):
        steps.append(f"Add the git hooks too: {install_command()}")
    return steps


def _offer_agents(repo: Repository, *, may_ask: bool) -> tuple[list[str], list[str]]:
    """The changes and the next steps for agents that are used here, but lack today's hooks."""
    changes, steps = [], []
    for agent, reason in _agents_to_offer(repo).items():
        if not (may_ask and is_interactive() and _confirm(f"{reason} Set it up now?")):
            steps.append(f"{reason} To set it up, run: {install_command(f'--agent {agent}')}")
            continue
        try:
            with setup_lock(repo):
                changes += agents.install(repo, agent)
            steps += agent_checks.next_steps(repo, agent)
        except VibeError as error:
            steps.append(f"{setup_of(agent).title} was not set up: {error}")
    return changes, steps


def _agents_to_offer(repo: Repository) -> dict[str, str]:
    from vibe_hooks.install.agents.in_use import agents_in_use  # it loads the readers of logs

    installed = agents.installed(repo)
    reasons = {}
    for agent, place in agents_in_use(repo).items():
        if agent not in installed:
            reasons[agent] = f"{setup_of(agent).title} is used here (seen in {place})."
    for agent in installed:
        if agents.is_outdated(repo, agent):
            reasons[agent] = f"{setup_of(agent).title} lacks some of this release's hooks."
    return reasons


def _confirm(question: str) -> bool:
    """The git hooks are in place by now, so Ctrl-C is only a no."""
    try:
        return click.confirm(question, default=True, err=True)
    except click.Abort:
        warn("")
        return False


def _first_look(repo: Repository) -> str:
    if repo.commit_id("HEAD") is None:
        return f"To see what a warning looks like, run: {own_command()} demo"
    report = f'{own_command()} report --since "90 days ago"'
    return f"To see the spirals in your past commits and your agents' logs, run: {report}"


def staging_step(repo: Repository) -> list[str]:
    if precommit.installed_stages(repo) and hook_setup.has_unstaged_changes(repo, CONFIG):
        return [f"pre-commit refuses commits until you run: git add :/{CONFIG}"]
    return []


def from_root(repo: Repository, lines: list[str]) -> list[str]:
    return [line.replace(os.path.join(repo.root, ""), "") for line in lines]


def show_changes(changes: list[str], steps: list[str], output_format: str, if_none: str) -> None:
    text = "\n".join([*(changes or [if_none]), *steps])
    show_result(output_format, {"changes": changes, "next_steps": steps}, text)
