"""The spiral detector: follows freshly written lines from one commit to the next.

Its state is plain data that is never changed once a step has returned it, so branches share it
and the cache and the journal store it as it is.
"""

from __future__ import annotations

from vibe_hooks.git.commits import CODE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import TypedDict, TypeVar

    from vibe_hooks.git.commits import Change, Commit, Hunk
    from vibe_hooks.settings import SpiralSettings

    class Attempt(TypedDict):
        commit: str
        parent: str | None
        time: int
        subject: str
        path: str
        replaced: int  # the sum of the fingerprints of the lines that it replaced

    class Chain(TypedDict):
        """The attempts, oldest first, that led to a line."""

        author: str
        attempts: list[Attempt]
        count: int
        warned: bool

    class Version(TypedDict):
        """A file with fresh lines. Lines past the end of the list are not fresh."""

        blob: str
        time: int
        lines: list[Chain | None]

    class Rewrite(TypedDict):
        """One commit's go at lines that have had enough attempts to make a spiral."""

        path: str
        lines: list[tuple[int, int]]  # first and last, from 1
        chain: Chain
        back_at: int | None  # the code is as it was before the attempt with this index
        warn: bool
        repeat: bool  # an earlier attempt has had the full warning

    Fresh = dict[str, Version]
    # The hunks between two blobs, for a file that a merge or a bulk commit changed unseen.
    Bridge = Callable[[str, str], Sequence[Hunk] | None]
    Line = TypeVar("Line")

# A longer chain keeps its first attempt and its latest ones, and its count.
MAX_CHAIN = 50


def carry(lines: list[Line | None], hunks: Sequence[Hunk]) -> list[Line | None]:
    """Follow lines through an edit; what it adds is None."""
    lines = lines.copy()
    for start, gone, _, come, _, _ in reversed(hunks):
        if start < len(lines):
            lines[start : start + gone] = [None] * come
    return lines


def join(states: Sequence[Fresh]) -> Fresh:
    """The state after a merge: of each file, the version that was written last."""
    if len(states) == 1:
        return states[0]
    joined: Fresh = {}
    for state in states:
        for path, version in state.items():
            if path not in joined or version["time"] > joined[path]["time"]:
                joined[path] = version
    return joined


def horizon(rule: SpiralSettings) -> int:
    """How long a file stays in the state. Twice the window, as clocks differ."""
    return 2 * 60 * rule.window_minutes


def step(
    fresh: Fresh, commit: Commit, rule: SpiralSettings, bridge: Bridge
) -> tuple[Fresh, list[Rewrite]]:
    """The state after a commit, given the state before it, and the spirals that it feeds."""
    oldest = commit.time - horizon(rule)
    after = {path: version for path, version in fresh.items() if version["time"] > oldest}
    watched = [] if commit.bulk else [change for change in commit.changes if change.kind == CODE]
    if not watched:
        return after, []
    edit = _Edit(commit, watched, rule)
    versions = [after.pop(change.old_path, None) for change in watched]
    for change, version in zip(watched, versions, strict=True):
        if change.status == "D" or change.hunks is None:
            continue
        if change.hunks:
            lines = edit.apply(change, _lines_at(version, change, bridge))
            after[change.path] = {"blob": change.new_blob, "time": commit.time, "lines": lines}
        elif version:
            after[change.path] = version
    return after, edit.rewrites()


def _lines_at(version: Version | None, change: Change, bridge: Bridge) -> list[Chain | None]:
    if version is None or change.status == "A":
        return []
    if version["blob"] == change.old_blob:
        return version["lines"]
    hunks = bridge(version["blob"], change.old_blob)
    return [] if hunks is None else carry(version["lines"], hunks)


class _Edit:
    """One commit at work on its files."""

    def __init__(self, commit: Commit, changes: list[Change], rule: SpiralSettings) -> None:
        self._commit = commit
        self._rule = rule
        # A line that both goes and comes, anywhere in the commit, was only moved or reformatted.
        self._gone = {0}
        self._come = {0}
        for change in changes:
            for hunk in change.hunks or ():
                self._gone.update(hunk[4])
                self._come.update(hunk[5])
        self._written = 0
        self._rewritten = 0
        self._deep: dict[str, list[tuple[Hunk, Chain]]] = {}

    def apply(self, change: Change, old: list[Chain | None]) -> list[Chain | None]:
        hunks = change.hunks or ()
        gone = self._gone
        moved: dict[int, Chain | None] = {}
        for start, count, _, _, removed, _ in hunks if old else ():
            moved.update(zip(removed, old[start : start + count], strict=False))
        moved[0] = None
        new: list[Chain | None] = []
        done = 0
        for hunk in hunks:
            start, count, new_start, _, _, added = hunk
            new += old[done:start]
            new += [None] * (new_start - len(new))
            done = start + count
            written = [line for line in added if line not in gone]
            chain = self._attempt(change, hunk, old[start:done], written) if written else None
            new += [moved.get(line) if line in gone else chain for line in added]
        return new + old[done:]

    def _attempt(
        self, change: Change, hunk: Hunk, origins: list[Chain | None], written: list[int]
    ) -> Chain:
        commit = self._commit
        attempt: Attempt = {
            "commit": commit.id,
            "parent": commit.parents[0] if commit.parents else None,
            "time": commit.time,
            "subject": commit.subject,
            "path": change.path,
            "replaced": sum(hunk[4]),
        }
        chain: Chain = {"author": commit.author, "attempts": [attempt], "count": 1, "warned": False}
        self._written += len(written)
        replaced = self._replaced(hunk, origins, written) if any(origins) else None
        if replaced and not _is_mostly_new(len(written), len(replaced)):
            previous = max(replaced, key=lambda c: (c["count"], c["attempts"][-1]["time"]))
            earlier = previous["attempts"]
            chain["attempts"] = [earlier[0], *earlier[1:][2 - MAX_CHAIN :], attempt]
            chain["count"] = previous["count"] + 1
            chain["warned"] = previous["warned"]
            if chain["count"] >= self._rule.attempts:
                self._rewritten += len(written)
                self._deep.setdefault(change.path, []).append((hunk, chain))
        return chain

    def _replaced(self, hunk: Hunk, origins: list[Chain | None], written: list[int]) -> list[Chain]:
        """The origin of each of the author's own fresh lines that this hunk really replaces."""
        author, time = self._commit.author, self._commit.time
        window = self._rule.window_minutes * 60
        writes_output = min(written) < 0  # otherwise debug output is only being cleared away
        return [
            chain
            for line, chain in zip(hunk[4], origins, strict=False)
            if chain
            and line not in self._come
            and (line > 0 or writes_output)
            and chain["author"] == author
            and abs(time - chain["attempts"][-1]["time"]) < window
        ]

    def rewrites(self) -> list[Rewrite]:
        if not self._deep:
            return []
        # Backing out with `git revert` is the way out of a spiral, not more of it.
        backs_out = self._commit.subject.startswith(('Revert "', 'Reapply "'))
        counts = self._rewritten >= self._rule.min_share * self._written and not backs_out
        found = [_rewrite(path, deep, counts) for path, deep in self._deep.items()]
        return sorted(found, key=lambda rewrite: -rewrite["chain"]["count"])


def _is_mostly_new(written: int, replaced: int) -> bool:
    """A new block that happens to swallow a fresh line is new work, not another go at that line."""
    return written > 8 * replaced + 20


def _rewrite(path: str, deep: list[tuple[Hunk, Chain]], counts: bool) -> Rewrite:
    hunk, chain = max(deep, key=lambda pair: (pair[1]["count"], pair[0][3]))
    back_at = _back_at(hunk, chain) if all(_back_at(*pair) is not None for pair in deep) else None
    repeat = any(each["warned"] for _, each in deep)
    # Whoever starts again from before the spiral has taken our advice.
    restarts = repeat and back_at == 0
    for _, each in deep:
        each["warned"] = repeat or counts
    return {
        "path": path,
        "lines": [(each[2] + 1, each[2] + each[3]) for each, _ in deep],
        "chain": chain,
        "back_at": back_at,
        "warn": counts and not restarts,
        "repeat": repeat,
    }


def _back_at(hunk: Hunk, chain: Chain) -> int | None:
    written = sum(hunk[5])
    earlier = enumerate(chain["attempts"][:-1])
    return next((index for index, attempt in earlier if attempt["replaced"] == written), None)
