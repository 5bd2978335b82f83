"""What a report is about."""

from dataclasses import dataclass

from vibe_hooks import clock
from vibe_hooks.clock import DAY, HOUR

WEEK = 7 * DAY
# Lines are followed from this far back at least, or a week's report could have no 14-day churn.
_FOLLOWED = 5 * WEEK


@dataclass(frozen=True)
class Scope:
    """The period or range, and whose work in it counts.

    `author` is None for everybody. `since` is None only with a `range`.
    """

    now: float
    since: float | None
    range: str | None = None
    author: str | None = None
    own: bool = False  # the author is the user
    paths: tuple[str, ...] = ()
    all_repos: bool = False

    def covers(self, time: float) -> bool:
        return (self.since or 0) <= time <= self.now

    @property
    def lines_since(self) -> float | None:
        """When the lines begin whose survival is reported."""
        if self.since is None or self.range:
            return self.since
        return min(self.since, self.now - _FOLLOWED)

    @property
    def spirals_since(self) -> float | None:
        """When a spiral may have begun that reaches into the period."""
        if self.since is None:
            return None
        return self.since - DAY

    @property
    def is_excerpt(self) -> bool:
        """Whether it is of named commits, rather than of all the work that led to HEAD."""
        return self.range not in (None, "HEAD")

    @property
    def revisions(self) -> tuple[str, ...]:
        return (self.range or "HEAD",)

    @property
    def is_current(self) -> bool:
        """Whether it reaches up to the present."""
        return clock.now() - self.now < HOUR

    @property
    def is_week(self) -> bool:
        return self.since is not None and round(self.now - self.since) == WEEK
