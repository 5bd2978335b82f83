"""What a report is about."""

from dataclasses import dataclass

from vibe_hooks.clock import DAY

WEEK = 7 * DAY


@dataclass(frozen=True)
class Scope:
    """`author` is None for everybody. `since` is None only with a `range`."""

    now: float
    since: float | None
    range: str | None = None
    author: str | None = None
    own: bool = False  # the author is the user
    paths: tuple[str, ...] = ()

    @property
    def revisions(self) -> tuple[str, ...]:
        return (self.range or "HEAD",)

    @property
    def is_week(self) -> bool:
        return self.since is not None and round(self.now - self.since) == WEEK
