"""Where the files and lines of merge commits came from. A few gits serve any number of merges."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from vibe_hooks.git.patches import DIFF_SETTINGS, read_patches, unquote
from vibe_hooks.git.repository import Repository

_TREE = (
    *DIFF_SETTINGS,
    *("diff-tree", "--always", "-r", "--raw", "--ignore-submodules=all", "--format=%x00%H"),
)
_AGAINST_FIRST = (*_TREE, "--diff-merges=first-parent", "--no-renames")
_AGAINST_ALL = (*_TREE, "-c", "--combined-all-paths", "--no-renames")
# Without a line of context, a combined diff hides unchanged lines inside its hunks.
_COMBINED = (*_TREE, "-c", "--combined-all-paths", "-p", "-U1", "--indent-heuristic")
_HUNK_START = re.compile(rb" \+(\d+)")


class FileVersion(NamedTuple):
    """A file in one commit. The blob is all zeros if the file is not there."""

    path: str
    blob: str


class Piece(NamedTuple):
    """Lines of a merged file that are a parent's lines from `start` on; with no parent, new ones.

    The last piece has no `size`: it is the rest of the file.
    """

    parent: int | None
    start: int
    size: int | None


class Blend(NamedTuple):
    """A file that differs from its version in every parent. A binary one has no pieces."""

    result: FileVersion
    sides: list[FileVersion]
    pieces: list[Piece]


class Merge(NamedTuple):
    """What a merge did: every file that differs from the first parent's, and the blends."""

    changed: list[FileVersion]
    blends: list[Blend]


def read_merges(repo: Repository, ids: Sequence[str]) -> Iterator[Merge]:
    """One for each id, in order. What a partial clone lacks is left out."""
    # A combined diff is slow, and twice as slow with renames. So first find the merges that
    # blend anything, and among them those in which a parent lacks a blended file.
    plain, renaming = [], []
    for id, listing in zip(ids, read_patches(repo, ids, _AGAINST_ALL), strict=True):
        blobs = [version.blob for versions in _raw_lines(listing or b"") for version in versions]
        if any(not blob.strip("0") for blob in blobs):
            renaming.append(id)
        elif blobs:
            plain.append(id)
    streams = dict.fromkeys(plain, read_patches(repo, plain, (*_COMBINED, "--no-renames")))
    streams.update(dict.fromkeys(renaming, read_patches(repo, renaming, (*_COMBINED, "-M"))))
    for id, listing in zip(ids, read_patches(repo, ids, _AGAINST_FIRST), strict=True):
        changed = [versions[-1] for versions in _raw_lines(listing or b"")]
        blends = []
        if id in streams:
            blends = list(_blends(next(streams[id]) or b""))
        yield Merge(changed, blends)


def _raw_lines(listing: bytes) -> Iterator[list[FileVersion]]:
    """Each file's versions, the merge's last. A path may be given once for all of them."""
    for line in listing.split(b"\n:")[1:]:
        facts, *names = line.rstrip(b"\n").split(b"\t")
        modes_and_blobs = facts.decode().split(" ")[:-1]
        blobs = modes_and_blobs[len(modes_and_blobs) // 2 :]
        yield list(map(FileVersion, map(unquote, names), blobs[-len(names) :]))


def _blends(patch: bytes) -> Iterator[Blend]:
    listing, *sections = patch.split(b"\ndiff --combined ")
    texts = {unquote(section.partition(b"\n")[0]): section for section in sections}
    for *sides, result in _raw_lines(listing):
        hunks = texts.get(result.path, b"").split(b"\n@@")[1:]
        pieces = []
        if hunks:
            pieces = list(_pieces(hunks, len(sides)))
        yield Blend(result, sides, pieces)


def _pieces(hunks: Sequence[bytes], parents: int) -> Iterator[Piece]:
    """A line starts with a mark for each parent: `+` if it lacks the line, `-` if it lost it.

    As in `git blame`, a line belongs to the first parent that has it.
    """
    read = [0] * parents
    done = 0
    for hunk in hunks:
        header, *lines = hunk.rstrip(b"\n").split(b"\n")
        unchanged = int(_HUNK_START.findall(header)[0]) - 1 - done
        runs = [(b" " * parents, unchanged)]
        runs += [(marks, len(list(run))) for marks, run in groupby(n[:parents] for n in lines)]
        for marks, size in runs:
            if b"-" in marks:
                having = [n for n, mark in enumerate(marks) if mark == ord("-")]
            else:
                having = [n for n, mark in enumerate(marks) if mark == ord(" ")]
                if having:
                    yield Piece(having[0], read[having[0]], size)
                else:
                    yield Piece(None, 0, size)
                done += size
            for parent in having:
                read[parent] += size
    yield Piece(0, read[0], None)
