"""One read-only view of the files of the work tree, the index or a commit.

Paths are relative to the top and use `/`. A symlink is followed only while it stays inside.
"""

import os
import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property

from vibe_hooks.disk import inside
from vibe_hooks.errors import InputError, VibeError
from vibe_hooks.git.repository import Repository, decode
from vibe_hooks.inputs.text import MAX_TEXT_BYTES, MEGABYTE, read_bytes, refuse_past

_LINK, _SUBMODULE = "120000", "160000"
_MAX_LINK_HOPS = 8
_DEEPEST_SEARCH = 4  # outside a repository, where the top may be a whole disk
_NEVER_SEARCHED = {".git", ".venv", "node_modules", "__pycache__"}


class Snapshot(ABC):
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

    def prefetch(self, paths: Iterable[str]) -> None:  # noqa: B027 - only git gains by it
        """Announce files that will be read, so that one git process fetches them all."""

    def ignored(self, paths: Iterable[str]) -> list[str]:
        """Those of the files that git ignores, and so no hook will see."""
        return []


class WorkTree(Snapshot):
    """The files on disk below `root`, tracked or not. It needs no repository."""

    def __init__(self, root: str, repo: Repository | None = None) -> None:
        self.root = root
        self.repo = repo

    @classmethod
    def of(cls, repo: Repository) -> "WorkTree":
        return cls(repo.root, repo)

    def files(self, folder: str = "") -> list[str]:
        return sorted(
            posixpath.join(parent, name)
            for parent, _, names in self._walk(folder)
            for name in names
        )

    def folders_named(self, name: str) -> list[str]:
        if self.repo is None:
            paths = []
            for parent, below, _ in self._walk(""):
                paths += [posixpath.join(parent, folder) for folder in below]
                if parent.count("/") >= _DEEPEST_SEARCH - 2:
                    below.clear()
        else:
            # Git's lists spare us a walk through ignored trees, which can be huge.
            listing = ("ls-files", "-z", "--others", "--exclude-standard")
            found = self.repo.run(*listing, "--cached", "--", f":(icase,glob)**/{name}/**")
            found += self.repo.run(*listing, "--ignored", "--directory")
            paths = decode(found).split("\0") + os.listdir(self.root)
        folders = _folders_named(paths, name)
        return [path for path in folders if os.path.isdir(os.path.join(self.root, path))]

    def exists(self, path: str) -> bool:
        return os.path.isfile(os.path.join(self.root, path))

    def read(self, path: str, limit: int = MAX_TEXT_BYTES) -> bytes:
        try:
            full = inside(self.root, path)
        except VibeError:
            raise _bad_link(path) from None
        if not os.path.isfile(full):
            raise InputError(path, None, "no such file", "Check the path.")
        return read_bytes(full, path, limit)

    def ignored(self, paths: Iterable[str]) -> list[str]:
        asked = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
        if self.repo is None or not asked:
            return []
        process = self.repo.start("check-ignore", "-z", "--stdin", stdin=asked)
        found = decode(process.stdout.read()).split("\0")[:-1]
        process.close()  # its exit status is 1 when nothing is ignored
        return [path.removeprefix("./") for path in found]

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
        self._contents: dict[str, bytes] = {}

    @abstractmethod
    def _list(self) -> Iterator[tuple[str, str, str]]:
        """The path, mode and object id of every entry."""

    @cached_property
    def _entries(self) -> dict[str, tuple[str, str]]:
        return {path: (mode, object_id) for path, mode, object_id in self._list()}

    def files(self, folder: str = "") -> list[str]:
        prefix = posixpath.join(folder, "")
        return sorted(p for p in self._entries if p.startswith(prefix) and self.exists(p))

    def folders_named(self, name: str) -> list[str]:
        return _folders_named(self._entries, name)

    def exists(self, path: str) -> bool:
        return path in self._entries and self._entries[path][0] != _SUBMODULE

    def read(self, path: str, limit: int = MAX_TEXT_BYTES) -> bytes:
        if not self.exists(path):
            raise InputError(path, None, "no such file", "Check the path.")
        target = path
        for _ in range(_MAX_LINK_HOPS):
            mode, object_id = self._entries[target]
            if object_id not in self._contents:
                self._fetch({object_id: path}, limit)
            content = self._contents[object_id]
            if mode != _LINK:
                refuse_past(limit, len(content), path)
                return content
            target = posixpath.normpath(posixpath.join(posixpath.dirname(target), decode(content)))
            if not self.exists(target):
                break
        raise _bad_link(path)

    def prefetch(self, paths: Iterable[str]) -> None:
        wanted = {self._entries[path][1]: path for path in paths if self.exists(path)}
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
                    fix = "In a partial clone, check the file out once."
                    raise InputError(path, None, "git does not have its content", fix)
                refuse_past(limit, int(header[2]), path)
                self._contents[object_id] = process.stdout.read(int(header[2]))
                process.stdout.read(1)
        finally:
            process.close()


class Index(_Stored):
    """What is staged. In a hook that is the index which `GIT_INDEX_FILE` names."""

    def _list(self) -> Iterator[tuple[str, str, str]]:
        for row in decode(self.repo.run("ls-files", "-z", "--stage")).split("\0")[:-1]:
            about, _, path = row.partition("\t")
            mode, object_id, _stage = about.split()
            yield path, mode, object_id


class Commit(_Stored):
    """The tree of a commit. `commit` is an id, such as `Repository.commit_id` gives."""

    def __init__(self, repo: Repository, commit: str) -> None:
        super().__init__(repo)
        self.commit = commit

    def _list(self) -> Iterator[tuple[str, str, str]]:
        listing = self.repo.run("ls-tree", "-r", "-z", "--full-tree", self.commit)
        for row in decode(listing).split("\0")[:-1]:
            about, _, path = row.partition("\t")
            mode, _kind, object_id = about.split()
            yield path, mode, object_id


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
