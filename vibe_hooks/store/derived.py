"""The one store for all that can be rebuilt: tables of plain values by key.

No answer depends on it. What is missing, damaged, or was made by another release or from other
inputs reads as absent, and a write that fails is dropped. A table is spread over small files that
are replaced whole, so a hook's cost does not grow with it and no lock is needed.
"""

from __future__ import annotations

import marshal
import os
from zlib import crc32

from vibe_hooks import __version__
from vibe_hooks.disk import make_folders, make_private, write_atomically
from vibe_hooks.errors import VibeError
from vibe_hooks.store.folders import state_dir
from vibe_hooks.store.lock import TracelessLock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

    from vibe_hooks.git.repository import Repository

FOLDER = ".vibe-check/cache"

_KEYS_PER_FILE = 32
_MARSHAL_FORMAT = 4  # the same in every Python that we support


class DerivedTable:
    """Plain values (numbers, texts, bytes, None, and lists, tuples, sets and dicts of them).

    `stamp` stands for all that the values depend on, and is compared by its `repr`. The table
    holds at least about `most` keys, and drops the oldest first. Without a folder it is empty.
    """

    def __init__(self, folder: str | None, name: str, stamp: object = "", most: int = 1) -> None:
        self._folder = folder
        self._name = name
        self._seed = crc32(ascii((__version__, stamp)).encode())
        self._keys_per_file = min(most, _KEYS_PER_FILE)
        self._file_count = 1
        if most > _KEYS_PER_FILE:  # keys spread unevenly, so leave as much room again
            self._file_count = 2 * most // _KEYS_PER_FILE

    def get(self, key: str = "") -> Any:
        """None if it is not there."""
        return self.get_many([key]).get(key)

    def get_many(self, keys: Iterable[str]) -> dict[str, Any]:
        """Those of these keys that it holds, with their values."""
        found = {}
        for path, wanted in self._by_file(keys).items():
            stored = self._read(path)
            for key in wanted:
                if key in stored:
                    found[key] = marshal.loads(stored[key])
        return found

    def put(self, key: str, value: object) -> None:
        self.put_many({key: value})

    def put_many(self, values: Mapping[str, Any]) -> None:
        """Raises `ValueError` for a value that is not plain."""
        for path, keys in self._by_file(values).items():
            stored = self._read(path)
            for key in keys:
                stored.pop(key, None)
                stored[key] = marshal.dumps(values[key], _MARSHAL_FORMAT)
            newest = list(stored.items())[-self._keys_per_file :]
            self._write(path, dict(newest))

    def _by_file(self, keys: Iterable[str]) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        if self._folder is None:
            return files
        prefix = os.path.join(self._folder, self._name)
        for key in keys:
            number = crc32(key.encode(errors="surrogatepass")) % self._file_count
            files.setdefault(f"{prefix}-{number}", []).append(key)
        return files

    def _checksum(self, content: bytes) -> bytes:
        return crc32(content, self._seed).to_bytes(4)

    def _read(self, path: str) -> dict[str, bytes]:
        try:
            with open(path, "rb") as file:
                checksum = file.read(4)
                content = file.read()
        except OSError:
            return {}
        if not content or checksum != self._checksum(content):
            return {}
        stored: dict[str, bytes] = marshal.loads(content)
        return stored

    def _write(self, path: str, stored: dict[str, bytes]) -> None:
        content = marshal.dumps(stored, _MARSHAL_FORMAT)
        try:
            write_atomically(path, self._checksum(content) + content, 0o600, durable=False)
        except OSError:
            return  # the disk is full or read-only


class _WorkTreeTable(DerivedTable):
    """A table in a work tree's cache, which is only created once there is something to keep."""

    def __init__(self, repo: Repository, name: str, stamp: object, most: int) -> None:
        super().__init__(cache_folder(repo), name, stamp, most)
        self._repo = repo

    def put_many(self, values: Mapping[str, Any]) -> None:
        if values:
            self._folder = create_cache_folder(self._repo)
            super().put_many(values)


def derived(repo: Repository, name: str, stamp: object = "", most: int = 1) -> DerivedTable:
    """A table in this work tree's cache. Reading it creates nothing."""
    return _WorkTreeTable(repo, name, stamp, most)


def cache_folder(repo: Repository) -> str | None:
    """Its name is a secret of this clone, so a cache that somebody committed is never read."""
    top = _top_folder(repo)
    if top is None:
        return None
    try:
        with open(_secret_file(repo), "rb") as file:
            return os.path.join(top, file.read(8).hex())
    except OSError:
        return None


def create_cache_folder(repo: Repository) -> str | None:
    """None if there can be none. The folder above it ignores itself, so `git status` is clean."""
    top = _top_folder(repo)
    if top is None:
        return None
    try:
        _create_secret(repo)
        ignore = os.path.join(top, ".gitignore")
        if not os.path.exists(ignore) or not os.path.getsize(ignore):
            write_atomically(ignore, b"*\n", durable=False)
        folder = cache_folder(repo)
        if folder and not os.path.isdir(folder):
            make_folders(folder, 0o700)
            for name in os.listdir(top):
                if name != ".gitignore":
                    make_private(os.path.join(top, name))  # earlier releases left theirs open
    except (OSError, VibeError):
        return None
    return folder


def clear(repo: Repository) -> None:
    """Delete this clone's cache, whichever release wrote it."""
    import shutil

    folder = cache_folder(repo)
    if folder is None or not os.path.isdir(os.path.dirname(folder)):
        return
    top, secret = os.path.split(folder)
    shutil.rmtree(folder, ignore_errors=True)
    for entry in os.scandir(top):
        if secret in entry.name and entry.is_file():
            os.unlink(entry.path)


def _top_folder(repo: Repository) -> str | None:
    """None where a committed link would lead our writes out of the work tree."""
    if repo.bare:
        return None
    top = os.path.join(repo.root, *FOLDER.split("/"))
    for path in (os.path.dirname(top), top, os.path.join(top, ".gitignore")):
        if os.path.islink(path):
            return None
    return top


def _secret_file(repo: Repository) -> str:
    return os.path.join(state_dir(repo), "cache-id")


def _create_secret(repo: Repository) -> None:
    path = _secret_file(repo)
    if os.path.exists(path):
        return
    with TracelessLock(path + ".lock"):
        if not os.path.exists(path):
            write_atomically(path, os.urandom(16), 0o600)
