"""All that vibe-hooks stores for a repository, and how to delete it."""

import contextlib
import os
import shutil
from pathlib import Path
from typing import NamedTuple

from vibe_hooks.git.repository import Repository
from vibe_hooks.install.native import work_trees
from vibe_hooks.learnings import shelf
from vibe_hooks.store import cache
from vibe_hooks.store.journal import state_dir


class Stored(NamedTuple):
    """`bytes` is None if nothing is there."""

    id: str
    path: str
    holds: str
    bytes: int | None


def stored(repo: Repository) -> list[Stored]:
    derived = "Cache: touches, line origins and baselines. Safe to delete."
    journal = "Journal (sessions, mutes, bypasses), agent state and install records."
    places = [("cache", folder, derived) for folder in _caches(repo)]
    places.append(("journal", Path(state_dir(repo)), journal))
    if shared := shelf.shared_folder():
        places.append(("learnings", Path(shared), "Learnings that your repositories share."))
    return [Stored(name, str(path), holds, _size(path)) for name, path, holds in places]


def _caches(repo: Repository) -> list[Path]:
    return [root / cache.FOLDER for root in work_trees(repo)]


def _size(path: Path) -> int | None:
    if path.is_symlink() or not path.exists():
        return None
    files = [Path(top, name) for top, _, names in os.walk(path) for name in names] or [path]
    return sum(file.lstat().st_size for file in files if not file.is_dir())


def purge(repo: Repository) -> list[str]:
    """Settings, other repositories' learnings and the npm vibe-check's files are left."""
    done = []
    for folder in [*_caches(repo), Path(state_dir(repo))]:
        if folder.is_dir() and folder.resolve() == folder:  # never through a committed link
            shutil.rmtree(folder)
            done.append(f"Deleted {folder}.")
            with contextlib.suppress(OSError):
                folder.parent.rmdir()
    learnings = shelf.shared_file(repo)
    if learnings and os.path.lexists(learnings):
        os.unlink(learnings)
        done.append(f"Deleted {learnings}.")
        with contextlib.suppress(OSError):
            for folder in Path(learnings).parents[:2]:
                folder.rmdir()
    return done
