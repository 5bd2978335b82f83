"""The five metrics that rest on conventional commit subjects, and their bands."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from vibe_hooks.clock import MINUTE
from vibe_hooks.git.commits import Commit
from vibe_hooks.signals.stretches import active_hours, stretches

_CONVENTIONAL = re.compile(
    r"(feat|fix|docs|style|refactor|perf|tests?|build|ci|chore|revert)(?:\(([^)]*)\))?!?:\s*(.*)"
)
QUICK_FIX = 30 * MINUTE


@dataclass(frozen=True)
class MessageMetrics:
    """The five metrics; None where one cannot be computed."""

    trust_pass_rate: float | None = None
    rework_ratio: float | None = None
    debug_spiral_minutes: float | None = None
    flow_efficiency: float | None = None
    iteration_velocity: float | None = None


@dataclass(frozen=True)
class _Conventional:
    """A commit's subject, in its conventional parts."""

    time: int
    kind: str | None
    scope: str | None
    words: list[str]

    @property
    def component(self) -> str | None:
        """What a fix is about; None for any other commit."""
        if self.kind != "fix":
            return None
        return self.scope or next((word for word in self.words if len(word) >= 3), None)

    def is_fixed_by(self, later: "_Conventional") -> bool:
        if later.kind != "fix" or later.time - self.time >= QUICK_FIX:
            return False
        if self.scope and later.scope:
            return self.scope == later.scope
        return any(len(word) >= 4 and word in later.words[:3] for word in self.words[:3])


def _subject(commit: Commit) -> _Conventional:
    text = commit.subject[:300].lower()
    match = _CONVENTIONAL.match(text)
    if not match:
        return _Conventional(commit.time, None, None, re.findall(r"\w+", text))
    kind, scope, rest = match.groups()
    return _Conventional(commit.time, kind, scope and scope.strip(), re.findall(r"\w+", rest))


def message_metrics(commits: Sequence[Commit]) -> MessageMetrics:
    """All None unless half of the subjects are conventional: other histories would look ideal."""
    runs = [[_subject(commit) for commit in stretch] for stretch in stretches(commits)]
    kinds = [subject.kind for run in runs for subject in run]
    if not commits or kinds.count(None) * 2 > len(kinds):
        return MessageMetrics()
    quickly_fixed = sum(first.is_fixed_by(then) for run in runs for first, then in pairwise(run))
    spirals = [
        (fixes[-1].time - fixes[0].time) / MINUTE
        for run in runs
        for component, group in groupby(run, key=lambda subject: subject.component)
        if component and len(fixes := list(group)) >= 3
    ]
    hours = active_hours(commits)
    return MessageMetrics(
        trust_pass_rate=1 - quickly_fixed / len(commits),
        rework_ratio=kinds.count("fix") / len(commits),
        debug_spiral_minutes=sum(spirals) / len(spirals) if spirals else None,
        flow_efficiency=max(0.0, 1 - sum(spirals) / (hours * 60)),
        iteration_velocity=len(commits) / hours,
    )


def message_band(metric: str, value: float) -> str:
    value = round(value, 9)
    reached = {
        "trust_pass_rate": (value > 0.95, value >= 0.80, value >= 0.60),
        "rework_ratio": (value < 0.30, value < 0.50, value < 0.70),
        "debug_spiral_minutes": (value < 15, value < 30, value < 60),
        "flow_efficiency": (value > 0.90, value >= 0.75, value >= 0.50),
        "iteration_velocity": (value > 5, value >= 3, value >= 1),
    }[metric]
    if any(reached):
        return ("elite", "high", "medium")[reached.index(True)]
    return "low"
