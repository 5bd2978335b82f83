"""Where and when the work was done: stretches, hot files and hours of the day."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from vibe_hooks.clock import DAY, HOUR
from vibe_hooks.git.commits import Commit
from vibe_hooks.signals import stretches
from vibe_hooks.signals.metrics import FileTouches
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.text import duration

_HOT_FILES = 10


@dataclass(frozen=True)
class Stretch:
    """`minutes` are active ones, which include the work before the first commit."""

    commits: list[Commit]
    minutes: float
    spirals: int
    spiral_minutes: float


@dataclass(frozen=True)
class HotFile:
    path: str
    commits: int
    churned: bool
    spirals: int
    spiral_minutes: float


@dataclass(frozen=True)
class Hour:
    """`attempts` are those of its commits that were part of a spiral."""

    hour: int
    commits: int
    attempts: int


def worked(minutes: float) -> str:
    """Working time is counted in hours from the first one on, however many there are."""
    hours, rest = divmod(round(minutes), 60)
    if not hours:
        return duration(minutes * 60)
    return f"{hours} h {rest:02} min" if hours < 48 else f"{minutes / 60:,.0f} h"


def spiral_minutes(spirals: Iterable[Spiral], since: float = -math.inf) -> float:
    """Time in which one author went round in several files counts once."""
    spans = []
    for spiral in spirals:
        attempts = spiral.attempts
        spans.append((attempts[0].time, attempts[-1].time, spiral.author))
    reached: dict[str, float] = {}
    seconds = 0.0
    for first, last, author in sorted(spans):
        start = max(first, reached.get(author, since))
        seconds += max(0, last - start)
        reached[author] = max(start, last)
    return seconds / 60


def attempt_ids(spirals: Iterable[Spiral]) -> set[str]:
    return {attempt.commit for spiral in spirals for attempt in spiral.attempts}


def work_stretches(commits: Sequence[Commit], spirals: Iterable[Spiral]) -> list[Stretch]:
    runs = stretches.stretches(commits)
    numbers = defaultdict(list)
    for number, run in enumerate(runs):
        numbers[run[0].author].append(number)
    inside = defaultdict(list)
    for spiral in spirals:
        if own := numbers[spiral.author]:
            after = bisect_right(own, spiral.last_attempt.time, key=lambda n: runs[n][0].time)
            inside[own[max(0, after - 1)]].append(spiral)
    found = []
    for number, run in enumerate(runs):
        began = run[0].time - stretches.LEAD_IN
        lost = spiral_minutes(inside[number], began)
        found.append(Stretch(run, (run[-1].time - began) / 60, len(inside[number]), lost))
    return found


def hot_files(files: Iterable[FileTouches], spirals: Iterable[Spiral]) -> list[HotFile]:
    """Those that were touched most, and more than once."""
    by_path = defaultdict(list)
    for spiral in spirals:
        by_path[spiral.path].append(spiral)
    ranked = sorted(files, key=lambda file: (-len(file.commits), file.path))[:_HOT_FILES]
    return [
        HotFile(file.path, len(file.commits), file.churned, len(own), spiral_minutes(own))
        for file in ranked
        for own in [by_path[file.path]]
        if len(file.commits) > 1
    ]


def hour_of(commit: Commit) -> int:
    """On the author's own clock."""
    return (commit.time + commit.offset) % DAY // HOUR


def hours_of_day(commits: Sequence[Commit], spirals: Iterable[Spiral]) -> list[Hour]:
    ids = attempt_ids(spirals)
    every = Counter(map(hour_of, commits))
    attempts = Counter(hour_of(commit) for commit in commits if commit.id in ids)
    return [Hour(hour, every[hour], attempts[hour]) for hour in range(24)]
