"""Puts our scripts where git looks for hooks, in front of the hooks that are there."""

import os
import re
from pathlib import Path

from vibe_hooks.disk import write_atomically
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.install import forwarding
from vibe_hooks.install.scripts import HOOK_IDS, hook_script, is_ours, is_pre_commits, write_script
from vibe_hooks.install.sections import with_section, without_section

_EXCLUDE_MARKS = ("# vibe-hooks: begin", "# vibe-hooks: end")


def active_folder(repo: Repository) -> Path:
    """Where git looks for hooks now."""
    return Path(repo.root, repo.ask("rev-parse", "--git-path", "hooks") or "").resolve()


def users_folder(repo: Repository) -> Path:
    """Where git would look without our forwarding."""
    default = os.path.join(repo.common_dir, "hooks")
    return Path(repo.root, forwarding.users_hooks_path(repo) or default).resolve()


def work_trees(repo: Repository) -> list[Path]:
    """This one first."""
    records = (repo.ask("worktree", "list", "--porcelain") or "").split("\n\n")
    roots = [record.split("\n")[0].removeprefix("worktree ") for record in records]
    # A bare repository is listed too, and a submodule under its git directory's name.
    real = [root for root in roots if root and os.path.lexists(os.path.join(root, ".git"))]
    return list(dict.fromkeys(Path(root).resolve() for root in [repo.root, *real]))


def is_shared(repo: Repository, folder: Path) -> bool:
    """Whether other repositories may use it too."""
    homes = (Path(repo.common_dir).resolve(), *work_trees(repo))
    return not any(folder.is_relative_to(home) for home in homes)


def slot(folder: Path, hook: str) -> Path:
    """The file for our script. pre-commit's own must keep its name; it runs `NAME.legacy`."""
    return folder / (f"{hook}.legacy" if is_pre_commits(folder / hook) else hook)


def install(repo: Repository, *, shared: bool = False) -> list[str]:
    """Return what was done, a line each; nothing if all was in place."""
    folder = users_folder(repo)
    if folder.exists() and not folder.is_dir():
        raise VibeError(
            f"core.hooksPath is {folder}, which is no folder, so git runs no hooks. "
            "See where it is set: git config --show-origin core.hooksPath"
        )
    asked = is_shared(repo, folder) and (shared or is_ours(slot(folder, "post-commit")))
    obstacle = None if asked else _obstacle(repo, folder)
    if obstacle:
        return _forward(repo, folder, obstacle)
    forwarding.uninstall(repo)
    done = [line for hook in HOOK_IDS for line in place(folder, hook)]
    inner = _in_work_tree(repo, folder)
    if inner:
        names = [f"{inner}/{hook}" for hook in HOOK_IDS] + [f"{inner}.vibe-hooks/"]
        _exclude(repo, ["/" + re.sub(r"[][*?\\]", r"\\\g<0>", name) for name in names])
    return done


def _in_work_tree(repo: Repository, folder: Path) -> str | None:
    return None if folder.is_relative_to(repo.common_dir) else repo.relative(str(folder))


def _obstacle(repo: Repository, folder: Path) -> str | None:
    """Why we must not write into this folder."""
    if is_shared(repo, folder):
        return "other repositories may use it"
    if folder.is_relative_to(repo.common_dir):
        return None
    inner = _in_work_tree(repo, folder)
    if inner is None or len(work_trees(repo)) > 1:
        return "it belongs to one of several work trees"
    if (folder / "h").is_file() and folder.name == "_":
        return "husky rewrites it"
    ours = [f"{inner}/{hook}" for hook in HOOK_IDS] + [f"{inner}.vibe-hooks"]
    if inner == "." or repo.ask("--literal-pathspecs", "ls-files", "--", *ours):
        return "its hooks are committed"
    return None


def _forward(repo: Repository, folder: Path, obstacle: str) -> list[str]:
    changed = forwarding.install(repo)
    if active_folder(repo) != forwarding.folder_of(repo).resolve():
        forwarding.uninstall(repo)
        raise VibeError(
            f"cannot add hooks to {folder}, as {obstacle}, and core.hooksPath cannot be "
            "overridden here. See where it is set: git config --show-origin core.hooksPath"
        )
    if not changed:
        return []
    return [
        f"Left {folder} as it is, as {obstacle}.",
        f"Installed the hooks in {forwarding.folder_of(repo)}.",
        "This repository now runs the hooks of both folders.",
    ]


def _kept_folder(folder: Path) -> Path:
    return folder.with_name(folder.name + ".vibe-hooks")


def _is_same(one: Path, other: Path) -> bool:
    return one.is_file() and other.is_file() and one.read_bytes() == other.read_bytes()


def place(folder: Path, hook: str) -> list[str]:
    """Write our script for one hook, and move the one that was there aside."""
    path, kept = slot(folder, hook), _kept_folder(folder) / hook
    done = []
    if os.path.lexists(path) and not is_ours(path):
        kept.parent.mkdir(exist_ok=True)
        # Another tool has replaced our script since the last install, perhaps with the same hook.
        if os.path.lexists(kept) and not _is_same(kept, path):
            older = kept.with_name(f"{hook}.replaced-{os.urandom(3).hex()}")
            kept.rename(older)
            done.append(f"An older {hook} hook, since replaced, is kept as {older}.")
        path.replace(kept)
        done.append(f"Your {hook} hook runs first, from {kept}.")
    if write_script(path, hook_script(hook, keeps_previous=os.path.lexists(kept))):
        done.insert(0, f"Installed {path}.")
    return done


def uninstall(repo: Repository, *, shared: bool = False) -> list[str]:
    done = [f"Removed {forwarding.folder_of(repo)}."] if forwarding.uninstall(repo) else []
    # The default folder too: core.hooksPath may have been set after the install.
    default = os.path.join(repo.common_dir, "hooks")
    paths = {default, forwarding.users_hooks_path(repo) or default}
    for folder in sorted({(root / path).resolve() for root in work_trees(repo) for path in paths}):
        if shared or not is_shared(repo, folder):
            done += [line for hook in HOOK_IDS for line in remove(folder, hook)]
    _exclude(repo, [])
    return done


def remove(folder: Path, hook: str) -> list[str]:
    """Remove our script for one hook, and put back the one that it ran."""
    kept = _kept_folder(folder) / hook
    done = []
    # Other tools move our script to these names when they install theirs.
    for path in (folder / hook, folder / f"{hook}.legacy", folder / f"{hook}.old"):
        if not is_ours(path):
            continue
        if os.path.lexists(kept):
            kept.replace(path)
            done.append(f"Restored your {path}.")
        else:
            path.unlink()
            done.append(f"Removed {path}.")
    if os.path.lexists(kept) and not kept.parent.is_symlink():
        done.append(f"Another tool has replaced the {hook} hook. Your older one is {kept}.")
    _dissolve_kept_folder(folder)
    return done


def _dissolve_kept_folder(folder: Path) -> None:
    """Once it holds no hook, drop its links and move back what the hooks wrote there."""
    kept = _kept_folder(folder)
    if kept.is_symlink() or not kept.is_dir():
        return
    if any(os.path.lexists(kept / hook) for hook in HOOK_IDS):
        return
    for entry in list(kept.iterdir()):
        if entry.is_symlink() and entry.readlink() == Path("..", folder.name, entry.name):
            entry.unlink()
        elif not os.path.lexists(folder / entry.name):
            entry.rename(folder / entry.name)
    if not any(kept.iterdir()):
        kept.rmdir()


def _exclude(repo: Repository, patterns: list[str]) -> None:
    """Make these the patterns of ours that `git status` ignores in this clone."""
    path = Path(repo.common_dir, "info", "exclude").resolve()
    old = os.fsdecode(path.read_bytes()) if path.exists() else ""
    begin, end = _EXCLUDE_MARKS
    if patterns:
        new = with_section(old, begin, "\n".join(patterns), end)
    else:
        new = without_section(old, begin, end)
    if new != old:
        write_atomically(str(path), os.fsencode(new))
