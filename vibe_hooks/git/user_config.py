"""The hooks in the user's own git config, which needs no repository."""

from vibe_hooks.git.hook_setup import LIST_HOOKS, ConfiguredHook, parse_hooks
from vibe_hooks.git.process import Process, environment
from vibe_hooks.git.repository import decode


def _config(*args: str) -> Process:
    return Process(".", ["config", "--global", *args], environment(in_hook=False))


def hooks() -> list[ConfiguredHook]:
    process = _config(*LIST_HOOKS)
    listing = process.stdout.read()
    if process.close() != 1:  # which means that there are none
        process.finish()
    return parse_hooks(decode(listing))


def set_hook(hook: ConfiguredHook) -> None:
    """The command comes first, as git refuses to go on at an event without one."""
    _config("--replace-all", f"hook.{hook.name}.command", hook.command).output()
    _config("--replace-all", f"hook.{hook.name}.event", hook.event).output()
    if hook.is_parallel:
        _config("--replace-all", f"hook.{hook.name}.parallel", "true").output()


def remove_hook(name: str) -> None:
    _config("--remove-section", f"hook.{name}").output()
