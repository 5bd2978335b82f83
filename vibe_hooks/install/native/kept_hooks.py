"""Hooks that cannot take our lines: links, and programs in other languages.

Such a hook moves to a folder beside its own, under the same name and among links to its old
neighbours, so what it works out from its own path still holds.
"""

import contextlib
import os
from collections.abc import Container
from pathlib import Path

from vibe_hooks.install.scripts import write_script
from vibe_hooks.installation import HOOK_IDS


def _beside(folder: Path) -> Path:
    return folder.with_name(folder.name + ".vibe-hooks")


def path_for(folder: Path, hook: str) -> Path:
    """Windows mostly refuses to make links, so there the hook stays among its neighbours."""
    usual = _beside(folder) / hook
    if os.name == "nt" and not os.path.lexists(usual):
        return folder / f"{hook}.kept"
    return usual


def keep(path: Path, kept: Path, script: str) -> list[str]:
    """Put `script` in the hook's place, or leave the hook where it is."""
    done = _set_aside(kept, path)
    kept.parent.mkdir(exist_ok=True)
    path.replace(kept)
    try:
        write_script(path, script)
    except BaseException:
        kept.replace(path)
        raise
    return [*done, f"Installed {path}. It runs your hook too, from {kept}."]


def give_up(folder: Path, hook: str) -> list[str]:
    """Deal with a kept hook that nothing runs any more, as another tool has replaced our file."""
    return _set_aside(path_for(folder, hook), folder / hook)


def _set_aside(kept: Path, successor: Path) -> list[str]:
    if not os.path.lexists(kept) or kept.parent.is_symlink():
        return []
    is_same = kept.is_file() and successor.is_file() and kept.read_bytes() == successor.read_bytes()
    if is_same or kept.is_symlink():
        kept.unlink()
        return []
    older = kept.rename(successor.with_name(f"{successor.name}.replaced-{os.urandom(3).hex()}"))
    return [f"An older {successor.name} hook, since replaced, is kept as {older}."]


def tidy(folder: Path) -> None:
    """Move what kept hooks wrote beside themselves to `folder`, and bring the links up to date."""
    beside = _beside(folder)
    if beside.is_symlink() or not beside.is_dir():
        return
    is_needed = any(os.path.lexists(beside / hook) for hook in HOOK_IDS)
    for entry in list(beside.iterdir()):
        if entry.name in HOOK_IDS:
            continue
        if entry.is_symlink() and entry.readlink() == Path("..", folder.name, entry.name):
            if not (is_needed and entry.exists()):
                entry.unlink()
        elif not os.path.lexists(folder / entry.name):
            entry.rename(folder / entry.name)
    if is_needed:
        link_neighbours(beside, Path("..", folder.name), HOOK_IDS)
    elif not any(beside.iterdir()):
        beside.rmdir()


def link_neighbours(folder: Path, other: Path, but: Container[str]) -> None:
    """Give `folder` a link to each file of the folder `other`, which may be relative to it."""
    with contextlib.suppress(OSError):  # no such folder, or a system without links
        for name in os.listdir(folder / other):
            if name not in but and not name.endswith(".sample"):
                with contextlib.suppress(FileExistsError):
                    (folder / name).symlink_to(other / name)
