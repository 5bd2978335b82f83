"""The push's checks, before a command that runs with git's hooks switched off.

Most lines hold no push, so what judges one is loaded only when one is found.
"""

from __future__ import annotations

import os

from vibe_hooks.errors import GitError, cause_of
from vibe_hooks.git.repository import Repository
from vibe_hooks.signals.shell import program_named, split_commands
from vibe_hooks.signals.shell_writes import in_folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from vibe_hooks.agent.context import HookContext
    from vibe_hooks.signals.shell import Command

_MOVING = "am branch checkout cherry-pick commit merge pull rebase reset revert switch tag".split()
# Git lets no alias take the name of one of its commands, so these need no look at its config.
_COMMON = "add blame diff fetch grep log ls-files push restore rev-parse show stash status".split()
_GITS = ("git", "hub")
#: Programs whose arguments only speak of a command, or run it on another machine.
_NO_WRAPPERS = "echo printf grep egrep rg ag sed awk man tldr which type gh glab ssh".split()
#: Programs that take a whole line in one argument.
_LINE_RUNNERS = "eval sh bash zsh dash ksh fish pwsh powershell cmd su script flock watch".split()
_MAX_DEPTH = 4


def refusal(context: HookContext) -> str | None:
    """What does not stop a push is said after it."""
    is_moved = False
    for command, folder in _git_commands(context.commands, context.cwd):
        verb = command.subcommand[0]
        is_moved |= verb in _MOVING
        if verb == "push" and (reason := _judge(context, command, folder, is_moved)):
            return reason
    return None


def _git_commands(
    commands: list[Command], cwd: str, depth: int = 0
) -> Iterator[tuple[Command, str]]:
    """Each that the line runs, with its folder, also through another program or an alias."""
    for command, folder in in_folders(commands, cwd):
        if command.program == "git" and command.subcommand:
            yield command, folder
        if depth == _MAX_DEPTH:
            continue
        for line in _inner_lines(command, folder):
            inner = split_commands(line)
            for each in inner:
                each.variables = command.variables | each.variables
            yield from _git_commands(inner, folder, depth + 1)


def _inner_lines(command: Command, folder: str) -> list[str]:
    """What the command may run in its turn. Any unknown program may be a wrapper."""
    if command.program == "git":
        return _expanded_alias(command.subcommand, folder)
    if command.program in _NO_WRAPPERS:
        return []
    for at, word in enumerate(command.words):
        if program_named(word) in _GITS:
            settings = [each for each in command.words[:at] if each.startswith("VIBE_BYPASS=")]
            return [_line([*settings, "git", *command.words[at + 1 :]])]
    if any(program_named(word) in _LINE_RUNNERS for word in command.words):
        return [word for word in command.words[1:] if " " in word]
    return []


def _expanded_alias(words: list[str], folder: str) -> list[str]:
    if not words or words[0] in _COMMON or words[0] in _MOVING:
        return []
    try:
        alias = Repository.at(folder).config(f"alias.{words[0]}")
    except GitError:
        return []
    if not alias:
        return []
    if alias.startswith("!"):
        return [f"{alias[1:]} {_line(words[1:])}"]
    return [f"git {alias} {_line(words[1:])}"]


def _line(words: list[str]) -> str:
    import shlex

    return shlex.join(words)


def _judge(context: HookContext, command: Command, folder: str, is_moved: bool) -> str | None:
    from vibe_hooks.git.push_plan import planned_push
    from vibe_hooks.render.push import ruling_text
    from vibe_hooks.research.gates.pushed import rule_on_push

    try:
        repo = Repository.at(folder)
    except GitError:
        return None  # nor will git find one
    bypass = (dict(os.environ) | command.variables).get("VIBE_BYPASS", "").strip()
    try:
        if bypass and _git_checks_it_too(repo):
            return None  # or the bypass would be recorded twice
        if is_moved and _has_checks(repo):
            return (
                "vibe-hooks: nothing was run. This line changes what it then pushes, and a push "
                "is checked before its line starts. Run `git push` as a command of its own."
            )
        remote, updates = planned_push(repo, command.subcommand[1:])
        if not updates:
            return None
        ruling = rule_on_push(repo, remote, updates, bypass)
    except Exception as error:  # a check that could not run is no pass
        return (
            f"vibe-hooks: the pre-push check could not run: {cause_of(error)} "
            'To push anyway: VIBE_BYPASS="reason" git push'
        )
    text = ruling_text(ruling)
    if ruling.stopped:
        return text
    if text:
        with context.memory as memory:
            memory.hold(text)
    return None


def _git_checks_it_too(repo: Repository) -> bool:
    """Switching the hooks folder off does not stop the hooks in a newer git's config."""
    from vibe_hooks.git.hook_setup import configured_hooks, runs_configured_hooks
    from vibe_hooks.installation import HOOK_IDS

    ours = [hook for hook in configured_hooks(repo) if hook.name == HOOK_IDS["pre-push"]]
    return runs_configured_hooks() and any(hook.switch is None for hook in ours)


def _has_checks(repo: Repository) -> bool:
    from vibe_hooks.git.work_tree import WorkTree
    from vibe_hooks.research.layout import FOLDER
    from vibe_hooks.store.parsed_settings import hook_settings

    return hook_settings(repo)[0].push.has_limits or bool(WorkTree.of(repo).folders_named(FOLDER))
