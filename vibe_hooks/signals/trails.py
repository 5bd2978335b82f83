"""The spiral detector: links each attempt to one of the few before it, by the signs between them.

Its state is the latest trails. A step never changes the state that it is given, so branches
share it.
"""

from __future__ import annotations

from vibe_hooks.settings import SpiralSettings
from vibe_hooks.signals import evidence
from vibe_hooks.signals.footprints import Footprint
from vibe_hooks.signals.paths import CI, DEPLOY
from vibe_hooks.signals.spirals import Attempt, Spiral

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from vibe_hooks.signals.evidence import Signs

LINK_POINTS = 4  # make a commit another attempt
SPIRAL_POINTS = 9  # of two links in a row, make a spiral
WARNING, REMINDER = "warning", "reminder"

_LOOK_BACK = 4  # attempts of one author
_MOST_TRAILS = 12
_MOST_NAMED = 50  # a longer trail keeps its first attempt, its latest ones and its count


class Trail:
    """An attempt, with the run of attempts that led to it."""

    def __init__(self, last: Footprint) -> None:
        self.last = last
        self.attempts = [last.attempt]
        self.count = 1
        self.replaced = [sum(last.removed)]  # by attempt: the sum of the fingerprints that went
        self.tries = dict.fromkeys(last.hunks, 1)  # by path
        self.roles = last.roles
        self.points = 0  # of the link to the attempt before, or of the best that was too weak
        self.link: Signs = {}  # that link's signs
        self.signs: Signs = {}  # of all its links
        self.lines: dict[str, list[tuple[int, int]]] = {}  # rewritten by the last attempt
        self.warned_at: int | None = None
        self.episode = ""  # names the spiral, once it is one
        self.says = ""  # WARNING, REMINDER or nothing

    def fields(self) -> dict[str, Any]:
        attempts = [attempt.fields() for attempt in self.attempts]
        return {**vars(self), "last": self.last.fields(), "attempts": attempts}

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> Trail:
        trail = cls(Footprint.from_fields(fields["last"]))
        attempts = [Attempt(*attempt) for attempt in fields["attempts"]]
        vars(trail).update(fields, last=trail.last, attempts=attempts)
        return trail

    def spiral(self) -> Spiral:
        paths = sorted(self.tries, key=self._rank)
        signs = evidence.worded(self.signs)
        warned_at = self.last.attempt.time if self.warned_at is None else self.warned_at
        spiral = Spiral(
            self._kind(paths[0]), self.last.author, self.attempts, signs, paths, warned_at
        )
        spiral.count = self.count
        spiral.lines = self.lines.get(paths[0], [])
        spiral.went_back = "undone" in self.link or self.last.subject.backs_out
        return spiral

    def _rank(self, path: str) -> tuple[int, bool, bool]:
        return -self.tries[path], path not in self.lines, path not in self.last.hunks

    def _kind(self, path: str) -> str:
        role = self.roles[path]
        return CI if "pushed" in self.signs and role != DEPLOY else role


def horizon(rule: SpiralSettings) -> int:
    """How long a trail stays in the state. Twice the window, as clocks differ."""
    return 2 * 60 * rule.window_minutes


def join(states: Sequence[Sequence[Trail]]) -> list[Trail]:
    """The state after a merge."""
    if len(states) == 1:
        return list(states[0])
    trails = {trail.last.attempt.commit: trail for state in states for trail in state}
    return sorted(trails.values(), key=lambda trail: trail.last.attempt.time)[-_MOST_TRAILS:]


def rename(state: Sequence[Trail], names: Mapping[str, str]) -> list[Trail]:
    """The state, with its files under their new names."""
    renamed = []
    for trail in state:
        copy = Trail(trail.last.renamed(names))
        tries = {names.get(path, path): count for path, count in trail.tries.items()}
        by_path = {names.get(path, path): role for path, role in trail.roles.items()}
        vars(copy).update(vars(trail), last=copy.last, tries=tries, roles=by_path)
        renamed.append(copy)
    return renamed


def candidates(state: Sequence[Trail], new: Footprint, rule: SpiralSettings) -> list[Trail]:
    """The author's latest trails within the window, newest first."""
    own = [trail for trail in state if trail.last.author == new.author][-_LOOK_BACK:]
    window = 60 * rule.window_minutes
    return [each for each in own[::-1] if abs(new.attempt.time - each.last.attempt.time) < window]


def step(state: Sequence[Trail], new: Footprint, rule: SpiralSettings) -> list[Trail]:
    """The state after an attempt. Its last trail is that attempt's."""
    oldest = new.attempt.time - horizon(rule)
    kept = [trail for trail in state if trail.last.attempt.time > oldest]
    own = [trail for trail in kept if trail.last.author == new.author]
    if len(own) >= _LOOK_BACK:
        kept.remove(own[0])
    return [*kept[1 - _MOST_TRAILS :], _follow(candidates(state, new, rule), new, rule)]


def _follow(earlier: Sequence[Trail], new: Footprint, rule: SpiralSettings) -> Trail:
    own = evidence.own_signs(new) if earlier else {}
    links = [(trail, signs) for trail in earlier if (signs := _link(trail, new, own, rule))]
    strong = [link for link in links if evidence.points(link[1]) >= LINK_POINTS]
    if not strong:
        first = Trail(new)
        first.link = max((signs for _, signs in links), key=evidence.points, default={})
        first.points = evidence.points(first.link)
        return first

    def promise(link: tuple[Trail, Signs]) -> tuple[bool, bool, int, int]:
        trail, total = link[0], evidence.points(link[1])
        return bool(trail.episode), _is_spiral(trail, total, rule), trail.count, total

    return _extended(*max(strong, key=promise), new, rule)


def _link(trail: Trail, new: Footprint, own: Signs, rule: SpiralSettings) -> Signs | None:
    # Whoever raised `min_share` asked to hear of rewritten lines only.
    is_demanded = rule.min_share > SpiralSettings.min_share
    if is_demanded and evidence.rewritten_share(trail.last, new) < rule.min_share:
        return None
    signs = evidence.link_signs(trail.last, new, own, rule.min_share)
    if signs is None or not new.wrote or sum(new.wrote) not in trail.replaced:
        return signs
    index = trail.replaced.index(sum(new.wrote))
    if index == 0:
        return {**signs, "undone": "the version before the first attempt"}
    return {**signs, "undone": f"the earlier version of {trail.attempts[index - 1].commit[:7]}"}


def _is_spiral(before: Trail, points: int, rule: SpiralSettings) -> bool:
    """Whether a link of these points makes one of the trail. A lone link counts twice."""
    both = points + (before.points if before.count > 1 else points)
    return before.count + 1 >= rule.attempts and both >= SPIRAL_POINTS


def _extended(before: Trail, signs: Signs, new: Footprint, rule: SpiralSettings) -> Trail:
    trail = Trail(new)
    trail.attempts = [before.attempts[0], *before.attempts[1:][2 - _MOST_NAMED :], new.attempt]
    trail.replaced = [before.replaced[0], *before.replaced[1:][2 - _MOST_NAMED :], *trail.replaced]
    trail.count, trail.roles = before.count + 1, {**before.roles, **new.roles}
    trail.tries = {**before.tries, **{path: before.tries.get(path, 0) + 1 for path in new.hunks}}
    trail.points, trail.link, trail.signs = evidence.points(signs), signs, {**before.signs, **signs}
    for path, hunks in new.hunks.items():
        rewrites = [h for h in hunks if h.new_count and not before.last.wrote.isdisjoint(h.removed)]
        if rewrites:
            trail.lines[path] = [(h.new_start + 1, h.new_start + h.new_count) for h in rewrites]
    trail.warned_at, trail.episode = before.warned_at, before.episode
    # Whoever reverts, or starts again from before the spiral, is taking the way out.
    backs_out = new.subject.backs_out or (before.episode and sum(new.wrote) == before.replaced[0])
    if backs_out:
        return trail
    if before.episode:
        trail.says = REMINDER
    elif _is_spiral(before, trail.points, rule):
        trail.says, trail.warned_at = WARNING, new.attempt.time
        trail.episode = f"{new.attempt.time}:{new.key}"
    return trail
