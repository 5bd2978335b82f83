"""All that vibe-hooks stores for a repository, and how to delete it."""

import contextlib
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from vibe_hooks.errors import VibeError
from vibe_hooks.git.hook_setup import work_trees
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.versions import blob_id, blobs_ever_at
from vibe_hooks.installation import own_command
from vibe_hooks.learnings import shelf
from vibe_hooks.research.review.store import PACKETS
from vibe_hooks.sessions.records import read_sessions
from vibe_hooks.store import registry
from vibe_hooks.store.derived import FOLDER
from vibe_hooks.store.folders import home_folder, state_dir
from vibe_hooks.store.kept_contents import kept_folder
from vibe_hooks.store.kept_copies import Kept, copy_into
from vibe_hooks.store.kept_files import KeptFiles, fingerprint_at, home_store
from vibe_hooks.text import counted


class Stored(NamedTuple):
    """A place where we store something. `bytes` is None if nothing is there."""

    id: str
    path: str
    holds: str
    bytes: int | None


def stored(repo: Repository) -> list[Stored]:
    places = _own_places(repo)
    count = counted(len(KeptFiles.of(repo).all_sets()), "set")
    holds = (
        f"Agents' checkpoints, and {count} of copies of your files, made before they were "
        f"overwritten. To list those: {own_command()} restore"
    )
    places.append(("kept-files", Path(kept_folder(repo)), holds))
    if shared := home_folder():
        holds = "Your repositories' paths and shared learnings, and any global hooks."
        places.append(("learnings", Path(shared), holds))
    return [Stored(name, str(path), holds, _size(path)) for name, path, holds in places]


def _own_places(repo: Repository) -> list[tuple[str, Path, str]]:
    """The folders that are this repository's alone: what `doctor` lists, `purge` deletes."""
    derived = "Cache: what was derived from the history. Safe to delete."
    packets = "Review packets, as the reviewers read them."
    journal = "Journal (sessions, mutes, bypasses), review keys, agent and install state."
    roots = work_trees(repo)
    reviews = [root / PACKETS for root in roots]
    return [
        *(("cache", root / FOLDER, derived) for root in roots),
        *(("reviews", folder, packets) for folder in reviews if folder.is_dir()),
        ("journal", Path(state_dir(repo)), journal),
    ]


def _size(path: Path) -> int | None:
    if path.is_symlink() or not path.exists():
        return None
    if path.is_file():
        return path.stat().st_size
    size = 0
    for top, _, names in os.walk(path):
        size += sum(os.lstat(os.path.join(top, name)).st_size for name in names)
    return size


def forget_if_unused(repo: Repository) -> None:
    """A repository in which nothing has been stored needs no entry in the registry."""
    state = Path(state_dir(repo))
    held = {path.name for path in state.glob("*")} - {"repository-id", "journal.jsonl.lock"}
    if not held and not any((root / FOLDER).exists() for root in work_trees(repo)):
        registry.forget(repo)
        shutil.rmtree(state, ignore_errors=True)


def only_copies(repo: Repository) -> list[tuple[Kept, list[str]]]:
    """Each set of copies that holds files found neither in a commit nor in the work tree."""
    files, found = KeptFiles.of(repo), []
    sets = files.all_sets()
    committed = blobs_ever_at(repo, sorted({path for kept in sets for path in kept.paths}))
    for kept in sets:
        paths = []
        for path in kept.paths:
            copy = kept.place(path)
            if not os.path.lexists(copy):
                continue
            if fingerprint_at(copy) == fingerprint_at(os.path.join(repo.root, path)):
                continue
            if os.path.islink(copy) or blob_id(repo, copy) not in committed:
                paths.append(path)
        if paths:
            found.append((kept, paths))
    return found


def _spare(repo: Repository, kept: Kept) -> str:
    """Move a set of copies out of the repository, to where `restore` still finds it."""
    store = home_store()
    if store is None:
        raise VibeError("some copies of your files exist nowhere else. To delete them, add --yes.")
    if os.path.dirname(kept.folder) != store:
        manifest = {"action": kept.action, "details": kept.details, "time": kept.time}
        manifest["work_tree"] = KeptFiles.of(repo).root
        copy_into(store, kept.place(""), kept.paths, manifest, kept.id)
        kept.delete()
    return f"Kept {os.path.join(store, kept.id)}, which holds the only copy of a file."


def purge(repo: Repository, spared: Sequence[Kept] = ()) -> list[str]:
    """Settings, other repositories' learnings and the npm vibe-check's files are left."""
    done = [_spare(repo, kept) for kept in spared]
    for kept in KeptFiles.of(repo).all_sets():
        if kept.id not in [each.id for each in spared]:
            kept.delete()
    for folder in Path(repo.common_dir).glob("worktrees/*/vibe-hooks"):  # of release 0.2
        shutil.rmtree(folder)
    sessions = {session.id for session in read_sessions(repo)}
    done += [f"Deleted {path}." for path in shelf.unshare(repo, sessions) + registry.forget(repo)]
    for _, folder, _ in _own_places(repo):
        if folder.is_dir() and folder.resolve() == folder:  # never through a committed link
            shutil.rmtree(folder)
            done.append(f"Deleted {folder}.")
            with contextlib.suppress(OSError):
                folder.parent.rmdir()
    return done
