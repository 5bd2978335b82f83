"""Hooks on an old git, for a repository whose hooks folder is not ours to change.

Git is pointed at a folder of ours, whose scripts run that folder's hooks. The pointer is a
conditional include: the user's `core.hooksPath` stays as written, and is in force again if our
folder is deleted.
"""

import os
import re
import shutil
from pathlib import Path

from vibe_hooks.git import hook_setup
from vibe_hooks.git.repository import Repository
from vibe_hooks.install.native import hook_text
from vibe_hooks.install.native.hook_folder import append_lines, can_take_ours
from vibe_hooks.install.native.kept_hooks import link_neighbours
from vibe_hooks.install.scripts import fill, find_in_git_dir, text_of, write_script

_FOLDER = "vibe-hooks/hooks"
_INCLUDED = f"{_FOLDER}/gitconfig"
_ALWAYS = (
    "applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg "
    "commit-msg post-commit pre-rebase post-checkout post-merge post-rewrite pre-push pre-auto-gc "
    "sendemail-validate pre-receive update post-receive post-update p4-changelist "
    "p4-prepare-changelist p4-post-changelist p4-pre-submit"
).split()
# These run many times a command, or change what git does merely by existing.
_IF_PRESENT = ["reference-transaction", "post-index-change", "push-to-checkout", "proc-receive"]
_CALL = re.compile(r"^.* # vibe-hooks: forward\n", re.MULTILINE)


def folder_of(repo: Repository) -> Path:
    return Path(repo.common_dir, _FOLDER)


def users_hooks_path(repo: Repository) -> str:
    """What git would use without us. A relative path starts at the work tree."""
    theirs = [path for path in hook_setup.hooks_paths(repo) if not path.endswith(f"/{_FOLDER}")]
    if not theirs:
        return os.path.join(repo.common_dir, "hooks")
    return theirs[-1]


def users_folder(repo: Repository) -> Path:
    return Path(repo.root, users_hooks_path(repo)).resolve()


def is_active(repo: Repository) -> bool:
    return hook_setup.active_folder(repo) == folder_of(repo).resolve()


def install(repo: Repository) -> bool:
    """Return whether anything had to change."""
    folder, theirs = folder_of(repo), users_folder(repo)
    forward = fill("forward.sh", IF_PRESENT=" ".join(_IF_PRESENT)) + fill("lfs.sh")
    changed = write_script(folder / "forward", forward)
    for name in [*_ALWAYS, *(name for name in _IF_PRESENT if (theirs / name).exists())]:
        changed |= _write_call(folder, name)
    # For hooks that look for their helpers where core.hooksPath points.
    for link in filter(Path.is_symlink, list(folder.iterdir())):
        if link.name not in _ALWAYS:
            link.unlink()
    link_neighbours(folder, theirs, _IF_PRESENT)
    pointers = hook_setup.hooks_paths(repo)
    if pointers[-1:] == [folder.as_posix()] and (folder / "gitconfig-moved").exists():
        return changed
    hook_setup.remove_includes(repo, _INCLUDED)
    hook_setup.point_hooks_path(repo, folder, _INCLUDED)
    return True


def _write_call(folder: Path, name: str) -> bool:
    """A tool that asked git for the hooks folder may have added to the script, or replaced it."""
    path = folder / name
    find = find_in_git_dir(f"{_FOLDER}/forward")
    call = f'{find}; /bin/sh "$vibe_hooks" {name} "$@" || exit # vibe-hooks: forward\n'
    text = text_of(path)
    if _CALL.search(text):
        return write_script(path, _CALL.sub(lambda _: call, text))
    if not os.path.lexists(path):
        return write_script(path, "#!/bin/sh\n" + call)
    return False


def uninstall(repo: Repository) -> list[str]:
    """What other tools put in our folder goes where they would have put it without us."""
    hook_setup.remove_includes(repo, _INCLUDED)
    folder, theirs = folder_of(repo), users_folder(repo)
    if not folder.is_dir():
        return []
    done = [f"Removed {folder}."]
    for path in sorted(folder.iterdir()):
        if path.name in ("forward", "gitconfig", "gitconfig-moved") or _is_our_link(path):
            continue
        text = text_of(path)
        if hook_text.ours_in(text) or _CALL.search(text):
            rest = _CALL.sub("", hook_text.without_ours(text))
            if not hook_text.theirs_in(rest):
                continue
            if can_take_ours(theirs / path.name):
                append_lines(theirs / path.name, hook_text.theirs_in(rest))
                done.append(f"Moved another tool's lines to {theirs / path.name}.")
                continue
            write_script(path, rest)
        done.append(_hand_over(path, theirs, Path(repo.common_dir, "hooks")))
    shutil.rmtree(folder)
    return done


def _is_our_link(path: Path) -> bool:
    return path.is_symlink() and path.name not in _ALWAYS


def _hand_over(path: Path, theirs: Path, spare: Path) -> str:
    if theirs.is_dir() and not os.path.lexists(theirs / path.name):
        return f"Moved another tool's hook to {shutil.move(path, theirs / path.name)}."
    spare.mkdir(exist_ok=True)
    saved = path.rename(spare / f"{path.name}.saved-{os.urandom(3).hex()}")
    return f"Another tool's {path.name} hook no longer runs: install it again. It is {saved}."
