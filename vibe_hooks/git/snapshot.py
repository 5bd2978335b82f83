"""One read-only view of the files of the work tree, the index or a commit.

Paths are relative to the top and use `/`. A symlink is followed only while it stays inside.
"""

import os
import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from unicodedata import normalize
from weakref import WeakKeyDictionary

from vibe_hooks.disk import inside
from vibe_hooks.errors import InputError, VibeError
from vibe_hooks.git import listings
from vibe_hooks.git.listings import LINK, SUBMODULE, TreeEntry
from vibe_hooks.git.process import Process, environment
from vibe_hooks.git.repository import Repository, decode
from vibe_hooks.git.sparse import hidden_files
from vibe_hooks.inputs.text import MAX_TEXT_BYTES, MEGABYTE, read_bytes, refuse_past
from vibe_hooks.text import shell_word

_MAX_LINK_HOPS = 8
_CHUNK = 256 << 10
_DEEPEST_SEARCH = 4  # outside a repository, where the top may be a whole disk
_NEVER_SEARCHED = {".git", ".venv", "node_modules", "__pycache__"}
# By blob id. Versions of a project have most of their files in common.
_FETCHED: WeakKeyDictionary[Repository, dict[str, bytes]] = WeakKeyDictionary()


class Snapshot(ABC):
    """The files of a project as they are, or were, in one place."""

    @abstractmethod
    def files(self, folder: str = "") -> list[str]:
        """Every file below `folder`, sorted."""

    @abstractmethod
    def folders_named(self, name: str) -> list[str]:
        """Every folder of this lower-case name, in any letter case and at any depth."""

    @abstractmethod
    def exists(self, path: str) -> bool:
        """Whether there is a file at `path`."""

    @abstractmethod
    def read(self, path: str, limit: int = MAX_TEXT_BYTES) -> bytes:
        """A file's content; `InputError` if it is missing, too large or a link that leads out."""

    @abstractmethod
    def chunks(self, path: str) -> Iterator[bytes]:
        """A file's content piece by piece, however large it is."""

    @abstractmethod
    def blob_id(self, path: str) -> str | None:
        """Git's id of a file's content, the same on disk as once committed; None without a file."""

    def prefetch(self, paths: Iterable[str]) -> None:  # noqa: B027 - only git gains by it
        """Announce files that will be read, so that one git process fetches them all."""

    def ignored(self, paths: Iterable[str]) -> list[str]:
        """Those of the files that git ignores, and so no hook will see."""
        return []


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
        return dict.fromkeys(hidden_files(self.repo), Index(self.repo)) if self.repo else {}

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
        hidden = _folders_named(self._hidden, name)
        return [
            path
            for path in _folders_named(paths, name)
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
            yield from iter(partial(file.read, _CHUNK), b"")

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
        return listings.unmodified(self.repo) if self.repo else {}

    def writable(self, path: str) -> str:
        """Where on disk to write a file."""
        if path in self._hidden:
            folder = shell_word(posixpath.dirname(path) or path)
            raise VibeError(
                f"{path} is outside your sparse checkout. Run: git sparse-checkout add {folder}"
            )
        return inside(self.root, path)

    def _spelled(self, path: str) -> str:
        forms = _unicode_forms(path)
        return next((f for f in forms if os.path.lexists(os.path.join(self.root, f))), path)

    def _file(self, path: str) -> str:
        try:
            full = inside(self.root, self._spelled(path))
        except VibeError:
            raise _bad_link(path) from None
        if not os.path.isfile(full):
            raise _missing(path)
        return full

    def ignored(self, paths: Iterable[str]) -> list[str]:
        return listings.ignored(self.repo, paths) if self.repo else []

    def _walk(self, folder: str) -> Iterator[tuple[str, list[str], list[str]]]:
        start = inside(self.root, folder)
        for parent, folders, names in os.walk(start):
            folders[:] = [name for name in folders if name not in _NEVER_SEARCHED]
            below = parent[len(start) :].replace(os.sep, "/").strip("/")
            yield posixpath.join(folder, below).rstrip("/"), folders, names


class _Stored(Snapshot):
    """Files that git holds as objects."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self._contents = _FETCHED.setdefault(repo, {})

    @abstractmethod
    def _list(self) -> dict[str, TreeEntry]: ...

    @cached_property
    def _entries(self) -> dict[str, TreeEntry]:
        return self._list()

    def files(self, folder: str = "") -> list[str]:
        prefix = posixpath.join(folder, "")
        return sorted(p for p in self._entries if p.startswith(prefix) and self.exists(p))

    def folders_named(self, name: str) -> list[str]:
        return _folders_named(self._entries, name)

    def exists(self, path: str) -> bool:
        return self._entry(path) is not None

    def _entry(self, path: str) -> TreeEntry | None:
        entry = next(filter(None, map(self._entries.get, _unicode_forms(path))), None)
        return entry if entry and entry.mode != SUBMODULE else None

    def _followed(self, path: str) -> str:
        """The id of the content at `path`, or at the end of the links that start there."""
        target, entry = path, self._entry(path)
        if entry is None:
            raise _missing(path)
        for _ in range(_MAX_LINK_HOPS):
            if entry.mode != LINK:
                return entry.id
            named = decode(self._content(entry.id, path, MEGABYTE))
            target = posixpath.normpath(posixpath.join(posixpath.dirname(target), named))
            entry = self._entry(target)
            if entry is None:
                break
        raise _bad_link(path)

    def _content(self, blob: str, path: str, limit: int) -> bytes:
        if blob not in self._contents:
            self._fetch({blob: path}, limit)
        refuse_past(limit, len(self._contents[blob]), path)
        return self._contents[blob]

    def read(self, path: str, limit: int = MAX_TEXT_BYTES) -> bytes:
        return self._content(self._followed(path), path, limit)

    def chunks(self, path: str) -> Iterator[bytes]:
        process = self.repo.start("cat-file", "blob", self._followed(path))
        try:
            yield from iter(partial(process.stdout.read, _CHUNK), b"")
        finally:
            failed = process.close()
        if failed:
            raise _not_fetched(path)

    def blob_id(self, path: str) -> str | None:
        return self._followed(path) if self.exists(path) else None

    def prefetch(self, paths: Iterable[str]) -> None:
        wanted = {entry.id: path for path in paths if (entry := self._entry(path))}
        try:
            self._fetch({i: p for i, p in wanted.items() if i not in self._contents}, MEGABYTE)
        except InputError:
            return  # `read` fetches the rest, and names the file that is at fault

    def _fetch(self, wanted: dict[str, str], limit: int) -> None:
        if not wanted:
            return
        process = self.repo.start("cat-file", "--batch", stdin="\n".join([*wanted, ""]).encode())
        try:
            for object_id, path in wanted.items():
                header = process.stdout.readline().split()
                if len(header) != 3:
                    raise _not_fetched(path)
                refuse_past(limit, int(header[2]), path)
                self._contents[object_id] = process.stdout.read(int(header[2]))
                process.stdout.read(1)
        finally:
            process.close()


class Index(_Stored):
    """What is staged. In a hook that is the index which `GIT_INDEX_FILE` names."""

    def _list(self) -> dict[str, TreeEntry]:
        return listings.staged(self.repo)


class CommitTree(_Stored):
    """The tree of a commit. `commit` is an id, such as `Repository.commit_id` gives."""

    def __init__(self, repo: Repository, commit: str) -> None:
        super().__init__(repo)
        self.commit = commit

    def _list(self) -> dict[str, TreeEntry]:
        return listings.committed(self.repo, self.commit)


def _unicode_forms(path: str) -> list[str]:
    """macOS may spell an accent as a letter and a mark, where a text spells it as one character."""
    return [path] if path.isascii() else [path, normalize("NFC", path), normalize("NFD", path)]


def _folders_named(paths: Iterable[str], name: str) -> list[str]:
    found = set()
    for path in paths:
        if name in path.lower():
            parts = path.split("/")
            depth = next((at for at, part in enumerate(parts, 1) if part.lower() == name), 0)
            found.add("/".join(parts[:depth]))
    return sorted(found - {""}, key=lambda path: (path.count("/"), path))


def _bad_link(path: str) -> InputError:
    return InputError(
        path, None, "a link that leads out of the project", "Replace it with a real file."
    )


def _missing(path: str) -> InputError:
    return InputError(path, None, "no such file", "Check the path.")


def _not_fetched(path: str) -> InputError:
    fix = "In a partial clone, check the file out once."
    return InputError(path, None, "git does not have its content", fix)
