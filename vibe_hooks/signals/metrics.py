"""The three metrics of the score that come from files and times. Stability is in `survival`."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from vibe_hooks.clock import HOUR, MINUTE
from vibe_hooks.git.commits import GENERATED, Commit
from vibe_hooks.signals.stretches import VelocityBaseline, by_author, velocity

BURST = 5 * MINUTE


@dataclass
class FileTouches:
    """The commits that touched one file, under its latest name."""

    path: str
    commits: list[Commit] = field(default_factory=list)

    @property
    def churned(self) -> bool:
        """Whether one author touched it three times within an hour."""
        return len(self.commits) > 2 and any(
            third.time - first.time < HOUR
            for own in by_author(self.commits)
            for first, third in zip(own, own[2:], strict=False)
        )


def file_touches(commits: Iterable[Commit]) -> list[FileTouches]:
    """Follow each file through renames. `commits` come parents first."""
    touches: dict[str, list[Commit]] = defaultdict(list)
    for commit in commits:
        for change in commit.changes:
            if change.kind == GENERATED:
                continue
            if change.status == "R":
                touches[change.path] += touches.pop(change.old_path, [])
            if touches[change.path][-1:] != [commit]:
                touches[change.path].append(commit)
    return [FileTouches(path, own) for path, own in touches.items()]


def file_churn(files: Sequence[FileTouches]) -> float | None:
    """The share of the touched files that were not churned."""
    if not files:
        return None
    return 1 - sum(file.churned for file in files) / len(files)


def gaps(commits: Iterable[Commit]) -> list[int]:
    return [b.time - a.time for own in by_author(commits) for a, b in pairwise(own)]


def time_spiral(commits: Iterable[Commit]) -> float | None:
    """The share of the gaps between commits that are five minutes or more."""
    seconds = gaps(commits)
    if not seconds:
        return None
    return 1 - sum(gap < BURST for gap in seconds) / len(seconds)


def velocity_anomaly(commits: Sequence[Commit], usual: VelocityBaseline | None) -> float | None:
    """0.82 at the usual velocity, falling as it departs from that either way."""
    present = velocity(commits)
    if present is None or usual is None:
        return None
    z = abs(present - usual.mean) / usual.deviation if usual.deviation else 0.0
    return 1 / (1 + math.exp(min(z, 100) - 1.5))
