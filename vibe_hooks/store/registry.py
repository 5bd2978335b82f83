"""The repositories in which hooks have run or were installed: a small file each, under HOME.

A repository is known by a random id in its git directory, so it stays the same one when moved.
"""

from __future__ import annotations

import os

from vibe_hooks.disk import write_atomically
from vibe_hooks.errors import GitError, VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.store.folders import home_folder, state_dir
from vibe_hooks.store.journal import Journal

_ID_FILE = "repository-id"
_ID_LENGTH = 16


def remember(repo: Repository) -> str | None:
    """Register the repository where it is now, and return its id; None if that cannot be written.

    Usually this reads two small files, so any hook can afford it.
    """
    folder = _folder()
    if folder is None:
        return None
    name = _id_in(repo.common_dir)
    if name and _entry(folder, name)[0] == repo.common_dir:
        return name
    try:
        with Journal.of(repo).lock:
            name = own_id(repo)
            if name is None:
                name = os.urandom(_ID_LENGTH // 2).hex()
                write_atomically(os.path.join(state_dir(repo), _ID_FILE), name.encode())
            entry = os.fsencode(f"{repo.common_dir}\0{repo.root}")
            write_atomically(os.path.join(folder, name), entry, 0o600)
    except (OSError, VibeError):
        return None
    return name


def own_id(repo: Repository) -> str | None:
    """None if it has none yet, or only that of the repository that it was copied from."""
    name, folder = _id_in(repo.common_dir), _folder()
    if name and folder:
        place = _entry(folder, name)[0]
        if place and _id_in(place) == name and not os.path.samefile(place, repo.common_dir):
            return None
    return name


def forget(repo: Repository) -> list[str]:
    """Delete all that HOME holds under this repository's id, and return the paths.

    Call it while the repository's own state, which holds the id, is still there.
    """
    name, home = own_id(repo), home_folder()
    if not name or not home:
        return []
    paths = [os.path.join(top, n) for top, _, names in os.walk(home) for n in names if name in n]
    for path in paths:
        os.unlink(path)
    for folder in (*map(os.path.dirname, paths), home, os.path.dirname(home)):
        if os.path.isdir(folder) and not os.path.islink(folder) and not os.listdir(folder):
            os.rmdir(folder)
    return paths


def ids() -> list[str]:
    folder = _folder()
    if not folder or not os.path.isdir(folder):
        return []
    return os.listdir(folder)


def repositories() -> list[Repository]:
    """Each registered one that is still where it was last seen, by path. For commands."""
    found = [repo for name in ids() for repo in _registered_as(name)]
    return sorted(found, key=lambda repo: repo.root)


def missing() -> list[tuple[str, str]]:
    """Each registered one that was moved or deleted: where it was, and the file that says so."""
    folder = _folder() or ""
    found = []
    for name in ids():
        common_dir, root = _entry(folder, name)
        if common_dir and not _registered_as(name):
            found.append((root, os.path.join(folder, name)))
    return sorted(found)


def _registered_as(name: str) -> list[Repository]:
    common_dir, root = _entry(_folder() or "", name)
    if not common_dir or _id_in(common_dir) != name:
        return []
    return _open(common_dir, root)


def _open(common_dir: str, root: str) -> list[Repository]:
    """By its main work tree; else by the one that registered it, or by its git directory."""
    for place in (os.path.dirname(common_dir), root, common_dir):
        try:
            repo = Repository.at(place)
        except GitError:
            continue
        if repo.common_dir == common_dir:
            return [repo]
    return []


def _folder() -> str | None:
    home = home_folder()
    return home and os.path.join(home, "repositories")


def _id_in(common_dir: str) -> str | None:
    name = _read(os.path.join(common_dir, "vibe-hooks", _ID_FILE))
    if len(name) != _ID_LENGTH or not name.isalnum():
        return None
    return name


def _entry(folder: str, name: str) -> tuple[str, str]:
    """The git directory and the work tree that are registered under an id; empty if none are."""
    common_dir, _, root = _read(os.path.join(folder, name)).partition("\0")
    return common_dir, root


def _read(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""
