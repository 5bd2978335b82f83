"""The snapshot of the files on disk."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property, partial

from vibe_hooks.disk import inside
from vibe_hooks.errors import VibeError
from vibe_hooks.git import listings
from vibe_hooks.git.process import Process, environment
from vibe_hooks.git.repository import Repository, decode
from vibe_hooks.git.snapshot import (
    CHUNK,
    Index,
    Snapshot,
    bad_link,
    folders_among,
    missing_file,
    unicode_forms,
)
from vibe_hooks.git.sparse import hidden_files
from vibe_hooks.inputs.text import MAX_TEXT_BYTES, read_bytes
from vibe_hooks.text import shell_word

_DEEPEST_SEARCH = 4  # outside a repository, where the top may be a whole disk
_NEVER_SEARCHED = {".git", ".venv", "node_modules", "__pycache__"}


class WorkTree(Snapshot):
    """The files on disk below `root`, tracked or not, and those that a sparse checkout hides.

    It needs no repository.
    """

    def __init__(self, root: str, repo: Repository | None = None) -> None:
        self.root = root
        self.repo = repo

    @classmethod
    def of(cls, repo: Repository) -> "WorkTree":
        return cls(repo.root, repo)

    @cached_property
    def _hidden(self) -> dict[str, Snapshot]:
        """Each file outside the sparse checkout, and the index to read it from."""
        if self.repo:
            return dict.fromkeys(hidden_files(self.repo), Index(self.repo))
        return {}

    def files(self, folder: str = "") -> list[str]:
        walk = self._walk(folder)
        on_disk = [posixpath.join(parent, name) for parent, _, names in walk for name in names]
        prefix = posixpath.join(folder, "")
        return sorted(on_disk + [path for path in self._hidden if path.startswith(prefix)])

    def folders_named(self, name: str) -> list[str]:
        if self.repo is None:
            paths = []
            for parent, below, _ in self._walk(""):
                paths += [posixpath.join(parent, folder) for folder in below]
                if parent.count("/") >= _DEEPEST_SEARCH - 2:
                    below.clear()
        else:
            paths = listings.leads_to(self.repo, name)
        hidden = folders_among(self._hidden, name)
        return [
            path
            for path in folders_among(paths, name)
            if path in hidden or os.path.isdir(os.path.join(self.root, path))
        ]

    def exists(self, path: str) -> bool:
        return path in self._hidden or os.path.isfile(os.path.join(self.root, self._spelled(path)))

    def read(self, path: str, limit: int = MAX_TEXT_BYTES) -> bytes:
        if path in self._hidden:
            return self._hidden[path].read(path, limit)
        return read_bytes(self._file(path), path, limit)

    def chunks(self, path: str) -> Iterator[bytes]:
        if path in self._hidden:
            yield from self._hidden[path].chunks(path)
            return
        with open(self._file(path), "rb") as file:
            yield from iter(partial(file.read, CHUNK), b"")

    def blob_id(self, path: str) -> str | None:
        if path in self._hidden:
            return self._hidden[path].blob_id(path)
        if not self.exists(path):
            return None
        if path in self._unmodified:
            return self._unmodified[path]
        # Git hashes it, so that line endings and LFS are treated as in a commit.
        hashing = ("hash-object", "--", self._file(path))
        if self.repo:
            return decode(self.repo.run(*hashing)).strip()
        return decode(Process(self.root, hashing, environment(in_hook=False)).output()).strip()

    @cached_property
    def _unmodified(self) -> dict[str, str]:
        if self.repo:
            return listings.unmodified(self.repo)
        return {}

    def writable(self, path: str) -> str:
        """Where on disk to write a file."""
        if path in self._hidden:
            folder = shell_word(posixpath.dirname(path) or path)
            raise VibeError(
                f"{path} is outside your sparse checkout. Run: git sparse-checkout add {folder}"
            )
        return inside(self.root, path)

    def _spelled(self, path: str) -> str:
        forms = unicode_forms(path)
        return next((f for f in forms if os.path.lexists(os.path.join(self.root, f))), path)

    def _file(self, path: str) -> str:
        try:
            full = inside(self.root, self._spelled(path))
        except VibeError:
            raise bad_link(path) from None
        if not os.path.isfile(full):
            raise missing_file(path)
        return full

    def ignored(self, paths: Iterable[str]) -> list[str]:
        if self.repo:
            return listings.ignored(self.repo, paths)
        return []

    def _walk(self, folder: str) -> Iterator[tuple[str, list[str], list[str]]]:
        start = inside(self.root, folder)
        for parent, folders, names in os.walk(start):
            folders[:] = [name for name in folders if name not in _NEVER_SEARCHED]
            below = parent[len(start) :].replace(os.sep, "/").strip("/")
            yield posixpath.join(folder, below).rstrip("/"), folders, names
