"""How long written lines last, by the Kaplan-Meier estimate."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from vibe_hooks.clock import DAY, HOUR
from vibe_hooks.signals.survival import Writing

CHURN_SPAN = 14 * DAY
_KEPT_SPAN = 7 * DAY
# The curve ends at the age that this share of the lines had the time to reach. Past it, the fate
# of one old commit would pass for that of all.
_FEWEST_WATCHED = 0.1
_AGES = (HOUR, 6 * HOUR, *(days * DAY for days in (1, 3, 7, 14, 30, 90, 365, 3 * 365, 10 * 365)))


@dataclass(frozen=True)
class Lifetimes:
    """The survival curve of some lines."""

    lines: int
    steps: list[tuple[float, float]]  # each age at which lines went, and the share that outlived it
    watched: float  # the age up to which enough lines were seen

    def surviving(self, age: float) -> float | None:
        """None for an age that too few lines have had the time to reach."""
        at = bisect_right(self.steps, age, key=lambda step: step[0])
        share = self.steps[at - 1][1] if at else 1.0
        if self.lines and (age <= self.watched or not share):
            return share
        return None

    def replaced(self, age: float) -> float | None:
        share = self.surviving(age)
        if share is None:
            return None
        return 1 - share

    @property
    def half_life(self) -> float | None:
        """None while more than half stand."""
        return next((age for age, share in self.steps if round(share, 12) <= 0.5), None)

    @property
    def milestones(self) -> list[tuple[int, float]]:
        """The share at a few round ages."""
        return [(age, share) for age in _AGES if (share := self.surviving(age)) is not None]


@dataclass(frozen=True)
class KeptLines:
    """How many lines were written, and how many of them were replaced within a week."""

    written: int
    replaced: int

    @property
    def share(self) -> float | None:
        if not self.written:
            return None
        return 1 - self.replaced / self.written


def kept_lines(writings: Iterable[Writing]) -> KeptLines:
    """A line that was moved counts once, in its new place."""
    written = replaced = 0
    for writing in writings:
        written += writing.surviving
        for time, lines in writing.lost.items():
            written += lines
            if time - writing.commit.time <= _KEPT_SPAN:
                replaced += lines
    return KeptLines(written, replaced)


def lifetimes(writings: Iterable[Writing], now: float) -> Lifetimes:
    """A line that still stands, or was only moved, is censored: it counts up to that age."""
    lost: dict[float, int] = defaultdict(int)
    left: dict[float, int] = defaultdict(int)
    could_reach: dict[float, int] = defaultdict(int)
    for writing in writings:
        born = writing.commit.time
        age_now = max(0, now - born)
        left[age_now] += writing.surviving
        could_reach[age_now] += writing.added
        for time, lines in writing.moved.items():
            left[min(max(0, time - born), age_now)] += lines
        for time, lines in writing.lost.items():
            if time <= now:
                lost[max(0, time - born)] += lines
            else:  # after a rebase, a commit's ancestors can be dated later than it
                left[age_now] += lines
    total = at_risk = sum(lost.values()) + sum(left.values())
    horizon = _horizon(could_reach)
    share, watched, steps = 1.0, 0.0, []
    for age in sorted(lost.keys() | left.keys()):
        if at_risk:
            watched = min(age, horizon)
        if age <= horizon and (gone := lost[age]):
            share *= 1 - gone / at_risk
            steps.append((age, share))
        at_risk -= lost[age] + left[age]
    return Lifetimes(total, steps, watched)


def _horizon(could_reach: Mapping[float, int]) -> float:
    older, total = 0, sum(could_reach.values())
    for age in sorted(could_reach, reverse=True):
        older += could_reach[age]
        if older >= _FEWEST_WATCHED * total:
            return age
    return 0
