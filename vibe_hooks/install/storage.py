"""All that vibe-hooks stores for a repository, and how to delete it."""

import contextlib
import os
import shutil
from pathlib import Path
from typing import NamedTuple

from vibe_hooks.git.hook_setup import work_trees
from vibe_hooks.git.repository import Repository
from vibe_hooks.learnings import shelf
from vibe_hooks.research.review.store import PACKETS
from vibe_hooks.sessions.records import read_sessions
from vibe_hooks.store import cache, registry
from vibe_hooks.store.journal import state_dir


class Stored(NamedTuple):
    """A place where we store something. `bytes` is None if nothing is there."""

    id: str
    path: str
    holds: str
    bytes: int | None


def stored(repo: Repository) -> list[Stored]:
    places = _own_places(repo)
    if shared := registry.home_folder():
        holds = "Your repositories' paths and shared learnings, and any global hooks."
        places.append(("learnings", Path(shared), holds))
    return [Stored(name, str(path), holds, _size(path)) for name, path, holds in places]


def _own_places(repo: Repository) -> list[tuple[str, Path, str]]:
    """The folders that are this repository's alone: what `doctor` lists, `purge` deletes."""
    derived = "Cache: touched files and line origins. Safe to delete."
    packets = "Review packets, as the reviewers read them."
    journal = "Journal (sessions, mutes, bypasses), review keys, agent and install state."
    roots = work_trees(repo)
    reviews = [root / PACKETS for root in roots]
    return [
        *(("cache", root / cache.FOLDER, derived) for root in roots),
        *(("reviews", folder, packets) for folder in reviews if folder.is_dir()),
        ("journal", Path(state_dir(repo)), journal),
    ]


def _size(path: Path) -> int | None:
    if path.is_symlink() or not path.exists():
        return None
    files = [Path(top, name) for top, _, names in os.walk(path) for name in names] or [path]
    return sum(file.lstat().st_size for file in files if not file.is_dir())


def forget_if_unused(repo: Repository) -> None:
    """A repository in which nothing has been stored needs no entry in the registry."""
    state = Path(state_dir(repo))
    held = {path.name for path in state.glob("*")} - {"repository-id", "journal.jsonl.lock"}
    if not held and not any((root / cache.FOLDER).exists() for root in work_trees(repo)):
        registry.forget(repo)
        shutil.rmtree(state, ignore_errors=True)


def purge(repo: Repository) -> list[str]:
    """Settings, other repositories' learnings and the npm vibe-check's files are left."""
    sessions = {session.id for session in read_sessions(repo)}
    done = [f"Deleted {path}." for path in shelf.unshare(repo, sessions) + registry.forget(repo)]
    for _, folder, _ in _own_places(repo):
        if folder.is_dir() and folder.resolve() == folder:  # never through a committed link
            shutil.rmtree(folder)
            done.append(f"Deleted {folder}.")
            with contextlib.suppress(OSError):
                folder.parent.rmdir()
    return done
