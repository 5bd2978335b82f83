"""Compares files with what a step recorded of them: in a version, and else on disk."""

import hashlib
import json
import os
import posixpath
from enum import Enum
from functools import cache, cached_property
from typing import TYPE_CHECKING

from vibe_hooks.errors import InputError
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.research.claims.pins import digest_of
from vibe_hooks.research.freshness.hashes import Hashes
from vibe_hooks.research.freshness.steps import Recorded
from vibe_hooks.research.project import Project

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_NO_DATA = (".git", ".dvc", ".dvcignore")


class FileState(Enum):
    """How a file compares with its record."""

    SAME = "same"
    CHANGED = "changed"
    GONE = "gone"
    #: Git does not carry it, and this clone has no copy.
    ABSENT = "absent"


class Files:
    """The files of one version of a project, and those on disk that git does not hold.

    With `until`, a time, the files on disk that were written after it are taken to be absent.
    """

    def __init__(self, project: Project, until: float | None = None) -> None:
        self._snapshot = project.snapshot
        self._until = until
        self.hashes = Hashes(project.repo)
        self._disk: WorkTree | None = None
        if isinstance(project.snapshot, WorkTree):
            self._disk = project.snapshot
        elif project.repo and not project.repo.bare:
            self._disk = WorkTree.of(project.repo)
        self.state = cache(self._state)
        #: The files that were compared on disk, though the version is a commit.
        self.seen_on_disk: set[str] = set()

    def _state(self, path: str, recorded: Recorded) -> FileState:
        if recorded.is_folder and recorded.digest.startswith("md5:"):
            return self._dvc_folder_state(path, recorded)
        if recorded.is_folder:
            return self._data_set_state(path, recorded)
        has = self._has(path, recorded.digest)
        if has is None:
            return self._missing(path, recorded)
        if has or self._is_respaced(path, recorded):
            return FileState.SAME
        return FileState.CHANGED

    def _has(self, path: str, digest: str) -> bool | None:
        """None if there is no such file."""
        if self._is_stored(path):
            try:
                return self.hashes.stored_has(self._snapshot, path, digest)
            except InputError:
                pass  # a link that leads out of the work tree, where the disk may have it
        if place := self._place(path):
            return self.hashes.file_has(place, digest)
        return None

    def _is_stored(self, path: str) -> bool:
        """Whether git has the content that counts, as it has for a sparse checkout's files."""
        if self._disk is self._snapshot and self._place(path):
            return False
        return self._snapshot.exists(path)

    def _place(self, path: str) -> str | None:
        if self._disk is None or "\0" in path:
            return None
        place = os.path.join(self._disk.root, path)
        if not os.path.isfile(place):
            return None
        if self._until is not None and os.path.getmtime(place) > self._until:
            return None
        if self._disk is not self._snapshot:
            self.seen_on_disk.add(path)
        return place

    def changed_at(self, path: str) -> float | None:
        """When a file that git does not carry came to be as it is on disk."""
        place = self._place(path)
        if place is None or not self._is_left_out(path):
            return None
        return max(os.path.getmtime(place), os.path.getctime(place))

    def _is_respaced(self, path: str, recorded: Recorded) -> bool:
        return bool(recorded.text_digest) and recorded.text_digest == digest_of(
            self._snapshot, path
        )

    def _missing(self, path: str, recorded: Recorded) -> FileState:
        if recorded.outside_git or self._snapshot.exists(path) or self._is_left_out(path):
            return FileState.ABSENT
        for moved in self._by_name.get(posixpath.basename(path), []):
            if self._has(moved, recorded.digest):
                return FileState.SAME
        return FileState.GONE

    def _is_left_out(self, path: str) -> bool:
        if path.startswith("../") or os.path.isabs(path):
            return True
        return bool(self._disk and self._disk.ignored([path]))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for path in self._snapshot.files():
            names.setdefault(posixpath.basename(path), []).append(path)
        return names

    def below(self, folder: str) -> list[str]:
        """A folder's files in this version, with those on disk that git ignores."""
        if self._disk is None:
            return self._snapshot.files(folder)
        on_disk = []
        top = os.path.join(self._disk.root, folder)
        for parent, folders, names in os.walk(top):
            folders[:] = [name for name in folders if name not in _NO_DATA]
            inner = os.path.relpath(parent, top).replace(os.sep, "/")
            on_disk += [posixpath.normpath(f"{folder}/{inner}/{name}") for name in names]
        if self._disk is self._snapshot or folder.startswith("../"):
            return sorted(on_disk)
        ignored = self._disk.ignored(on_disk)
        self.seen_on_disk.update(ignored)
        return sorted({*self._snapshot.files(folder), *ignored})

    def _data_set_state(self, folder: str, recorded: Recorded) -> FileState:
        """A run records a folder as a whole only if git holds none of it."""
        if self._disk is None or not os.path.isdir(os.path.join(self._disk.root, folder)):
            return FileState.ABSENT
        if self.hashes.of_folder(os.path.join(self._disk.root, folder)) == recorded.digest:
            return FileState.SAME
        self.seen_on_disk.add(folder)
        return FileState.CHANGED

    def _dvc_folder_state(self, folder: str, recorded: Recorded) -> FileState:
        """DVC's hash of a folder is that of the list of its files' hashes."""
        listing, paths = [], self.below(folder)
        self._snapshot.prefetch(paths)
        for path in paths:
            if posixpath.basename(path) in _NO_DATA or self._dvc_ignores.match_file(path):
                continue
            if digest := self._md5(path):
                name = path.removeprefix(f"{folder}/")
                listing.append({"md5": digest.removeprefix("md5:"), "relpath": name})
        if not listing:
            return FileState.ABSENT
        if self.seen_on_disk.intersection(paths):
            self.seen_on_disk.add(folder)
        content = json.dumps(listing).encode()
        if recorded.digest == f"md5:{hashlib.md5(content, usedforsecurity=False).hexdigest()}.dir":
            return FileState.SAME
        return FileState.CHANGED

    @cached_property
    def _dvc_ignores(self) -> "GitIgnoreSpec":
        from pathspec import GitIgnoreSpec

        lines = []
        if self._snapshot.exists(".dvcignore"):
            lines = self._snapshot.read(".dvcignore").decode(errors="replace").splitlines()
        return GitIgnoreSpec.from_lines(lines)

    def _md5(self, path: str) -> str | None:
        if self._is_stored(path):
            return self.hashes.of_stored(self._snapshot, path, "md5")
        if place := self._place(path):
            return self.hashes.of_file(place, "md5")
        return None
