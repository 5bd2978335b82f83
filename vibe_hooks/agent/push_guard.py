"""The push's checks, before a command that runs with git's hooks switched off."""

from __future__ import annotations

import os

from vibe_hooks.errors import GitError, cause_of
from vibe_hooks.git.push_plan import planned_push
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.render.push import ruling_text
from vibe_hooks.research.gates.pushed import rule_on_push
from vibe_hooks.research.layout import FOLDER
from vibe_hooks.signals.shell_writes import in_folders
from vibe_hooks.store.parsed_settings import hook_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.context import HookContext
    from vibe_hooks.signals.shell import Command

_MOVING = "am branch checkout cherry-pick commit merge pull rebase reset revert switch tag".split()


def refusal(context: HookContext) -> str | None:
    """What does not stop a push is said after it."""
    is_moved = False
    for command, folder in in_folders(context.commands, context.cwd):
        verb = "".join(command.subcommand[:1]) if command.program == "git" else ""
        is_moved |= verb in _MOVING
        if verb == "push" and (reason := _judge(context, command, folder, is_moved)):
            return reason
    return None


def _judge(context: HookContext, command: Command, folder: str, is_moved: bool) -> str | None:
    try:
        repo = Repository.at(folder)
    except GitError:
        return None  # nor will git find one
    bypass = (dict(os.environ) | command.variables).get("VIBE_BYPASS", "").strip()
    try:
        if is_moved and _has_checks(repo):
            return (
                "vibe-hooks: nothing was run. This line changes what it then pushes, and a push "
                "is checked before its line starts. Run `git push` as a command of its own."
            )
        remote, updates = planned_push(repo, command.subcommand[1:])
        ruling = rule_on_push(repo, remote, updates, bypass) if updates else None
    except Exception as error:  # a check that could not run is no pass
        return (
            f"vibe-hooks: the pre-push check could not run: {cause_of(error)} "
            'To push anyway: VIBE_BYPASS="reason" git push'
        )
    text = ruling_text(ruling) if ruling else ""
    if ruling and ruling.stopped:
        return text
    if text:
        with context.memory as memory:
            memory.remember("held", text)
    return None


def _has_checks(repo: Repository) -> bool:
    return hook_settings(repo)[0].push.has_limits or bool(WorkTree.of(repo).folders_named(FOLDER))
