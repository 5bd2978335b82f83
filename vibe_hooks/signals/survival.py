"""Follows every written line to its end, crediting lines as `git blame` does."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from vibe_hooks.clock import DAY
from vibe_hooks.git.commits import Change, Commit
from vibe_hooks.signals.ancestry import ancestors, count_children, inherit
from vibe_hooks.signals.attempts import carry

if TYPE_CHECKING:
    from vibe_hooks.git.commits import Hunk, MergedFile
    from vibe_hooks.signals.attempts import Bridge

SETTLING = DAY  # younger lines have not had the chance to be replaced
STABILITY_SPAN = 7 * DAY


@dataclass
class Writing:
    """The lines that one commit added to one file, and what became of them.

    `lost` counts the lines that were replaced or deleted, by the time at which that happened;
    `moved` those that were only moved or reformatted, after which we no longer follow them.
    """

    commit: Commit
    path: str
    kind: str
    added: int
    surviving: int = 0
    lost: Counter[int] = field(default_factory=Counter)
    moved: Counter[int] = field(default_factory=Counter)


class _File(NamedTuple):
    blob: str
    first_path: str  # the same on both sides of a merge, whichever of them renamed it
    lines: list[int | None]  # each line's serial number; None if it is older than we look


class Survival:
    """Feed it `commits`, parents first, and then ask for the `writings`."""

    def __init__(self, commits: Sequence[Commit], bridge: "Bridge") -> None:
        self._commits = {commit.id: commit for commit in commits}
        self._children = count_children(commits)
        self._bridge = bridge
        self._states: dict[str, dict[str, _File]] = {}
        self._writings: list[tuple[int, Writing]] = []  # each with its first serial number
        # By serial number: when the line went, negative if it only moved; 0 while it stands.
        self._ends = [0]

    def feed(self, commit: Commit, merged: Iterable["MergedFile"] = ()) -> None:
        first, *others = [s or {} for s in inherit(commit, self._states, self._children)] or [{}]
        shared = commit.parents and self._children[commit.parents[0]]
        files = self._states[commit.id] = dict(first) if shared else first
        if others:
            self._merge(files, others, list(merged))
            return
        kept = {line for c in commit.changes for hunk in c.hunks or () for line in hunk[5] if line}
        earlier = [files.pop(change.old_path, None) for change in commit.changes]
        for change, file in zip(commit.changes, earlier, strict=True):
            if change.hunks:
                file = self._edit(commit, change, file, kept)
            if file and change.status != "D" and change.hunks is not None:
                files[change.path] = file._replace(blob=change.new_blob or file.blob)

    def _edit(self, commit: Commit, change: Change, file: _File | None, kept: set[int]) -> _File:
        old = self._at(file, change.old_blob) if file and change.status != "A" else []
        ends, time = self._ends, max(commit.time, 1)
        first = len(ends)
        new: list[int | None] = []
        done = 0
        for start, gone, new_start, come, removed, _ in change.hunks or ():
            new += old[done:start]
            new += [None] * (new_start - len(new))
            done = start + gone
            for serial, line in zip(old[start:done], removed or [0] * gone, strict=False):
                if serial and not ends[serial]:
                    ends[serial] = -time if line in kept else time
            new += range(len(ends), len(ends) + come)
            ends += [0] * come
        if len(ends) > first:
            writing = Writing(commit, change.path, change.kind, len(ends) - first)
            self._writings.append((first, writing))
        return _File(
            change.new_blob, file.first_path if file else change.old_path, new + old[done:]
        )

    def _at(self, file: _File, blob: str) -> list[int | None]:
        if file.blob == blob:
            return file.lines
        hunks = self._bridge(file.blob, blob) if any(file.lines) else None
        return [] if hunks is None else carry(file.lines, hunks)

    def _merge(
        self, files: dict[str, _File], others: list[dict[str, _File]], merged: list["MergedFile"]
    ) -> None:
        ours = [files.pop(old_path, None) for _, old_path, *_ in merged]
        for (path, old_path, status, old_blob, blob), own in zip(merged, ours, strict=True):
            theirs = (
                _counterpart(other, path, own.first_path if own else old_path) for other in others
            )
            sides = [side for side in (own, *theirs) if side]
            if status == "D" or not sides:
                continue
            if not own and status != "A":  # its lines are older than we look, yet they go first
                sides.insert(0, _File(old_blob, sides[0].first_path, []))
            whole = next((side for side in sides if side.blob == blob), None)
            files[path] = whole or _File(blob, sides[0].first_path, self._joined(sides, blob))

    def _joined(self, sides: list[_File], blob: str) -> list[int | None]:
        """Each line's serial number from the first side that has the line."""
        lines: list[int | None] = []
        for side in reversed(sides):
            hunks = self._bridge(side.blob, blob) if any(side.lines) or any(lines) else None
            if hunks is not None:
                lines = _filled(carry(side.lines, hunks), hunks, lines)
        return lines

    def writings(self, tips: Sequence[str]) -> list[Writing]:
        """A commit's lines are looked for at the first of these tips that descends from it."""
        standing: dict[str, set[int | None]] = {}
        for tip in reversed([tip for tip in tips if tip in self._states]):
            serials = {line for file in self._states[tip].values() for line in file.lines}
            standing.update(dict.fromkeys(ancestors([tip], self._commits), serials))
        for first, writing in self._writings:
            alive = standing.get(writing.commit.id, set())
            gone = [self._ends[s] for s in range(first, first + writing.added) if s not in alive]
            writing.surviving = writing.added - len(gone)
            for end in set(gone):
                # Without an end, a merge dropped the line or it went out of our sight.
                fate = writing.lost if end > 0 else writing.moved
                fate[abs(end) or writing.commit.time] += gone.count(end)
        return [writing for _, writing in self._writings]


def _counterpart(files: Mapping[str, _File], path: str, first_path: str) -> _File | None:
    renamed = (file for file in files.values() if file.first_path == first_path)
    return files.get(path) or next(renamed, None)


def _filled(
    lines: list[int | None], hunks: Sequence["Hunk"], other: list[int | None]
) -> list[int | None]:
    """`lines`, with those that the hunks add taken from `other`."""
    lines = lines + [None] * (len(other) - len(lines))
    for _, _, start, come, _, _ in hunks:
        added = other[start : start + come]
        lines[start : start + len(added)] = added
    return lines


def settled(writings: Iterable[Writing], now: float) -> Iterator[Writing]:
    """Those that count for stability: from one to seven days old."""
    return (each for each in writings if SETTLING < now - each.commit.time <= STABILITY_SPAN)


def code_stability(writings: Iterable[Writing], now: float) -> float | None:
    """The share of the settled lines that still stand."""
    counted = list(settled(writings, now))
    added = sum(each.added for each in counted)
    return sum(each.surviving for each in counted) / added if added else None
