"""How smoothly work went, from 0 to 1: by spirals, lines that lasted, later fixes and failures.

Unlike the Vibe Score, it does not depend on how often someone commits.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt
from typing import TYPE_CHECKING

from vibe_hooks.clock import DAY

if TYPE_CHECKING:
    from vibe_hooks.signals.survival import Writing

LASTING = DAY  # how long after the work its lines are looked for
# What each kind of trouble takes off at its worst. Alone, any of them makes a rough session.
_SPIRALS_COST = 0.6
_LOST_LINES_COST = 0.6
_LATER_FIXES_COST = 0.5
_FAILURE_COST = 0.4


@dataclass(frozen=True)
class Course:
    """The evidence of how some work went."""

    spiral_share: float = 0.0
    lines_kept: float | None = None  # None until they have had the time to last
    left_failing: bool = False
    fixed_share: float | None = None  # of the files that it wrote, those that needed a fix later

    @property
    def smoothness(self) -> float:
        # The root makes a short spiral in a long day, or one fix among many files, count.
        smoothness = 1 - _SPIRALS_COST * sqrt(self.spiral_share)
        # A fix replaces lines too, so only the worse of the two counts.
        rework = _LATER_FIXES_COST * sqrt(self.fixed_share or 0)
        if self.lines_kept is not None:
            rework = max(rework, _LOST_LINES_COST * (1 - self.lines_kept))
        smoothness *= 1 - rework
        if self.left_failing:
            smoothness *= 1 - _FAILURE_COST
        return smoothness


def spiral_share(attempts: int, commits: int, spiral_minutes: float, minutes: float) -> float:
    """The part of some work that went to spirals: by the clock or in commits, whichever is more.

    By the clock alone, a spiral of commits that come seconds apart would cost nothing.
    """
    by_clock = 0.0
    if minutes:
        by_clock = spiral_minutes / minutes
    in_commits = attempts / commits if commits else 0.0
    return min(1.0, max(by_clock, in_commits))


def lines_kept(writings: Iterable["Writing"], end: float) -> float | None:
    """Of the lines that work left at its `end`, the share that nobody replaced within a day.

    Drafts that it replaced itself do not count, as only those who commit often show theirs.
    """
    left = replaced = 0
    for writing in writings:
        left += writing.added - sum(lines for time, lines in writing.lost.items() if time <= end)
        replaced += sum(lines for time, lines in writing.lost.items() if 0 < time - end <= LASTING)
    if not left:
        return None
    return 1 - replaced / left
