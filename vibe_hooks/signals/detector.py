"""Runs the detector over a history. The hook, `replay` and the report all come through here."""

from __future__ import annotations

from vibe_hooks.signals.ancestry import count_children, inherit
from vibe_hooks.signals.attempts import join, step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from vibe_hooks.git.commits import Commit
    from vibe_hooks.settings import SpiralSettings
    from vibe_hooks.signals.amends import Amends
    from vibe_hooks.signals.attempts import Bridge, Fresh, Rewrite


class Detector:
    """Feed it `commits`, parents first. `states` may start with those of earlier commits."""

    def __init__(
        self, commits: Sequence[Commit], rule: SpiralSettings, bridge: Bridge, amends: Amends
    ) -> None:
        self.states: dict[str, Fresh] = {}
        self._children = count_children(commits)
        self._rule = rule
        self._bridge = bridge
        self._amends = amends

    def feed(self, commit: Commit) -> list[Rewrite]:
        before = join([state or {} for state in inherit(commit, self.states, self._children)])
        self.states[commit.id], rewrites = step(before, commit, self._rule, self._bridge)
        return self._amends.restore(commit, self.states[commit.id], rewrites)
