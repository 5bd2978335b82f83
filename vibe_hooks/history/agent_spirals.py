"""Spirals of a coding agent between commits, as the journal keeps them."""

from __future__ import annotations

from vibe_hooks.signals.failures.episodes import spiral_of
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.kinds import AGENT_SPIRAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.git.repository import Repository


#: Of an episode (`signals/failures/episodes.py`), all that is recorded.
FIELDS = ("check", "rounds", "count", "warned_at", "outcome")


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
