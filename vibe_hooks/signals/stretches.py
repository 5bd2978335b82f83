"""Stretches of work, active hours, and the velocity that is usual for a person."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from vibe_hooks.clock import DAY, HOUR, MINUTE
from vibe_hooks.git.commits import Commit

GAP = 2 * HOUR
LEAD_IN = 15 * MINUTE  # the work before a stretch's first commit
BASELINE_DAYS = 30
BASELINE_ACTIVE_DAYS = 5


def by_author(commits: Iterable[Commit]) -> list[list[Commit]]:
    """Each author's commits in order of time. Nobody's commit follows on another's."""
    groups = defaultdict(list)
    for commit in sorted(commits, key=lambda commit: commit.time):
        groups[commit.author].append(commit)
    return list(groups.values())


def stretches(commits: Iterable[Commit]) -> list[list[Commit]]:
    """Runs of one author's commits with no gap over two hours, in order of their start."""
    found: list[list[Commit]] = []
    for own in by_author(commits):
        for index, commit in enumerate(own):
            if not index or commit.time - own[index - 1].time > GAP:
                found.append([])
            found[-1].append(commit)
    return sorted(found, key=lambda stretch: stretch[0].time)


def active_hours(commits: Iterable[Commit]) -> float:
    return sum(run[-1].time - run[0].time + LEAD_IN for run in stretches(commits)) / HOUR


def velocity(commits: Sequence[Commit]) -> float | None:
    """Commits per active hour."""
    if not commits:
        return None
    return len(commits) / active_hours(commits)


@dataclass(frozen=True)
class VelocityBaseline:
    """A person's usual commits per active hour."""

    mean: float
    deviation: float


def velocity_baseline(commits: Iterable[Commit]) -> VelocityBaseline | None:
    """The mean and sample deviation of the daily velocity; days are the author's own."""
    days = defaultdict(list)
    for commit in commits:
        days[(commit.time + commit.offset) // DAY].append(commit)
    if len(days) < BASELINE_ACTIVE_DAYS:
        return None
    daily = [len(day) / active_hours(day) for day in days.values()]
    return VelocityBaseline(fmean(daily), round(stdev(daily), 9))
