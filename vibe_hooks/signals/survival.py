"""Follows every written line to its end, crediting lines as `git blame` does.

Each line gets a serial number from 1. A line that is older than we look has the number 0.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, count, filterfalse
from typing import NamedTuple

from vibe_hooks.clock import DAY
from vibe_hooks.git.commits import Change, Commit
from vibe_hooks.git.merges import Blend, Merge
from vibe_hooks.signals.ancestry import count_children, inherit, lines_of_work
from vibe_hooks.signals.paths import is_source

SETTLING = DAY  # younger lines have not had the chance to be replaced
STABILITY_SPAN = 7 * DAY

# A block was moved, or brought back, if this much of its text lives on.
_FEWEST_IN_BLOCK = 3
_SHARE_LIVING_ON = 0.5


@dataclass
class Writing:
    """The lines that one commit added to one file, and what became of them.

    `lost` counts the lines that were replaced or deleted, by the time at which that happened.
    `moved` counts those whose end is no rework, after which we no longer follow them: they were
    moved, reformatted or restored, or were a stray file.
    """

    commit: Commit
    path: str
    kind: str
    added: int
    surviving: int = 0
    lost: Counter[int] = field(default_factory=Counter)
    moved: Counter[int] = field(default_factory=Counter)


class _File(NamedTuple):
    """A version of a file, with the serial number of each line as far as one is known."""

    blob: str
    lines: list[int]
    unedited: bool = False


class _Removal(NamedTuple):
    """The lines that a commit took from one file. It wrote those in `moved` again."""

    time: int
    lines: list[int]
    moved: list[int]
    deleted_blob: str | None


_Files = dict[str, _File]


class Survival:
    """The fate of every line. Feed it `commits`, parents first, and then ask for the `writings`.

    A commit's lines are looked for at the first of the `tips` that descends from it.
    """

    def __init__(self, commits: Sequence[Commit], tips: Sequence[str]) -> None:
        self._tips = tips
        self._commits = {commit.id: commit for commit in commits}
        self._children = count_children(commits)
        if tips[0] in self._children:
            self._children[tips[0]] += 1  # its state must outlast the branches that go on from it
        self._states: dict[str, _Files] = {}
        self._writings: dict[int, Writing] = {}  # by first serial number
        self._firsts: list[int] = []  # those numbers, in order
        self._fingerprints = [0]  # by serial number
        self._removals: list[_Removal] = []
        self._removals_before_last = 0
        self._created: dict[str, int] = {}  # by blob: the first serial number of its latest copy

    def feed(self, commit: Commit, merge: Merge | None = None) -> None:
        self._removals_before_last = len(self._removals)
        parents = [files or {} for files in inherit(commit, self._states, self._children)] or [{}]
        files = parents[0]
        if commit.parents and self._children[commit.parents[0]]:  # another child needs them too
            files = dict(files)
        self._states[commit.id] = files
        if merge:
            _merge(files, parents, merge)
            return
        written: set[int] = set()
        for change in commit.changes:
            for hunk in change.hunks or ():
                written.update(hunk.added)
        written.discard(0)
        earlier = [files.pop(change.old_path, None) for change in commit.changes]
        for change, file in zip(commit.changes, earlier, strict=True):
            if change.hunks:
                file = self._edit(commit, change, file, written)
            if file and change.status != "D" and change.hunks is not None:
                files[change.path] = file

    def _edit(self, commit: Commit, change: Change, file: _File | None, written: set[int]) -> _File:
        if file is None or file.blob != change.old_blob:
            file = _File(change.old_blob, [])
        old, fingerprints = file.lines, self._fingerprints
        first = len(fingerprints)
        new: list[int] = []
        taken: list[int] = []
        moved: list[int] = []
        done = 0
        for start, gone, new_start, come, removed, added in change.hunks or ():
            new += old[done:start]
            new += [0] * (new_start - len(new))
            done = start + gone
            taken += old[start:done]
            if not written.isdisjoint(removed):
                pairs = zip(old[start:done], removed, strict=False)
                moved += [line for line, fingerprint in pairs if fingerprint in written]
            new += range(len(fingerprints), len(fingerprints) + come)
            fingerprints += added or [0] * come
        if any(taken):
            deleted = None
            if change.status == "D":
                deleted = file.blob
                if file.unedited and not is_source(change.path):  # it was committed by mistake
                    moved = taken
            self._removals.append(_Removal(commit.time, taken, moved, deleted))
        if added_lines := len(fingerprints) - first:
            self._writings[first] = Writing(commit, change.path, change.kind, added_lines)
            self._firsts.append(first)
        if change.status == "A":
            self._created[change.new_blob] = first
        new += old[done:]
        return _File(change.new_blob, new, change.status == "A")

    def replaced_by_last(self) -> list[Writing]:
        """The writings that lost a line to the commit that was fed last, other than by a move."""
        lines: set[int] = set()
        for removal in self._removals[self._removals_before_last :]:
            lines.update(set(removal.lines).difference(removal.moved))
        lines.discard(0)
        return [self._writings[first] for first, _ in self._by_writing(lines)]

    def writings(self) -> list[Writing]:
        tips = [tip for tip in self._tips if tip in self._states]
        by_commit: dict[str, list[range]] = {}
        for first, writing in self._writings.items():
            by_commit.setdefault(writing.commit.id, []).append(range(first, first + writing.added))
        gone: dict[int, list[int]] = {}
        for tip, ids in lines_of_work(tips, self._commits):
            standing = set().union(*(file.lines for file in self._states[tip].values()))
            for lines in (lines for id in ids for lines in by_commit.get(id, ())):
                gone[lines.start] = list(filterfalse(standing.__contains__, lines))
        for first, lines_gone in gone.items():
            self._writings[first].surviving = self._writings[first].added - len(lines_gone)
        unexplained = set().union(*gone.values())
        self._settle_removals(unexplained)
        # A line that no commit removed was dropped by a merge, or went out of our sight.
        for first, dropped in self._by_writing(unexplained):
            writing = self._writings[first]
            writing.moved[writing.commit.time] += len(dropped)
        return list(self._writings.values())

    def _settle_removals(self, gone: set[int]) -> None:
        """Count each line that a commit removed as lost or as moved, and take it out of `gone`.

        A writing's fate rests on its own lines and on later ones alone, so that it is the same
        however far back we look.
        """
        fingerprints = self._fingerprints
        # Only the text of a line that is gone can be found to live on.
        wanted = set(map(fingerprints.__getitem__, gone)) - {0}
        candidates = compress(count(), map(wanted.__contains__, fingerprints))
        latest = {fingerprints[line]: line for line in candidates if line not in gone}
        removals = []
        for removal in self._removals:  # two branches may remove the same line
            lines = gone.intersection(removal.lines)
            gone -= lines
            removals.append((removal, lines))
        for removal, lines in reversed(removals):
            is_restored = self._created.get(removal.deleted_blob or "", 0) > max(removal.lines)
            moved = set(removal.moved)
            for first, own in self._by_writing(lines):
                writing = self._writings[first]
                lost = 0
                if not is_restored:
                    lost = len(self._lost(own, first + writing.added, latest) - moved)
                if lost:
                    writing.lost[removal.time] += lost
                if lost < len(own):
                    writing.moved[removal.time] += len(own) - lost
            for line in lines:
                if line > latest.get(fingerprints[line], 0):
                    latest[fingerprints[line]] = line

    def _lost(self, lines: list[int], later: int, latest: Mapping[int, int]) -> set[int]:
        """Those of one writing's lines that did not live on as a block, in lines from `later` on.

        `latest` has the last line with each fingerprint, of those that outlived these.
        """
        if len(lines) < _FEWEST_IN_BLOCK:
            return set(lines)
        fingerprints = self._fingerprints
        texts = set(map(fingerprints.__getitem__, lines)) - {0}
        ended = {text for text in texts if latest.get(text, 0) < later}
        if len(texts) - len(ended) < max(_FEWEST_IN_BLOCK, _SHARE_LIVING_ON * len(texts)):
            return set(lines)
        return {line for line in lines if fingerprints[line] in ended}

    def _by_writing(self, lines: Iterable[int]) -> Iterator[tuple[int, list[int]]]:
        """The lines in groups, each with the first serial number of the writing that made it."""
        ordered = sorted(lines)
        start = 0
        while start < len(ordered):
            first = self._firsts[bisect_right(self._firsts, ordered[start]) - 1]
            end = bisect_left(ordered, first + self._writings[first].added, start)
            yield first, ordered[start:end]
            start = end


def _merge(files: _Files, parents: Sequence[_Files], merge: Merge) -> None:
    """Turn the first parent's `files` into the merge's."""
    blended = {blend.result.path: _blended(blend, parents) for blend in merge.blends}
    for path, blob in merge.changed:
        files.pop(path, None)
        for parent in parents[1:]:
            if path in parent and parent[path].blob == blob:
                files.setdefault(path, parent[path])
    files.update(blended)


def _blended(blend: Blend, parents: Sequence[_Files]) -> _File:
    sides = []
    for (path, blob), parent in zip(blend.sides, parents, strict=True):
        if path in parent and parent[path].blob == blob:
            sides.append(parent[path])
        else:
            sides.append(_File(blob, []))
        if blob == blend.result.blob:  # only renamed
            return sides[-1]
    lines: list[int] = []
    for parent_number, start, size in blend.pieces:
        source = []
        if parent_number is not None:
            source = sides[parent_number].lines
        if size is None:
            lines += source[start:]
        else:
            piece = source[start : start + size]
            lines += piece + [0] * (size - len(piece))
    return _File(blend.result.blob, lines)


def settled(writings: Iterable[Writing], now: float) -> Iterator[Writing]:
    """Those that count for stability: from one to seven days old."""
    return (each for each in writings if SETTLING < now - each.commit.time <= STABILITY_SPAN)


def code_stability(writings: Iterable[Writing], now: float) -> float | None:
    """The share of the settled lines that still stand."""
    counted = list(settled(writings, now))
    added = sum(each.added for each in counted)
    if not added:
        return None
    return sum(each.surviving for each in counted) / added
