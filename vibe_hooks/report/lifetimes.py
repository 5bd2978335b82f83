"""How long written lines last, by the Kaplan-Meier estimate."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from vibe_hooks.clock import DAY, HOUR
from vibe_hooks.signals.survival import Writing

CHURN_SPAN = 14 * DAY
_AGES = (HOUR, 6 * HOUR, *(days * DAY for days in (1, 3, 7, 14, 30, 90, 365, 3 * 365, 10 * 365)))


@dataclass(frozen=True)
class Lifetimes:
    """`steps` hold each age in seconds at which lines went, and the share that outlived it."""

    lines: int
    steps: list[tuple[float, float]]
    watched: float  # the greatest age at which any line was seen

    def surviving(self, age: float) -> float | None:
        """None for an age that no line has had the time to reach."""
        at = bisect_right(self.steps, age, key=lambda step: step[0])
        share = self.steps[at - 1][1] if at else 1.0
        return share if self.lines and (age <= self.watched or not share) else None

    def replaced(self, age: float) -> float | None:
        share = self.surviving(age)
        return None if share is None else 1 - share

    @property
    def half_life(self) -> float | None:
        """None while more than half stand."""
        return next((age for age, share in self.steps if round(share, 12) <= 0.5), None)

    @property
    def milestones(self) -> list[tuple[int, float]]:
        """The share at a few round ages."""
        return [(age, share) for age in _AGES if (share := self.surviving(age)) is not None]


def lifetimes(writings: Iterable[Writing], now: float) -> Lifetimes:
    """A line that still stands, or was only moved, is censored: it counts up to that age."""
    lost: dict[float, int] = defaultdict(int)
    left: dict[float, int] = defaultdict(int)
    for writing in writings:
        born = writing.commit.time
        for time, lines in writing.lost.items():
            lost[max(0, time - born)] += lines
        for time, lines in writing.moved.items():
            left[max(0, time - born)] += lines
        if writing.surviving:
            left[max(0, now - born)] += writing.surviving
    total = at_risk = sum(lost.values()) + sum(left.values())
    ages = sorted(lost.keys() | left.keys())
    share, steps = 1.0, []
    for age in ages:
        if gone := lost.get(age, 0):
            share *= 1 - gone / at_risk
            steps.append((age, share))
        at_risk -= gone + left.get(age, 0)
    return Lifetimes(total, steps, ages[-1] if ages else 0)
