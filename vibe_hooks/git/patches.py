"""Streams commits' patches from git, whatever the user's settings, and cuts them into files."""

from __future__ import annotations

import os

from vibe_hooks.errors import GitError
from vibe_hooks.git.repository import as_lines, decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from vibe_hooks.git.process import Process
    from vibe_hooks.git.repository import Repository

    # path, old path, status, old blob, new blob, and the hunks' text (None if there is no text)
    FilePatch = tuple[str, str, str, str, str, bytes | None]

# Past either limit a commit is bulk work (an import, a formatter's run), and no attempt.
BULK_FILES = 200
BULK_BYTES = 2 << 20

DIFF_SETTINGS = (
    *("-c", "core.quotePath=false"),
    *("-c", "core.bigFileThreshold=2m"),  # git calls a larger file binary, without reading it
    *("-c", f"core.attributesFile={os.devnull}"),
)
_PATCH = (
    *DIFF_SETTINGS,
    *("diff-tree", "--always", "--root", "-r", "--ignore-submodules=all"),
    "--format=%x00%H %b.%x00",  # the dot keeps the last NUL from starting a line
    *("-p", "-U0", "--indent-heuristic", "-M", "-l1000", "--full-index"),
)
_BODY_BYTES = 1000
_NEXT_FILE = b"\ndiff --git "
_CHUNK = 1 << 16
_PATIENCE = 50


def is_bulk(patch: bytes) -> bool:
    return len(patch) > BULK_BYTES or (
        len(patch) > BULK_FILES * 40 and patch.count(_NEXT_FILE) > BULK_FILES
    )


class SmallPatch:
    """One patch, which git starts on at once. `ends` is a commit, or two to compare."""

    def __init__(self, repo: Repository, *ends: str) -> None:
        self._process = repo.start(*_PATCH, *ends, "--")

    def read(self) -> bytes | None:
        """None if it cannot be read. Of a bulk patch, just enough to tell that it is one."""
        patch = b"\n"
        while chunk := self._process.stdout.read(_CHUNK):
            patch += chunk
            if is_bulk(patch):
                self._process.close()
                return patch
        return None if self._process.close() else patch


def read_patches(
    repo: Repository, ids: Sequence[str], command: Sequence[str] = _PATCH
) -> Iterator[bytes | None]:
    """A patch for each commit, in order; None for one whose objects are missing."""
    done = failures = 0
    while done < len(ids):
        try:
            for patch in _entries(repo.start(*command, "--stdin", stdin=as_lines(ids[done:]))):
                yield patch
                done, failures = done + 1, 0
            return
        except GitError:
            # Git dies at a missing object, before or after it names the commit. Ask again.
            alone = repo.start(*command, ids[done], "--")
            patch = alone.stdout.read()
            failures = failures + 1 if alone.close() else 0
            yield None if failures else patch
            done += 1
        # A partial clone lacks most old content, so stride over it; the latest may be there.
        stride = max(0, min(failures // 8 * failures**2 // 8, len(ids) - done - _PATIENCE))
        yield from [None] * stride
        done += stride


def _entries(process: Process) -> Iterator[bytes]:
    """Cut git's output at each line that starts with NUL, which no line of a patch does."""
    try:
        parts: list[bytes] = []
        while chunk := process.stdout.read(_CHUNK):
            rest, *starts = (b"\n" + chunk + process.stdout.readline())[:-1].split(b"\n\0")
            if rest:
                parts.append(rest)
            for start in starts:
                if parts:
                    yield b"".join(parts)
                parts = [start]
        process.finish()
        if parts:
            yield b"".join(parts)
    finally:
        process.close()


def split_message(entry: bytes) -> tuple[str, bytes]:
    """The start of a commit's body, and its patch."""
    header, _, patch = entry.partition(b".\0")
    return header.partition(b" ")[2][:_BODY_BYTES].decode("utf-8", "replace"), patch


def split_files(patch: bytes) -> Iterator[FilePatch]:
    for section in patch.split(_NEXT_FILE)[1:]:
        at = section.find(b"\n@@ -")
        text: bytes | None = section[at:] if at > 0 else b""
        names, *facts = (section[:at] if at > 0 else section).split(b"\n")
        status, old, new, blobs = "M", b"", b"", ""
        for fact in facts:
            if fact.startswith(b"index "):
                blobs = fact[6:].decode()
                if at > 0:
                    break
            elif fact.startswith(b"rename from "):
                status, old = "R", fact[12:]
            elif fact.startswith(b"rename to "):
                new = fact[10:]
            elif fact.startswith(b"Binary "):
                text = None
            else:
                status = _STATUSES.get(fact[:8], status)
        # Without a rename the line is `a/NAME b/NAME`, which splits in the middle.
        path = unquote(new) if new else unquote(names[len(names) // 2 + 1 :])[2:]
        old_blob, _, new_blob = blobs.partition(" ")[0].partition("..")
        yield path, unquote(old) if old else path, status, old_blob, new_blob, text


_STATUSES = {b"new file": "A", b"deleted ": "D"}


def unquote(name: bytes) -> str:
    if name.startswith(b'"'):
        name = name[1:-1].decode("unicode_escape").encode("latin-1")
    return decode(name)
