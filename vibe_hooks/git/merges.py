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
_AGAINST_ALL = (*_TREE, "-c", "--no-renames")
# Without a line of context, a combined diff hides unchanged lines inside its hunks.
_COMBINED = (*_TREE, "-c", "--combined-all-paths", "-p", "-U1", "--indent-heuristic", "-M")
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
    # Looking for renames is slow, so first find the merges that blend anything.
    quick = zip(ids, read_patches(repo, ids, _AGAINST_ALL), strict=True)
    blending = dict.fromkeys(id for id, listing in quick if listing and b"\n:" in listing)
    patches = read_patches(repo, list(blending), _COMBINED)
    for id, listing in zip(ids, read_patches(repo, ids, _AGAINST_FIRST), strict=True):
        changed = [versions[-1] for versions in _raw_lines(listing or b"")]
        patch = next(patches) if id in blending else None
        yield Merge(changed, list(_blends(patch or b"")))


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
        yield Blend(result, sides, list(_pieces(hunks, len(sides))) if hunks else [])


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
            is_lost = b"-" in marks
            having = [n for n, mark in enumerate(marks) if mark == ord("-" if is_lost else " ")]
            if not is_lost:
                yield Piece(having[0], read[having[0]], size) if having else Piece(None, 0, size)
                done += size
            for parent in having:
                read[parent] += size
    yield Piece(0, read[0], None)
