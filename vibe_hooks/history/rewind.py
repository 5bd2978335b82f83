"""Puts a spiral's files back to before it, and undoes that. Only the work tree is touched."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from vibe_hooks.disk import inside
from vibe_hooks.errors import GitError, VibeError
from vibe_hooks.git.blobs import FileContent, versions_at
from vibe_hooks.git.commits import Commit
from vibe_hooks.git.file_history import commits_touching
from vibe_hooks.git.log import list_commits
from vibe_hooks.git.repository import Repository
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.store.kept_old import REWIND, UNDO, OldKeptFiles, read_version, write_version

_FINISHED, _UNDONE = "finished", "undone"

Versions = Mapping[str, FileContent | None]


@dataclass(frozen=True)
class Rewind:
    """What a rewind will do."""

    base: Commit
    targets: Versions  # the files that will change; None for one that did not exist yet
    unsaved: list[str]  # those of them that differ from HEAD
    others: list[Commit]  # commits outside the spiral whose changes to them go too


def plan_rewind(repo: Repository, spiral: Spiral) -> Rewind:
    start = spiral.base or "HEAD"
    paths = list(dict.fromkeys([*spiral.paths, *(p for a in spiral.attempts for p in a.paths)]))
    try:
        (base,) = list_commits(repo, [start], 1)
        before, committed = versions_at(repo, base.id, paths), versions_at(repo, "HEAD", paths)
    except GitError as error:
        raise VibeError(f"cannot read the files as at {start[:7]} ({error}).") from None
    present = _present(repo, paths)
    targets = {path: before.get(path) for path in paths if before.get(path) != present[path]}
    unsaved = [path for path in targets if present[path] != committed.get(path)]
    attempts = {attempt.commit for attempt in spiral.attempts}
    ids = [id for id in commits_touching(repo, base.id, paths) if id not in attempts]
    is_named_whole = spiral.count == len(spiral.attempts)
    others = [next(list_commits(repo, [id], 1)) for id in ids] if is_named_whole else []
    return Rewind(base, targets, unsaved, others)


def rewind(repo: Repository, targets: Versions) -> Path:
    """Return the folder that holds what was overwritten."""
    store = OldKeptFiles(repo)
    with store.lock:
        # One that was cut short is carried on, so that a single undo covers both.
        cut = [each for each in store.of(REWIND)[-1:] if not each.is_marked(_FINISHED)]
        earlier = cut[0].versions() if cut and not cut[0].is_marked(_UNDONE) else {}
        kept = store.keep(REWIND, {**earlier, **_present(repo, list(targets))})
        for each in cut:
            each.mark(_UNDONE)
        _write(repo, targets, store)
        kept.mark(_FINISHED)
    return kept.files


def undo(repo: Repository) -> tuple[list[str], Path]:
    """Return the files that came back, and the folder that holds what that overwrote."""
    store = OldKeptFiles(repo)
    with store.lock:
        waiting = [each for each in store.of(REWIND) if not each.is_marked(_UNDONE)]
        if not waiting:
            raise VibeError("there is no rewind to undo in this work tree.")
        versions = waiting[-1].versions()
        kept = store.keep(UNDO, _present(repo, list(versions)))
        _write(repo, versions, store)
        waiting[-1].mark(_UNDONE)
    return list(versions), kept.files


def _place(repo: Repository, path: str) -> Path:
    """The file itself may be a link; a folder above it must not lead out of the work tree."""
    folder, name = os.path.split(path)
    place = Path(inside(repo.root, folder), name)
    if place.is_dir() and not place.is_symlink():
        raise VibeError(f"{path} is a folder now. Move it away first.")
    return place


def _present(repo: Repository, paths: list[str]) -> dict[str, FileContent | None]:
    return {path: read_version(_place(repo, path)) for path in paths}


def _write(repo: Repository, versions: Versions, store: OldKeptFiles) -> None:
    for path, version in versions.items():
        write_version(_place(repo, path), version, store.draft)
