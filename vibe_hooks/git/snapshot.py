"""One read-only view of the files of the index, a commit or (in `work_tree`) the disk.

Paths are relative to the top and use `/`. A symlink is followed only while it stays inside.
"""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from unicodedata import normalize
from weakref import WeakKeyDictionary

from vibe_hooks.errors import InputError
from vibe_hooks.git import listings
from vibe_hooks.git.listings import LINK, SUBMODULE, TreeEntry
from vibe_hooks.git.repository import Repository, as_lines, decode
from vibe_hooks.inputs.text import MAX_TEXT_BYTES, MEGABYTE, refuse_past

_MAX_LINK_HOPS = 8
CHUNK = 256 << 10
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


class _InGit(Snapshot):
    """Files that git holds as objects."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self._contents = _FETCHED.setdefault(repo, {})

    @cached_property
    @abstractmethod
    def _entries(self) -> dict[str, TreeEntry]: ...

    def files(self, folder: str = "") -> list[str]:
        prefix = posixpath.join(folder, "")
        return sorted(p for p in self._entries if p.startswith(prefix) and self.exists(p))

    def folders_named(self, name: str) -> list[str]:
        return folders_among(self._entries, name)

    def exists(self, path: str) -> bool:
        return self._entry(path) is not None

    def _entry(self, path: str) -> TreeEntry | None:
        entry = next(filter(None, map(self._entries.get, unicode_forms(path))), None)
        if entry and entry.mode != SUBMODULE:
            return entry
        return None

    def _followed(self, path: str) -> str:
        """The id of the content at `path`, or at the end of the links that start there."""
        target, entry = path, self._entry(path)
        if entry is None:
            raise missing_file(path)
        for _ in range(_MAX_LINK_HOPS):
            if entry.mode != LINK:
                return entry.id
            named = decode(self._content(entry.id, path, MEGABYTE))
            target = posixpath.normpath(posixpath.join(posixpath.dirname(target), named))
            entry = self._entry(target)
            if entry is None:
                break
        raise bad_link(path)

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
            yield from iter(partial(process.stdout.read, CHUNK), b"")
        finally:
            failed = process.close()
        if failed:
            raise _not_fetched(path)

    def blob_id(self, path: str) -> str | None:
        if self.exists(path):
            return self._followed(path)
        return None

    def prefetch(self, paths: Iterable[str]) -> None:
        wanted = {entry.id: path for path in paths if (entry := self._entry(path))}
        try:
            self._fetch({i: p for i, p in wanted.items() if i not in self._contents}, MEGABYTE)
        except InputError:
            return  # `read` fetches the rest, and names the file that is at fault

    def _fetch(self, wanted: dict[str, str], limit: int) -> None:
        if not wanted:
            return
        process = self.repo.start("cat-file", "--batch", stdin=as_lines(wanted))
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


class Index(_InGit):
    """What is staged. In a hook that is the index which `GIT_INDEX_FILE` names."""

    @cached_property
    def _entries(self) -> dict[str, TreeEntry]:
        return listings.staged(self.repo)


class CommitTree(_InGit):
    """The tree of a commit. `commit` is an id, such as `Repository.commit_id` gives."""

    def __init__(self, repo: Repository, commit: str) -> None:
        super().__init__(repo)
        self.commit = commit

    @cached_property
    def _entries(self) -> dict[str, TreeEntry]:
        return listings.committed(self.repo, self.commit)


def unicode_forms(path: str) -> list[str]:
    """macOS may spell an accent as a letter and a mark, where a text spells it as one character."""
    if path.isascii():
        return [path]
    return [path, normalize("NFC", path), normalize("NFD", path)]


def folders_among(paths: Iterable[str], name: str) -> list[str]:
    found = set()
    for path in paths:
        if name in path.lower():
            parts = path.split("/")
            depth = next((at for at, part in enumerate(parts, 1) if part.lower() == name), 0)
            found.add("/".join(parts[:depth]))
    return sorted(found - {""}, key=lambda path: (path.count("/"), path))


def bad_link(path: str) -> InputError:
    return InputError(
        path, None, "a link that leads out of the project", "Replace it with a real file."
    )


def missing_file(path: str) -> InputError:
    return InputError(path, None, "no such file", "Check the path.")


def _not_fetched(path: str) -> InputError:
    fix = "In a partial clone, check the file out once."
    return InputError(path, None, "git does not have its content", fix)
