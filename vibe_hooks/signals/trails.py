"""A trail: an attempt with the attempts that led to it. The latest trails are the state."""

from __future__ import annotations

from vibe_hooks.settings import SpiralSettings
from vibe_hooks.signals.footprints import Footprint
from vibe_hooks.signals.paths import CI, DEPLOY
from vibe_hooks.signals.signs import points, worded
from vibe_hooks.signals.spirals import Attempt, Spiral

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from vibe_hooks.signals.signs import Signs

WARNING = "warning"  # for a spiral that is not sure, the warning is a question
REMINDER = "reminder"

MOST_TRAILS = 12
_MOST_NAMED = 100  # a longer trail keeps its first attempt, its latest ones and its count


class Trail:
    """An attempt, with the run of attempts that led to it."""

    def __init__(self, last: Footprint) -> None:
        self.last = last
        self.attempts = [last.attempt]
        self.count = 1
        self.replaced = [sum(last.removed)]  # by attempt: the sum of the fingerprints that went
        self.balance = sum(last.wrote) - sum(last.removed)  # 0 once all is taken back
        self.tries = dict.fromkeys(last.hunks, 1)  # by path
        self.roles = last.roles
        self.words = dict.fromkeys(last.subject.topics, 1)  # by stem: how many subjects have it
        self.link: Signs = {}  # to the attempt before, or the best that was too weak
        self.signs: Signs = {}  # of all its links
        self.lines: dict[str, list[tuple[int, int]]] = {}  # rewritten by the last attempt
        self.warned_at: int | None = None
        self.episode = ""  # names the spiral, once it is one
        self.sure = False
        self.says = ""  # WARNING, REMINDER or nothing
        self.ends: list[str] = []  # the episodes that are over with this commit

    def fields(self) -> dict[str, Any]:
        attempts = [attempt.fields() for attempt in self.attempts]
        return {**vars(self), "last": self.last.fields(), "attempts": attempts}

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> Trail:
        trail = cls(Footprint.from_fields(fields["last"]))
        trail.attempts = [Attempt(*attempt) for attempt in fields["attempts"]]
        for name in fields.keys() - {"last", "attempts"}:
            setattr(trail, name, fields[name])
        return trail

    def renamed(self, names: Mapping[str, str]) -> Trail:
        """The same, with its files under their new names."""
        from copy import copy

        trail = copy(self)
        trail.last = self.last.renamed(names)
        trail.tries = {names.get(path, path): count for path, count in self.tries.items()}
        trail.roles = {names.get(path, path): role for path, role in self.roles.items()}
        return trail

    @property
    def points(self) -> int:
        return points(self.link)

    @property
    def is_over(self) -> bool:
        """Whether its last attempt took the spiral back."""
        return self.episode in self.ends

    def spiral(self, *, is_open: bool = False) -> Spiral:
        paths = sorted(self.tries, key=self._rank)
        kind = self.roles[paths[0]]
        if "pushed" in self.signs and kind != DEPLOY:
            kind = CI
        warned_at = self.warned_at
        if warned_at is None:
            warned_at = self.last.attempt.time
        spiral = Spiral(kind, self.last.author, self.attempts, worded(self.signs), paths, warned_at)
        spiral.count = self.count
        spiral.lines = self.lines.get(paths[0], [])
        spiral.went_back = "undone" in self.link or self.last.subject.backs_out
        spiral.sure = self.sure
        spiral.is_open = is_open
        return spiral

    def _rank(self, path: str) -> tuple[int, bool, bool]:
        return -self.tries[path], path not in self.lines, path not in self.last.hunks


def horizon(rule: SpiralSettings) -> int:
    """How long a trail stays in the state. Twice the window, as clocks differ."""
    return 2 * 60 * rule.window_minutes


def join(states: Sequence[Sequence[Trail]]) -> list[Trail]:
    """The state after a merge."""
    if len(states) == 1:
        return list(states[0])
    trails = {trail.last.attempt.commit: trail for state in states for trail in state}
    ended = {episode for trail in trails.values() for episode in trail.ends}
    going_on = [trail for trail in trails.values() if trail.is_over or trail.episode not in ended]
    return sorted(going_on, key=lambda trail: trail.last.attempt.time)[-MOST_TRAILS:]


def with_attempt(before: Trail, new: Footprint) -> Trail:
    """The trail with one more attempt, and no more signs."""
    trail = Trail(new)
    trail.attempts = [before.attempts[0], *before.attempts[1:][2 - _MOST_NAMED :], new.attempt]
    trail.replaced = [before.replaced[0], *before.replaced[1:][2 - _MOST_NAMED :], *trail.replaced]
    trail.count = before.count + 1
    trail.roles = {**before.roles, **new.roles}
    trail.tries = _added_up(before.tries, trail.tries)
    trail.words = _added_up(before.words, trail.words)
    trail.link, trail.signs = before.link, before.signs
    trail.lines = _rewritten_lines(before.last, new)
    trail.warned_at, trail.episode, trail.sure = before.warned_at, before.episode, before.sure
    trail.balance += before.balance
    return trail


def _added_up(one: Mapping[str, int], other: Mapping[str, int]) -> dict[str, int]:
    total = dict(one)
    for key, count in other.items():
        total[key] = total.get(key, 0) + count
    return total


def _rewritten_lines(earlier: Footprint, later: Footprint) -> dict[str, list[tuple[int, int]]]:
    """By path, the lines that took the place of the earlier attempt's; from 1, inclusive."""
    found: dict[str, list[tuple[int, int]]] = {}
    for path, hunks in later.hunks.items():
        for hunk in hunks:
            if hunk.new_count and not earlier.wrote.isdisjoint(hunk.removed):
                first, last = hunk.new_start + 1, hunk.new_start + hunk.new_count
                found.setdefault(path, []).append((first, last))
    return found
