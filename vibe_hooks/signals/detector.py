"""Runs the detector over a history. The hook, `replay` and the report all come through here."""

from __future__ import annotations

from vibe_hooks.signals import linking, trails
from vibe_hooks.signals.ancestry import count_children, inherit
from vibe_hooks.signals.footprints import footprint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from vibe_hooks.git.commits import Commit
    from vibe_hooks.settings import SpiralSettings
    from vibe_hooks.signals.amends import Amends
    from vibe_hooks.signals.spirals import Spiral
    from vibe_hooks.signals.trails import Trail


class Detector:
    """Follows `commits`, which are fed parents first. `states` may start with earlier ones'."""

    def __init__(self, commits: Sequence[Commit], rule: SpiralSettings, amends: Amends) -> None:
        self.states: dict[str, list[Trail]] = {}
        self._children = count_children(commits)
        self._rule = rule
        self._amends = amends

    def feed(self, commit: Commit) -> list[Trail]:
        """The trail of each attempt that the commit stands for: none, its own, or its amends'."""
        inherited = inherit(commit, self.states, self._children)
        state = before(commit, [each or [] for each in inherited])
        made = footprint(commit)
        found = []
        if made:
            for step in self._amends.steps(commit, made):
                if not _is_copy(commit, step.attempt.time, state):
                    state = linking.step(state, step, self._rule)
                    found.append(state[-1])
        self.states[commit.id] = state
        return found


def before(commit: Commit, parents: Sequence[Sequence[Trail]]) -> list[Trail]:
    """The state that a commit meets, given its parents'."""
    state = trails.join(parents)
    names = {change.old_path: change.path for change in commit.changes if change.status == "R"}
    if names:
        return [trail.renamed(names) for trail in state]
    return state


def _is_copy(commit: Commit, time: int, state: Sequence[Trail]) -> bool:
    """Whether it is a rebased or picked commit whose original has been merged too."""
    if commit.committed <= time:
        return False
    attempts = (attempt for trail in state for attempt in trail.attempts)
    return any(each.time == time and each.subject == commit.subject for each in attempts)


def is_news(trail: Trail) -> bool:
    """Whether `gather` needs it: it is part of a spiral, or ends one."""
    return bool(trail.episode or trail.ends)


def gather(found: Iterable[Trail], now: float, rule: SpiralSettings) -> list[Spiral]:
    """Each spiral as it last stood. Its copies on other branches are the same spiral."""
    latest: dict[str, Trail] = {}
    ended: set[str] = set()
    for trail in found:
        ended.update(trail.ends)
        if trail.episode and trail.count >= latest.get(trail.episode, trail).count:
            latest[trail.episode] = trail
    spirals = []
    for episode, trail in latest.items():
        is_recent = now - trail.last.attempt.time < 60 * rule.window_minutes
        spirals.append(trail.spiral(is_open=is_recent and episode not in ended))
    return spirals
