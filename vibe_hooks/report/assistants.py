"""Rework by assistant and model, where commits say which one wrote them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from vibe_hooks.clock import DAY, HOUR
from vibe_hooks.history.git_ai import Assistant
from vibe_hooks.report.lifetimes import CHURN_SPAN, lifetimes
from vibe_hooks.signals.survival import Writing


@dataclass(frozen=True)
class Rework:
    """The shares of one assistant's lines that were replaced. None stands for unmarked work."""

    assistant: str | None
    model: str | None
    commits: int
    lines: int
    within_hour: float | None
    within_day: float | None
    churn_14_days: float | None


def rework_by_assistant(
    written: Iterable[tuple[Assistant | None, Writing]], now: float
) -> list[Rework]:
    """Most lines first and unmarked work last; empty if nothing is marked."""
    groups = defaultdict(list)
    for assistant, writing in written:
        groups[assistant].append(writing)
    if not any(groups):
        return []
    rows = []
    for assistant, own in groups.items():
        tool, model = assistant or (None, None)
        lasted = lifetimes(own, now)
        commits = len({writing.commit.id for writing in own})
        shares = map(lasted.replaced, (HOUR, DAY, CHURN_SPAN))
        rows.append(Rework(tool, model, commits, lasted.lines, *shares))
    return sorted(rows, key=lambda row: (row.assistant is None, -row.lines))
