"""How sessions and agents' turns store a spiral: its file and its size, and none of its words."""

from collections.abc import Mapping
from typing import Any

from vibe_hooks.signals.spirals import AGENT, Attempt, Spiral


def summary_of(spiral: Spiral) -> dict[str, Any]:
    """An agent's has no commit, and may have no path."""
    return {
        "path": spiral.path,
        "attempts": spiral.count,
        "minutes": spiral.minutes_lost,
        "last_commit": spiral.last_attempt.commit,
    }


def from_summary(summary: Mapping[str, Any], began: float) -> Spiral:
    """It names its first and last attempts only. A damaged summary raises one of `DAMAGE`."""
    path, commit = str(summary.get("path", "")), str(summary.get("last_commit", ""))
    paths = [path] if path else []
    ended = int(began) + round(float(summary["minutes"]) * 60)
    attempts = [Attempt(int(began), paths), Attempt(ended, paths, commit=commit)]
    spiral = Spiral("", "", attempts, [], paths, ended)
    spiral.count = int(summary["attempts"])
    spiral.sure = bool(summary.get("sure", True))
    if not commit:
        spiral.source = AGENT
    return spiral
