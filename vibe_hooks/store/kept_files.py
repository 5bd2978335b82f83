"""The one way to overwrite a user's file: a copy is kept first, and `restore` brings it back."""

import errno
import hashlib
import os
import stat
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from vibe_hooks.disk import inside, real_path
from vibe_hooks.errors import GitError, VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.sparse import refuse_hidden
from vibe_hooks.store.folders import home_folder
from vibe_hooks.store.kept_contents import kept_folder
from vibe_hooks.store.kept_copies import (
    DiskFile,
    Kept,
    adopt_old_rewinds,
    copy_file,
    copy_into,
    new_draft,
    read_version,
    sets_in,
)
from vibe_hooks.text import listed, printable

Versions = Mapping[str, DiskFile | None]

#: In a set's details: for each path, the fingerprints of what we ourselves may have left there.
LEFT = "left"
#: In a set's details: its maker meant to put the files back, and has not done so yet.
UNFINISHED = "unfinished"
_MISSING = "missing"


class MovedOnError(VibeError):
    """Files that have changed since we last wrote or read them."""

    def __init__(self, paths: list[str]) -> None:
        names = listed([printable(path) for path in paths])
        super().__init__(f"{names} changed in the meantime, so nothing was overwritten.")
        self.paths = paths


def fingerprint(version: DiskFile | None) -> str:
    """Of the content alone."""
    if version is None:
        return _MISSING
    digest = hashlib.sha256(version.content).hexdigest()
    if version.is_link:
        return f"link:{digest}"
    return digest


def fingerprint_at(place: str) -> str:
    """The same, of a file of any size on disk."""
    if os.path.islink(place) or not os.path.isfile(place):
        return fingerprint(read_version(place))
    with open(place, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def home_store() -> str | None:
    """Where copies go that have no repository to hold them."""
    home = home_folder()
    if not home:
        return None
    return os.path.join(home, "kept")


class KeptFiles:
    """Overwrites files below `root`, and brings them back. Paths are from `root`, with slashes."""

    def __init__(self, root: str, repo: Repository | None = None) -> None:
        self.root = real_path(root)
        self.repo = repo
        self._stamps: set[tuple[str, int, int]] = set()  # path, size and second of what we replaced
        if repo is not None:
            self.folder, self.work_tree = kept_folder(repo), repo.work_tree_name
        elif folder := home_store():
            self.folder, self.work_tree = folder, self.root
        else:
            raise VibeError("there is no home folder to keep a copy in. Set HOME.")

    @classmethod
    def of(cls, repo: Repository) -> "KeptFiles":
        return cls(repo.root, repo)

    @classmethod
    def around(cls, folder: str) -> "KeptFiles":
        """For the work tree that holds `folder` or, if there is none, for the folder itself."""
        try:
            repo = Repository.at(folder)
        except GitError:
            return cls(folder)
        return cls.of(repo)

    def place(self, path: str) -> str:
        """The file itself may be a link; a folder above it must not lead out of the work tree."""
        folder, name = os.path.split(path)
        return os.path.join(inside(self.root, folder), name)

    def read(self, path: str) -> DiskFile | None:
        return read_version(self.place(path))

    def sets(self) -> list[Kept]:
        """All that was kept of this work tree, oldest first."""
        return [kept for kept in self.all_sets() if kept.work_tree in (self.work_tree, self.root)]

    def all_sets(self) -> list[Kept]:
        """Those of the repository's other work trees too, and those that a purge has spared."""
        found = []
        if self.repo is not None:
            adopt_old_rewinds(self.repo)
            found += sets_in(self.folder)
        if folder := home_store():
            found += [kept for kept in sets_in(folder) if kept.work_tree == self.root]
        return sorted(found, key=lambda kept: kept.order)

    def keep(
        self, action: str, paths: Iterable[str], details: Mapping[str, Any] | None = None
    ) -> Kept:
        """Copy files that something else is about to change. `action` names the command."""
        paths = list(dict.fromkeys(paths))
        self._refuse_unwritable(paths)
        manifest = {"action": action, "work_tree": self.work_tree, "details": details or {}}
        name = f"{action}-{os.urandom(3).hex()}"
        return copy_into(self.folder, self.root, paths, manifest, name)

    def overwrite(
        self,
        action: str,
        versions: Versions,
        *,
        expected: Versions | None = None,
        details: Mapping[str, Any] | None = None,
    ) -> Kept:
        """Keep copies, then write these versions; None deletes.

        `expected` is what the caller read earlier. If a file is no longer that, nothing is written.
        """
        left = {path: [fingerprint(version)] for path, version in versions.items()}
        kept = self.keep(action, versions, {**(details or {}), LEFT: left})
        moved = []
        for path, version in (expected or {}).items():
            if fingerprint_at(self.place(path)) != fingerprint(version):
                moved.append(path)
        if moved:
            kept.delete()
            raise MovedOnError(moved)
        self.write(kept, versions)
        return kept

    def write(self, kept: Kept, versions: Versions) -> None:
        """Write files of which `kept` already holds the copies."""
        self.expect(kept, {path: fingerprint(version) for path, version in versions.items()})
        for path in sorted(versions, key=lambda path: versions[path] is not None):
            version = versions[path]
            draft = new_draft(self.folder)
            if version is not None:
                _write_draft(draft, version, self.place(path))
            self._replace(path, draft)

    def expect(self, kept: Kept, fingerprints: Mapping[str, str]) -> None:
        """Record that these contents are our own doing, so that they may be replaced unasked."""
        left = kept.details.setdefault(LEFT, {})
        for path, mark in fingerprints.items():
            if path not in kept.paths:
                raise ValueError(f"no copy was kept of {path}")
            left[path] = sorted({*left.get(path, ()), mark})
        kept.save()

    def differing(self, kept: Kept) -> list[str]:
        """The files that are not as their copies are, in content or in mode."""
        found = []
        for path in kept.paths:
            place, copy = self.place(path), kept.place(path)
            if _mode(place) != _mode(copy) or fingerprint_at(place) != fingerprint_at(copy):
                found.append(path)
        return found

    def moved_on(self, kept: Kept) -> list[str]:
        """The files that are neither as their copies are, nor as we left them."""
        found = []
        for path in kept.paths:
            ours = [fingerprint_at(kept.place(path)), *kept.details.get(LEFT, {}).get(path, ())]
            if fingerprint_at(self.place(path)) not in ours:
                found.append(path)
        return found

    def bring_back(self, kept: Kept, paths: Iterable[str]) -> Kept:
        """Put these copies back, and return the set that holds what they replaced.

        Leave out the paths that have `moved_on`, unless the user has agreed.
        """
        left = {path: [fingerprint_at(kept.place(path))] for path in paths}
        replaced = self.keep("restore", left, {LEFT: left})
        self._put_back(kept, list(left))
        return replaced

    def give_back(self, kept: Kept) -> list[str]:
        """End a temporary change: put back all files but those that have moved on; return those.

        The copies are deleted, unless a file has moved on.
        """
        moved = self.moved_on(kept)
        self._put_back(kept, [path for path in self.differing(kept) if path not in moved])
        if moved:
            kept.details.pop(UNFINISHED, None)
            kept.save()
        else:
            kept.delete()
        return moved

    def _put_back(self, kept: Kept, paths: list[str]) -> None:
        for path in sorted(paths, key=lambda path: _mode(kept.place(path)) is not None):
            draft = new_draft(self.folder)
            copy_file(kept.place(path), draft)
            self._replace(path, draft)

    def _refuse_unwritable(self, paths: list[str]) -> None:
        if self.repo is not None:
            refuse_hidden(self.repo, paths)
        for path in paths:
            place = self.place(path)
            if os.path.islink(place):
                continue
            # A folder may give way to a file only if all that it holds is kept too.
            for top, _, names in os.walk(place):
                for name in names:
                    held = os.path.relpath(os.path.join(top, name), self.root)
                    if held.replace(os.sep, "/") not in paths:
                        raise VibeError(f"{printable(path)} is a folder now. Move it away first.")

    def _replace(self, path: str, draft: str) -> None:
        """Drafts lie in the store, so a kill leaves none in the work tree. Without one, delete."""
        place = self.place(path)
        if not os.path.lexists(draft):
            if _mode(place) is not None:
                os.unlink(place)
                self._remove_empty_folders(os.path.dirname(place))
            return
        os.makedirs(os.path.dirname(place), exist_ok=True)
        self._make_look_changed(place, draft)
        try:
            os.replace(draft, place)
        except OSError as error:
            if error.errno != errno.EXDEV:
                os.unlink(draft)
                raise OSError(error.errno, error.strerror, place) from None
            beside = f"{place}.{os.path.basename(draft)}"  # the store is on another disk
            copy_file(draft, beside)
            os.replace(beside, place)
            os.unlink(draft)

    def _make_look_changed(self, place: str, draft: str) -> None:
        """Python would run stale bytecode for a file of the same size and second as before."""
        if not os.path.isfile(place) or os.path.islink(draft):
            return
        old = os.stat(place)
        self._stamps.add((place, old.st_size, int(old.st_mtime)))
        new = os.stat(draft)
        while (place, new.st_size, int(new.st_mtime)) in self._stamps:
            time.sleep(0.05)
            os.utime(draft)
            new = os.stat(draft)

    def _remove_empty_folders(self, folder: str) -> None:
        """As git does: an empty folder can still be imported as a package."""
        with suppress(OSError):
            while folder not in (self.root, os.getcwd()):
                os.rmdir(folder)
                folder = os.path.dirname(folder)


def overwrite_file(place: str, content: bytes, action: str) -> Kept | None:
    """Write one file, anywhere. If that replaces other content, return the set that holds it."""
    folder, name = os.path.split(real_path(place))
    os.makedirs(folder, exist_ok=True)
    present = fingerprint_at(os.path.join(folder, name))
    if present == fingerprint(DiskFile(content)):
        return None
    files = KeptFiles.around(folder)
    path = os.path.relpath(os.path.join(folder, name), files.root).replace(os.sep, "/")
    kept = files.overwrite(action, {path: DiskFile(content)})
    if present == _MISSING:
        kept.delete()
        return None
    return kept


def _mode(place: str) -> int | None:
    """None unless it is a file or a link."""
    if os.path.islink(place):
        return stat.S_IFLNK
    if os.path.isfile(place):
        return stat.S_IMODE(os.stat(place).st_mode)
    return None


def _write_draft(draft: str, version: DiskFile, place: str) -> None:
    if version.is_link:
        os.symlink(os.fsdecode(version.content), draft)
        return
    with open(draft, "xb") as file:
        file.write(version.content)
        file.flush()
        os.fsync(file.fileno())
    if version.mode is not None:
        os.chmod(draft, version.mode)
    elif os.path.isfile(place) and not os.path.islink(place):
        os.chmod(draft, stat.S_IMODE(os.stat(place).st_mode))
