"""Has git run our hooks, by the way that disturbs the other hooks least.

1. From git's config, where git has hooks there.
2. Else from lines of ours in the files of the repository's own hooks folder.
3. If that folder is not ours to change, from a folder of ours that forwards to it.
"""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from vibe_hooks.errors import VibeError
from vibe_hooks.git import hook_setup, lfs
from vibe_hooks.git.repository import Repository
from vibe_hooks.install.native import config_hooks, forwarding, lefthook, old_scripts
from vibe_hooks.install.native.forwarding import users_folder
from vibe_hooks.install.native.hook_folder import HookFolder, is_ours_alone
from vibe_hooks.install.receipts import Receipts
from vibe_hooks.install.scripts import RUNNER, runner_script, write_script
from vibe_hooks.installation import HOOK_IDS
from vibe_hooks.store.folders import state_dir

_SHARED_FILES = "hook files that we share"


def runner_of(repo: Repository) -> Path:
    return Path(repo.common_dir, RUNNER)


def is_shared(repo: Repository, folder: Path) -> bool:
    """Whether other repositories may use it too."""
    homes = (Path(repo.common_dir).resolve(), *hook_setup.work_trees(repo))
    return not any(folder.is_relative_to(home) for home in homes)


def hook_folder(repo: Repository, folder: Path) -> HookFolder:
    if is_shared(repo, folder):
        return HookFolder(folder)
    return HookFolder(folder, Path(repo.common_dir).resolve())


def has_shared_hooks(repo: Repository) -> bool:
    """Whether `install --shared` has put us into a folder that this repository uses."""
    theirs = hook_folder(repo, users_folder(repo))
    if theirs.git_dir:
        return False
    return any(map(theirs.holder, HOOK_IDS)) or bool(old_scripts.found_in(theirs))


def install(repo: Repository, *, shared: bool = False) -> list[str]:
    """Return what was done, a line each; nothing if all was in place."""
    theirs = hook_folder(repo, users_folder(repo))
    asked = (shared and theirs.git_dir is None) or has_shared_hooks(repo)
    with making_way_for_lfs(repo):
        done = _clear_old_scripts(repo, shared=asked)
    return done + _install(repo, theirs, asked=asked)


def _install(repo: Repository, theirs: HookFolder, *, asked: bool) -> list[str]:
    """`asked` says that the user wants us in their folder, though it is shared."""
    if not asked and hook_setup.runs_configured_hooks():
        with making_way_for_lfs(repo):
            done = _leave_folders(repo) + lefthook.uninstall(repo)
        refreshed = _write_runner(runner_of(repo))
        return done + (config_hooks.install(repo) or refreshed)
    if theirs.path.exists() and not theirs.path.is_dir():
        raise VibeError(
            f"core.hooksPath is {theirs.path}, which is no folder, so git runs no hooks. "
            "See where it is set: git config --show-origin core.hooksPath"
        )
    in_place = asked or theirs.is_ours_to_change()
    target = forwarding.folder_of(repo).resolve()
    if in_place:
        target = theirs.path
    with making_way_for_lfs(repo):
        done = config_hooks.uninstall(repo) + _leave_folders(repo, but=target)
    if in_place:
        return done + _settle(repo, theirs, list(HOOK_IDS))
    return done + _forward(repo, theirs.path)


def _forward(repo: Repository, theirs: Path) -> list[str]:
    ours = forwarding.folder_of(repo).resolve()
    changed = forwarding.install(repo)
    if not forwarding.is_active(repo):
        forwarding.uninstall(repo)
        raise VibeError(
            f"the hooks in {theirs} are not ours to change, and core.hooksPath cannot be "
            "overridden here. See where it is set: git config --show-origin core.hooksPath"
        )
    if _settle(repo, hook_folder(repo, ours), list(HOOK_IDS)) or changed:
        return [f"Added the hooks to {ours}.", f"Those in {theirs} are unchanged, and still run."]
    return []


def _settle(repo: Repository, folder: HookFolder, hooks: list[str]) -> list[str]:
    """Get our lines into the folder's files for `hooks`, after any that Git LFS would write."""
    with making_way_for_lfs(repo):
        if is_ours_alone(folder.path / "pre-push") and lfs.is_in_use(repo):
            for hook in hooks:
                folder.remove(hook)
    watched = ""
    if folder.git_dir:
        watched = folder.path.relative_to(folder.git_dir).as_posix()
    refreshed = _write_runner(folder.runner, watched)
    done = [line for hook in hooks for line in folder.place(hook)]
    shared_files = [hook for hook in hooks if not is_ours_alone(folder.path / hook)]
    Receipts(repo).note(_SHARED_FILES, shared_files)
    done += lefthook.install(repo, folder.path)
    return done or refreshed


def _write_runner(path: Path, watched: str = "") -> list[str]:
    if write_script(path, runner_script(watched)):
        return [f"Pointed {path} at this copy of vibe-hooks."]
    return []


def mend(repo: Repository) -> None:
    """Take our place again where another tool has replaced a hook file. The runner calls this.

    It keeps the way that `install` chose, as git may be in the middle of a command. A file that
    held only our lines and is gone was deleted on purpose.
    """
    folder = hook_folder(repo, hook_setup.active_folder(repo))
    if not (forwarding.is_active(repo) or folder.is_ours_to_change()):
        return
    if forwarding.is_active(repo):
        forwarding.install(repo)
    shared_files = Receipts(repo).get(_SHARED_FILES) or []
    hooks = [
        hook for hook in HOOK_IDS if hook in shared_files or os.path.lexists(folder.path / hook)
    ]
    _settle(repo, folder, hooks)


@contextlib.contextmanager
def making_way_for_lfs(repo: Repository) -> Iterator[None]:
    """If a file of ours has kept Git LFS from adding its hooks, let it add them afterwards."""
    was_taken = os.path.lexists(hook_setup.active_folder(repo) / "pre-push")
    yield
    if was_taken and lfs.is_in_use(repo) and not os.path.lexists(users_folder(repo) / "pre-push"):
        lfs.add_hooks(repo, str(users_folder(repo)))


def uninstall(repo: Repository, *, shared: bool = False) -> list[str]:
    done = _clear_old_scripts(repo, shared=shared)
    done += config_hooks.uninstall(repo) + _leave_folders(repo, shared=shared)
    done += lefthook.uninstall(repo)
    Receipts(repo).take(_SHARED_FILES)
    runner_of(repo).unlink(missing_ok=True)
    Path(state_dir(repo), "seen").unlink(missing_ok=True)
    for pattern in ("vibe-hooks/turn-*", "worktrees/*/vibe-hooks/turn-*"):
        for note in Path(repo.common_dir).glob(pattern):
            note.unlink()
    return done


def _used_folders(repo: Repository, *, shared: bool) -> list[HookFolder]:
    """Every hooks folder that this repository has used; one that others use too, if `shared`."""
    names = {os.path.join(repo.common_dir, "hooks"), *hook_setup.hooks_paths(repo)}
    paths = {(root / name).resolve() for root in hook_setup.work_trees(repo) for name in names}
    folders = [hook_folder(repo, path) for path in sorted(paths) if path.is_dir()]
    return [folder for folder in folders if folder.git_dir or shared]


def _clear_old_scripts(repo: Repository, *, shared: bool) -> list[str]:
    done = []
    for folder in _used_folders(repo, shared=shared):
        done += old_scripts.clear(repo, folder)
    return done


def _leave_folders(repo: Repository, but: Path | None = None, *, shared: bool = False) -> list[str]:
    """Take our lines out of the hooks folders."""
    done = []
    if but != forwarding.folder_of(repo).resolve():
        done += forwarding.uninstall(repo)
    for folder in _used_folders(repo, shared=shared):
        if folder.path == but:
            continue
        for hook in HOOK_IDS:
            done += folder.remove(hook)
        if folder.git_dir is None:
            folder.runner.unlink(missing_ok=True)
    return done
