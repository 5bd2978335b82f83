"""Hashes of files, remembered so that data which has not changed is never read again."""

import hashlib
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from vibe_hooks.errors import InputError
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.snapshot import CHUNK, Snapshot
from vibe_hooks.inputs.text import MEGABYTE
from vibe_hooks.store.derived import DerivedTable, derived

#: Ends the hash of a folder, as in DVC.
FOLDER_MARK = ".dir"

_MOST_REMEMBERED = 16_000
_SECOND = 10**9
_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\r?\n(?:ext-.*\n)*oid (sha256:[0-9a-f]{64})")

_Reader = Callable[[], Iterator[bytes]]
#: From a file's content and an algorithm to the hashes that it may have been recorded with.
_Way = Callable[[Iterator[bytes], str], list[str]]


class Hashes:
    """Each hash is `ALGORITHM:HEX`. Call `save` to remember the new ones for the next command."""

    def __init__(self, repo: Repository | None) -> None:
        self._table = DerivedTable(None, "")
        if repo:
            self._table = derived(repo, "hashes", most=_MOST_REMEMBERED)
        self._known: dict[str, list[str]] = {}
        self._unsaved: dict[str, list[str]] = {}

    def of_file(self, place: str, algorithm: str = "sha256") -> str | None:
        """None unless there is a file that can be read."""
        return next(iter(self._on_disk(place, algorithm, _exact)), None)

    def of_folder(self, place: str) -> str:
        """Of its files but the hidden ones. They may be many, so only the whole is remembered."""
        stamps = []
        for parent, folders, names in os.walk(place):
            folders[:] = [name for name in folders if not name.startswith(".")]
            for path in (os.path.join(parent, name) for name in names if not name.startswith(".")):
                with suppress(OSError):
                    status = os.stat(path)
                    name = os.path.relpath(path, place).replace(os.sep, "/")
                    stamps.append((name, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
        stamps.sort()
        identity = _exact(iter([ascii((os.path.normpath(place), stamps)).encode()]), "sha256")[0]
        keep = _has_settled(max((stamp[3] for stamp in stamps), default=0))

        def listing() -> Iterator[bytes]:
            for name, *_ in stamps:
                yield ascii((name, Hashes(None).of_file(os.path.join(place, name)))).encode()

        return self._hashed(identity, listing, "sha256", _exact, keep=keep)[0] + FOLDER_MARK

    def file_has(self, place: str, digest: str) -> bool:
        """Whether the file on disk is the one with this hash, but for its line endings."""
        algorithm = digest.partition(":")[0]
        return any(digest in self._on_disk(place, algorithm, way) for way in _WAYS)

    def stored_has(self, snapshot: Snapshot, path: str, digest: str) -> bool:
        """The same, for a file that git holds."""
        algorithm = digest.partition(":")[0]
        return any(digest in self._stored(snapshot, path, algorithm, way) for way in _WAYS)

    def of_stored(self, snapshot: Snapshot, path: str, algorithm: str) -> str:
        return self._stored(snapshot, path, algorithm, _exact)[0]

    def save(self) -> None:
        self._table.put_many(self._unsaved)
        self._unsaved = {}

    def _stored(self, snapshot: Snapshot, path: str, algorithm: str, way: _Way) -> list[str]:
        read = partial(_stored_chunks, snapshot, path)
        return self._hashed(snapshot.blob_id(path) or "", read, algorithm, way, keep=True)

    def _on_disk(self, place: str, algorithm: str, way: _Way) -> list[str]:
        try:
            if not os.path.isfile(place):
                return []
            status = os.stat(place)
            times = status.st_mtime_ns, status.st_ctime_ns
            key = f"{place} {status.st_ino} {status.st_size} {times}"
            keep = _has_settled(max(times))
            return self._hashed(key, partial(_disk_chunks, place), algorithm, way, keep=keep)
        except OSError:
            return []

    def _hashed(
        self, identity: str, read: _Reader, algorithm: str, way: _Way, *, keep: bool
    ) -> list[str]:
        key = f"{algorithm} {way.__name__} {identity}"
        digests: list[str] | None = self._known.get(key) or self._table.get(key)
        if digests is None:
            digests = way(read(), algorithm)
            if keep:
                self._unsaved[key] = digests
        if keep:
            self._known[key] = digests
        return digests


def _has_settled(changed_at: int) -> bool:
    """Within one tick of the disk's clock, a file can change again and keep its times."""
    tick = _SECOND // 20
    if changed_at % _SECOND == 0:
        tick = 2 * _SECOND
    return abs(time.time_ns() - changed_at) > tick


def _disk_chunks(place: str) -> Iterator[bytes]:
    with open(place, "rb") as file:
        yield from iter(partial(file.read, CHUNK), b"")


def _stored_chunks(snapshot: Snapshot, path: str) -> Iterator[bytes]:
    try:
        content = snapshot.read(path, MEGABYTE)  # needs no process if it was prefetched
    except InputError:
        return snapshot.chunks(path)
    return iter([content])


def _exact(chunks: Iterator[bytes], algorithm: str) -> list[str]:
    digest = hashlib.new(algorithm, usedforsecurity=False)
    for chunk in chunks:
        digest.update(chunk)
    return [f"{algorithm}:{digest.hexdigest()}"]


def _as_it_may_have_been(chunks: Iterator[bytes], algorithm: str) -> list[str]:
    """Before git changed its line endings or moved it to LFS, or an editor ended its last line."""
    digests = {end: hashlib.new(algorithm, usedforsecurity=False) for end in (b"\n", b"\r\n")}
    held = b""
    for chunk in chunks:
        if pointer := _LFS_POINTER.match(chunk):
            return [pointer[1].decode()]
        if b"\0" in chunk:
            return []
        text = held + chunk
        body = text.rstrip(b"\r\n")
        held = text[len(body) :]
        for end, digest in digests.items():
            digest.update(body.replace(b"\r\n", b"\n").replace(b"\n", end))
    found = []
    for end, digest in digests.items():
        for count in sorted({0, 1, held.count(b"\n")}):
            ended = digest.copy()
            ended.update(end * count)
            found.append(f"{algorithm}:{ended.hexdigest()}")
    return found


_WAYS = (_exact, _as_it_may_have_been)
