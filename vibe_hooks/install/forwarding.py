"""Hooks for a repository whose hooks folder is not ours to change.

Git is pointed at a folder of ours, whose scripts run that folder's hooks as well. The pointer is
a conditional include: the user's `core.hooksPath` stays as written, and is in force again if the
repository is moved or our folder is deleted.
"""

import os
import re
import shutil
from pathlib import Path

from vibe_hooks.git.repository import Repository
from vibe_hooks.install.scripts import HOOK_IDS, forward_script, hook_script, variable, write_script
from vibe_hooks.store.journal import state_dir

_INCLUDED = "vibe-hooks/hooks/gitconfig"
_ALWAYS = (
    "applypatch-msg",
    "pre-applypatch",
    "post-applypatch",
    "pre-commit",
    "pre-merge-commit",
    "commit-msg",
    "pre-rebase",
    "post-checkout",
    "post-merge",
    "post-rewrite",
    "pre-auto-gc",
    "sendemail-validate",
    "pre-receive",
    "update",
    "post-receive",
    "post-update",
    "p4-changelist",
    "p4-prepare-changelist",
    "p4-post-changelist",
    "p4-pre-submit",
)
# These run many times a command, or change what git does merely by existing.
_IF_PRESENT = ("reference-transaction", "post-index-change", "push-to-checkout", "proc-receive")


def folder_of(repo: Repository) -> Path:
    return Path(state_dir(repo), "hooks")


def users_hooks_path(repo: Repository) -> str | None:
    """What `core.hooksPath` would be without us. A relative one starts at the work tree."""
    values = repo.ask("config", "-z", "--type=path", "--get-all", "core.hooksPath") or ""
    ours = folder_of(repo).as_posix()
    return next((value for value in values.split("\0")[-2::-1] if value != ours), None)


def _targets(repo: Repository) -> dict[str, str]:
    """The name of each script that our folder should hold, and the hook that it should run."""
    target = users_hooks_path(repo) or Path(repo.common_dir, "hooks").as_posix()
    present = [name for name in _IF_PRESENT if Path(repo.root, target, name).exists()]
    return {name: f"{target}/{name}" for name in (*HOOK_IDS, *_ALWAYS, *present)}


def is_current(repo: Repository) -> bool:
    folder = folder_of(repo)
    return all(variable(folder / name, "previous") == to for name, to in _targets(repo).items())


def install(repo: Repository) -> bool:
    """Return whether anything had to change."""
    folder = folder_of(repo)
    written = []
    for name, target in _targets(repo).items():
        script = hook_script(name, previous=target) if name in HOOK_IDS else forward_script(target)
        written.append(write_script(folder / name, script))
    if repo.config("core.hooksPath") == folder.as_posix():
        return any(written)
    _remove_pointer(repo)
    repo.run("config", "--file", str(folder / "gitconfig"), "core.hooksPath", folder.as_posix())
    git_dir = re.sub(r"[][*?\\]", r"\\\g<0>", Path(repo.common_dir).as_posix())
    for pattern in (git_dir, f"{git_dir}/worktrees/"):
        repo.run("config", "--local", f"includeIf.gitdir:{pattern}.path", _INCLUDED)
    return True


def uninstall(repo: Repository) -> bool:
    """Return whether there was anything to remove."""
    _remove_pointer(repo)
    if not os.path.isdir(folder_of(repo)):
        return False
    shutil.rmtree(folder_of(repo))
    return True


def _remove_pointer(repo: Repository) -> None:
    entries = repo.ask("config", "--local", "-z", "--get-regexp", r"^includeif\..*\.path$") or ""
    for entry in entries.split("\0"):
        key, _, value = entry.rpartition("\n")
        if value == _INCLUDED:
            repo.run("config", "--local", "--fixed-value", "--unset-all", key, _INCLUDED)
