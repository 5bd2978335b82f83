"""A check's results on a spiral's attempts, and what follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf


@dataclass(frozen=True)
class CheckResult:
    """How the check did on one state. Number 0 is the state before the first fix."""

    number: int
    passed: bool | None  # None if it could not be run
    failures: int | None = None  # None if it does not say
    failing: tuple[str, ...] = ()
    remark: str = ""  # why it could not be run, or how it ended

    @property
    def badness(self) -> float:
        """A failure without a count, such as a compile error, is worse than any with one."""
        if self.passed:
            return 0
        if not self.failures:
            return inf
        return self.failures


def best_of(results: Sequence[CheckResult]) -> int | None:
    """The number of the one with the fewest failures; of equals, the earliest."""
    run = [result for result in results if result.passed is not None]
    if not run:
        return None
    return min(run, key=lambda result: (result.badness, result.number)).number


def shows_a_spiral(results: Sequence[CheckResult]) -> bool | None:
    """Yes if two attempts failed and mended nothing; no if each one helped, until it passed."""
    run = [result for result in results if result.passed is not None]
    futile = 0
    for before, after in pairwise(run):
        if not after.passed and after.badness >= before.badness:
            futile += 1
    if futile >= 2:
        return True
    if futile == 0 and len(run) == len(results) and run[-1].passed and not run[0].passed:
        return False
    return None
