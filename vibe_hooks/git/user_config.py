"""The hooks in the user's own git config. No repository is needed, so GitPython starts git."""

from typing import TYPE_CHECKING

from vibe_hooks.errors import GitError
from vibe_hooks.git.hook_setup import ConfiguredHook, parse_hooks

if TYPE_CHECKING:
    import git


def _git() -> "git.Git":
    try:
        import git
    except ImportError:  # GitPython looks for git as it loads
        raise GitError("cannot start git. Put it on PATH.") from None
    return git.Git()


def _config(*args: str) -> str:
    status, output, said = _git().config(
        "--global", *args, with_extended_output=True, with_exceptions=False
    )
    if status and said:  # no match is a failure too, but a silent one
        raise GitError(f"git: {said}")
    return str(output)


def version() -> tuple[int, ...]:
    return _git().version_info


def hooks() -> list[ConfiguredHook]:
    return parse_hooks(_config("-z", "--show-scope", "--get-regexp", r"^hook\."))


def set_hook(hook: ConfiguredHook) -> None:
    _config("--replace-all", f"hook.{hook.name}.command", hook.command)
    _config("--replace-all", f"hook.{hook.name}.event", hook.event)


def remove_hook(name: str) -> None:
    _config("--remove-section", f"hook.{name}")
