"""Copies of files that we overwrote, as they lie in the private store.

A set of copies is a folder with `manifest.json` and the files under `files/`, each with its own
mode. It appears whole or not at all, and before any file is touched.
"""

import json
import os
import shutil
import stat
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vibe_hooks import clock
from vibe_hooks.disk import make_folders, write_atomically
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.json_object import parse_object, spell
from vibe_hooks.store.kept_contents import kept_folder

MANIFEST = "manifest.json"
_DRAFT = "draft-"


@dataclass(frozen=True)
class DiskFile:
    """A file's content and permissions, or a link's target. Where there is no file, use None.

    Without a `mode`, a file that is written keeps the permissions of the one that it replaces.
    """

    content: bytes
    mode: int | None = None
    is_link: bool = False


def read_version(place: str) -> DiskFile | None:
    """None if no file or link is there."""
    if os.path.islink(place):
        return DiskFile(os.fsencode(os.readlink(place)), is_link=True)
    if not os.path.isfile(place):
        return None
    with open(place, "rb") as file:
        return DiskFile(file.read(), stat.S_IMODE(os.fstat(file.fileno()).st_mode))


def copy_file(source: str, target: str) -> None:
    """Copy a file of any size with its mode, or a link. Anything else is passed over."""
    if os.path.islink(source):
        os.symlink(os.readlink(source), target)
    elif os.path.isfile(source):
        with open(source, "rb") as original, open(target, "xb") as copy:
            os.chmod(target, stat.S_IMODE(os.fstat(original.fileno()).st_mode))
            shutil.copyfileobj(original, copy)
            copy.flush()
            os.fsync(copy.fileno())


def delete_folder(folder: str) -> None:
    for top, _, names in os.walk(folder):
        for name in names:
            path = os.path.join(top, name)
            if not os.path.islink(path):
                os.chmod(path, 0o600)  # Windows deletes no read-only file
    shutil.rmtree(folder)


class Kept:
    """Some files of one work tree, as they were at one moment."""

    def __init__(self, folder: str, manifest: Mapping[str, Any]) -> None:
        self.folder = folder
        self.id = os.path.basename(folder)
        self.action = str(manifest["action"])
        self.time = float(manifest["time"])
        self.order = int(manifest["order"])
        self.work_tree = str(manifest["work_tree"])
        #: A path that has no copy did not exist.
        self.paths = [str(path) for path in manifest["paths"]]
        #: Plain values of the maker's own.
        self.details: dict[str, Any] = dict(manifest["details"])

    @classmethod
    def at(cls, folder: str) -> "Kept | None":
        """None if the folder is gone, or holds no manifest that can be read."""
        try:
            with open(os.path.join(folder, MANIFEST), "rb") as file:
                return cls(folder, parse_object(file.read()) or {})
        except (OSError, KeyError, TypeError, ValueError):
            return None

    def place(self, path: str) -> str:
        return os.path.join(self.folder, "files", path)

    def version(self, path: str) -> DiskFile | None:
        return read_version(self.place(path))

    def save(self) -> None:
        """Write the manifest, after a change to `details` or `work_tree`."""
        names = ("action", "time", "order", "work_tree", "paths", "details")
        content = spell({name: getattr(self, name) for name in names}).encode()
        write_atomically(os.path.join(self.folder, MANIFEST), content, 0o600)

    def delete(self) -> None:
        """Renamed first, so that a kill cannot leave a set in which files seem not to exist."""
        doomed = new_draft(os.path.dirname(self.folder))
        try:
            os.rename(self.folder, doomed)
        except FileNotFoundError:
            return
        delete_folder(doomed)


def new_draft(store: str) -> str:
    """An unused name in `store`, which no listing takes for a set of copies."""
    return os.path.join(store, _DRAFT + os.urandom(6).hex())


def sets_in(store: str) -> list[Kept]:
    """Oldest first."""
    found = []
    for name in _names(store):
        kept = Kept.at(os.path.join(store, name))
        if kept is not None and not name.startswith(_DRAFT):
            found.append(kept)
    return sorted(found, key=lambda kept: kept.order)


def copy_into(
    store: str, root: str, paths: Iterable[str], manifest: Mapping[str, Any], name: str
) -> Kept:
    """Make a set. `manifest` gives its `action`, `work_tree` and `details`."""
    draft = new_draft(store)
    make_folders(store, 0o700)
    _delete_old_drafts(store)
    os.mkdir(draft, 0o700)
    fields = {"time": clock.now(), "order": time.time_ns(), "paths": list(paths), **manifest}
    kept = Kept(draft, fields)
    try:
        for path in kept.paths:
            source = os.path.join(root, path)
            if os.path.isfile(source) or os.path.islink(source):
                os.makedirs(os.path.dirname(kept.place(path)), exist_ok=True)
                copy_file(source, kept.place(path))
        kept.save()
    except BaseException:
        delete_folder(draft)
        raise
    os.rename(draft, os.path.join(store, name))
    return Kept(os.path.join(store, name), fields)


def _delete_old_drafts(store: str) -> None:
    """What a killed command left. A draft is never the only copy of anything."""
    for draft in Path(store).glob(f"{_DRAFT}*"):
        with suppress(OSError):
            if time.time() - draft.lstat().st_ctime < clock.DAY:
                continue
            if draft.is_dir() and not draft.is_symlink():
                delete_folder(str(draft))
            else:
                draft.unlink()


def _names(store: str) -> list[str]:
    try:
        return os.listdir(store)
    except (FileNotFoundError, NotADirectoryError):
        return []


def adopt_old_rewinds(repo: Repository) -> None:
    """Move into the store the copies that release 0.2 kept in each work tree's git directory."""
    common = Path(repo.common_dir)
    for git_dir in [common, *common.glob("worktrees/*")]:
        rewinds = git_dir / "vibe-hooks" / "rewinds"
        for listing in sorted(rewinds.glob("[0-9]*-*/paths.json")):
            try:
                _adopt(listing, git_dir.relative_to(common).as_posix(), kept_folder(repo))
            except (OSError, TypeError, ValueError):
                continue  # it stays where it is


def _adopt(listing: Path, work_tree: str, store: str) -> None:
    number, _, action = listing.parent.name.partition("-")
    manifest = {
        "action": action,
        "time": listing.stat().st_mtime,
        "order": int(number),  # before all that this release has kept
        "work_tree": work_tree,
        "paths": json.loads(listing.read_bytes()),
        "details": {"undone": (listing.parent / "undone").exists()},
    }
    Kept(str(listing.parent), manifest).save()
    make_folders(store, 0o700)
    listing.parent.rename(Path(store, f"{action}-{os.urandom(3).hex()}"))
