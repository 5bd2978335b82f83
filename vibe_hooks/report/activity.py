"""Where and when the work was done: stretches, hot files and hours of the day."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from vibe_hooks.clock import DAY, HOUR
from vibe_hooks.git.commits import Commit
from vibe_hooks.signals import stretches
from vibe_hooks.signals.metrics import FileTouches
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.text import duration

_HOT_FILES = 10


@dataclass
class Stretch:
    """One person's unbroken work: a run of commits with the work before the first, and spirals."""

    author: str
    began: float
    ended: float
    commits: list[Commit] = field(default_factory=list)
    spirals: list[Spiral] = field(default_factory=list)
    unsure: list[Spiral] = field(default_factory=list)

    @property
    def minutes(self) -> float:
        return (self.ended - self.began) / 60

    @property
    def spiral_minutes(self) -> float:
        return spiral_minutes(self.spirals)

    @property
    def started(self) -> float:
        """The time of its first commit, if it has one."""
        if self.commits:
            return self.commits[0].time
        return self.began

    @property
    def offset(self) -> int:
        """The zone that it was worked in, as seconds east of UTC."""
        if self.commits:
            return self.commits[0].offset
        return time.localtime(self.began).tm_gmtoff


@dataclass(frozen=True)
class HotFile:
    """A file that was touched often, with the spirals that were mostly about it."""

    path: str
    commits: int
    churned: bool
    spirals: list[Spiral]


@dataclass(frozen=True)
class Hour:
    """An hour of the day. `attempts` are those of its commits that were part of a spiral."""

    hour: int
    commits: int
    attempts: int


def worked(minutes: float) -> str:
    """Working time is counted in hours from the first one on, however many there are."""
    hours, rest = divmod(round(minutes), 60)
    if not hours:
        return duration(minutes * 60)
    if hours < 48:
        return f"{hours} h {rest:02} min"
    return f"{minutes / 60:,.0f} h"


def span_of(spiral: Spiral) -> tuple[int, int]:
    times = [attempt.time for attempt in spiral.attempts]
    return min(times), max(times)


def spiral_minutes(spirals: Iterable[Spiral]) -> float:
    """Time that one author spent in several spirals at once counts once."""
    reached: dict[str, int] = {}
    seconds = 0
    for spiral in sorted(spirals, key=span_of):
        if not spiral.minutes_lost:
            continue
        first, last = span_of(spiral)
        start = max(first, reached.get(spiral.author, first))
        seconds += max(0, last - start)
        reached[spiral.author] = max(start, last)
    return seconds / 60


def attempt_ids(spirals: Iterable[Spiral]) -> set[str]:
    return {attempt.commit for spiral in spirals for attempt in spiral.attempts}


def work_stretches(commits: Sequence[Commit], spirals: Iterable[Spiral]) -> list[Stretch]:
    """A spiral is work too, so a stretch holds it whole, even where the period's start cuts it."""
    parts = []
    for spiral in spirals:
        if spiral.sure:
            parts.append(Stretch(spiral.author, *span_of(spiral), spirals=[spiral]))
        else:
            parts.append(Stretch(spiral.author, *span_of(spiral), unsure=[spiral]))
    for run in stretches.stretches(commits):
        parts.append(Stretch(run[0].author, run[0].time - stretches.LEAD_IN, run[-1].time, run))
    joined: list[Stretch] = []
    latest: dict[str, Stretch] = {}
    for part in sorted(parts, key=lambda part: part.began):
        before = latest.get(part.author)
        if before and part.began <= before.ended:
            before.ended = max(before.ended, part.ended)
            before.commits += part.commits
            before.spirals += part.spirals
            before.unsure += part.unsure
        else:
            joined.append(part)
            latest[part.author] = part
    return joined


def hot_files(files: Iterable[FileTouches], spirals: Sequence[Spiral]) -> list[HotFile]:
    """Those that were touched most, and more than once."""
    hot = []
    for file in sorted(files, key=lambda file: (-len(file.commits), file.path))[:_HOT_FILES]:
        own = [spiral for spiral in spirals if spiral.path == file.path]
        hot.append(HotFile(file.path, len(file.commits), file.churned, own))
    return [file for file in hot if file.commits > 1]


def hour_of(commit: Commit) -> int:
    """On the author's own clock."""
    return (commit.time + commit.offset) % DAY // HOUR


def hours_of_day(commits: Sequence[Commit], spirals: Iterable[Spiral]) -> list[Hour]:
    ids = attempt_ids(spirals)
    every = Counter(map(hour_of, commits))
    attempts = Counter(hour_of(commit) for commit in commits if commit.id in ids)
    return [Hour(hour, every[hour], attempts[hour]) for hour in range(24)]
