"""Follows every written line to its end, crediting lines as `git blame` does.

Each line gets a serial number from 1. A line that is older than we look has the number 0.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse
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
        self._fingerprints = [0]  # by serial number
        self._removals: list[_Removal] = []
        self._removals_before_last = 0
        self._created: dict[str, int] = {}  # by blob: the first serial number of its latest copy

    def feed(self, commit: Commit, merge: Merge | None = None) -> None:
        self._removals_before_last = len(self._removals)
        parents = [files or {} for files in inherit(commit, self._states, self._children)] or [{}]
        shared = commit.parents and self._children[commit.parents[0]]
        files = self._states[commit.id] = dict(parents[0]) if shared else parents[0]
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
            deleted = file.blob if change.status == "D" else None
            is_stray = deleted and file.unedited and not is_source(change.path)
            time = max(commit.time, 1)
            self._removals.append(_Removal(time, taken, taken if is_stray else moved, deleted))
        if count := len(fingerprints) - first:
            self._writings[first] = Writing(commit, change.path, change.kind, count)
        if change.status == "A":
            self._created[change.new_blob] = first
        return _File(change.new_blob, new + old[done:], change.status == "A")

    def replaced_by_last(self) -> list[Writing]:
        """The writings that lost a line to the commit that was fed last, other than by a move."""
        lines: set[int] = set()
        for removal in self._removals[self._removals_before_last :]:
            lines.update(set(removal.lines).difference(removal.moved))
        lines.discard(0)
        firsts = list(self._writings)
        owners = {firsts[bisect_right(firsts, line) - 1] for line in lines}
        return [self._writings[first] for first in sorted(owners)]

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
        ends = self._ends(set().union(*gone.values()))
        for first, lines_gone in gone.items():
            writing = self._writings[first]
            writing.surviving = writing.added - len(lines_gone)
            # A line without an end was dropped by a merge, or went out of our sight.
            for end, count in Counter(map(ends.get, lines_gone)).items() if lines_gone else ():
                fate = writing.lost if end and end > 0 else writing.moved
                fate[abs(end or writing.commit.time)] += count
        return list(self._writings.values())

    def _ends(self, gone: set[int]) -> dict[int, int]:
        """By serial number, when each of these lines went; negative if that was no rework."""
        fingerprints = self._fingerprints
        living_on = {text for line, text in enumerate(fingerprints) if line not in gone}
        firsts = []
        for removal in self._removals:  # two branches may remove the same line
            lines = gone.intersection(removal.lines)
            gone -= lines
            firsts.append((removal, lines))
        ends: dict[int, int] = {}
        for removal, lines in reversed(firsts):
            texts = set(map(fingerprints.__getitem__, lines)) - {0}
            shared = len(texts & living_on)
            if self._created.get(removal.deleted_blob or "", 0) > max(removal.lines):
                lost = set()
            elif shared >= max(_FEWEST_IN_BLOCK, _SHARE_LIVING_ON * len(texts)):
                ended = texts - living_on
                lost = {line for line in lines if fingerprints[line] in ended}
            else:
                lost = lines
            ends.update(dict.fromkeys(lines, -removal.time))
            ends.update(dict.fromkeys(lost.difference(removal.moved), removal.time))
            living_on |= texts
        return ends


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
        is_known = path in parent and parent[path].blob == blob
        sides.append(parent[path] if is_known else _File(blob, []))
        if blob == blend.result.blob:  # only renamed
            return sides[-1]
    lines: list[int] = []
    for parent_number, start, size in blend.pieces:
        source = [] if parent_number is None else sides[parent_number].lines
        piece = source[start : None if size is None else start + size]
        lines += piece + [0] * ((size or 0) - len(piece))
    return _File(blend.result.blob, lines)


def settled(writings: Iterable[Writing], now: float) -> Iterator[Writing]:
    """Those that count for stability: from one to seven days old."""
    return (each for each in writings if SETTLING < now - each.commit.time <= STABILITY_SPAN)


def code_stability(writings: Iterable[Writing], now: float) -> float | None:
    """The share of the settled lines that still stand."""
    counted = list(settled(writings, now))
    added = sum(each.added for each in counted)
    return sum(each.surviving for each in counted) / added if added else None
