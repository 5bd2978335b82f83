"""Spirals of a coding agent between commits, as the journal keeps them."""

from __future__ import annotations

from vibe_hooks.signals.spirals import Attempt, Sign, Spiral
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.kinds import AGENT_SPIRAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from vibe_hooks.git.repository import Repository

SAME_FAILURE = "same-failure"
USER_REPORT = "user-report"

#: Of an episode (`agent/failures/episodes.py`), all that is recorded.
FIELDS = ("check", "rounds", "count", "warned_at", "outcome")


def spiral_of(record: Mapping[str, Any]) -> Spiral:
    """From an episode, or its record. Each round is an attempt."""
    rounds, check = record["rounds"], record["check"]
    attempts = [Attempt(int(time), [str(p) for p in paths if p]) for time, paths in rounds]
    tried = [path for attempt in attempts for path in attempt.paths]
    paths = sorted(dict.fromkeys(tried), key=tried.count, reverse=True)
    if check:
        sign = Sign(SAME_FAILURE, f"`{check}` kept failing")
    else:
        sign = Sign(USER_REPORT, "the user said again that it fails")
    spiral = Spiral(sign.name, "", attempts, [sign], paths, int(record["warned_at"]))
    spiral.count, spiral.is_open = int(record["count"]), not record["outcome"]
    return spiral


def recorded_spirals(repo: Repository, since: float, *, last: int | None = None) -> list[Spiral]:
    """Those that the agents' hooks have warned of since then. A hook reads only `last` records."""
    journal = Journal.of(repo)
    records = journal.recent(AGENT_SPIRAL, last=last) if last else journal.read(AGENT_SPIRAL)
    latest = {}  # a spiral is recorded again as it grows
    for record in records:
        try:
            spiral = spiral_of(record)
            latest[record["agent_session"], record["check"], spiral.attempts[0].time] = spiral
        except (LookupError, TypeError, ValueError, OverflowError):
            continue  # a damaged record loses nothing else
    return [spiral for spiral in latest.values() if spiral.warned_at >= since]
