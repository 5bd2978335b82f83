"""Spirals of a coding agent between commits, as the journal keeps them.

A spiral is recorded again whenever it grows or ends, and its latest record counts.
"""

from __future__ import annotations

from vibe_hooks import clock
from vibe_hooks.inputs.json_object import spell
from vibe_hooks.signals.failures.episodes import LEFT, OPEN, PASSED, REWOUND, agent_spiral
from vibe_hooks.signals.spirals import Attempt
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.kinds import AGENT_SPIRAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.signals.spirals import Spiral
    from vibe_hooks.store.journal import Record

__all__ = [
    "OPEN",
    "PASSED",
    "REWOUND",
    "current_agent_spirals",
    "recent_agent_spirals",
    "record_of",
    "record_spiral",
    "recorded_outcome",
    "recorded_spirals",
    "set_outcome",
    "spiral_in",
]

#: A spiral whose check was never seen to pass is open for this long after its last attempt.
OPEN_SECONDS = clock.DAY


def record_spiral(repo: Repository, spiral: Spiral, checkpoint: str) -> None:
    fields = record_of(spiral) | {"work_tree": repo.work_tree_name, "checkpoint": checkpoint}
    Journal.of(repo).append(AGENT_SPIRAL, fields, durable=False)


def record_of(spiral: Spiral) -> Record:
    """Plain values, from which `spiral_in` makes it again."""
    attempts = spiral.attempts
    return {
        "id": spiral.id,
        "agent_session": spiral.id.rsplit("-", 2)[0],
        "sign": spiral.kind,
        "check": spiral.check,
        "command": spiral.command,
        "rounds": [(each.time, list(each.paths)) for each in attempts],
        "results": [(each.failures, list(each.failing)) for each in attempts],
        "count": spiral.count,
        "warned_at": spiral.warned_at,
        "sure": spiral.sure,
        "outcome": spiral.outcome,
    }


def set_outcome(repo: Repository, spiral: Spiral, outcome: str) -> None:
    """Close a spiral as `PASSED` or `REWOUND`, or make it `OPEN` again."""
    record_spiral(repo, spiral.replace(outcome=outcome), spiral.last_attempt.checkpoint)


def recorded_outcome(repo: Repository, spiral_id: str) -> str:
    for record in Journal.of(repo).recent(AGENT_SPIRAL, last=1, mentioning=spell(spiral_id)):
        return str(record.get("outcome", OPEN))
    return OPEN


def recent_agent_spirals(repo: Repository, now: float) -> list[Spiral]:
    """This work tree's of the last day, however they ended, the latest last. Hooks may ask."""
    records = Journal.of(repo).recent(AGENT_SPIRAL, since=now - OPEN_SECONDS)
    here = [each for each in records if each.get("work_tree") == repo.work_tree_name]
    recent = [each for each in _spirals(here, now) if now - each.last_attempt.time <= OPEN_SECONDS]
    return sorted(recent, key=lambda spiral: spiral.last_attempt.time)


def current_agent_spirals(repo: Repository, now: float) -> list[Spiral]:
    """Those of this work tree that are open, or were rewound and have not passed since."""
    return [each for each in recent_agent_spirals(repo, now) if each.outcome in (OPEN, REWOUND)]


def recorded_spirals(repo: Repository, since: float, *, last: int | None = None) -> list[Spiral]:
    """Those that the agents' hooks have warned of since then. A hook reads only `last` records."""
    journal = Journal.of(repo)
    if last:
        records = journal.recent(AGENT_SPIRAL, last=last)
    else:
        records = journal.read(AGENT_SPIRAL)
    return [spiral for spiral in _spirals(records, clock.now()) if spiral.warned_at >= since]


def _spirals(records: list[Record], now: float) -> list[Spiral]:
    found: dict[str, Spiral] = {}
    for record in reversed(records):
        try:
            # Release 0.2 gave a spiral no id.
            first = record["rounds"][0][0]
            name = str(record.get("id") or (record["agent_session"], record["check"], first))
            if name not in found:
                found[name] = spiral_in(record, now)
        except (LookupError, TypeError, ValueError, OverflowError):
            continue  # a damaged record loses nothing else
    return list(found.values())[::-1]


def spiral_in(record: Record, now: float) -> Spiral:
    attempts = []
    for time, paths in record["rounds"]:
        attempts.append(Attempt(int(time), [str(path) for path in paths if path]))
        attempts[-1].checkpoint = str(record.get("checkpoint", ""))
    for attempt, (failures, failing) in zip(attempts, record.get("results", ()), strict=False):
        attempt.failing = list(map(str, failing))
        if failures is not None:
            attempt.failures = int(failures)
    outcome = str(record["outcome"])
    is_stale = now - attempts[-1].time > OPEN_SECONDS or "id" not in record
    if outcome == OPEN and is_stale:
        outcome = LEFT
    spiral = agent_spiral(str(record["check"]), attempts, int(record["warned_at"]), outcome)
    spiral.count, spiral.sure = int(record["count"]), bool(record.get("sure", True))
    spiral.id, spiral.command = str(record.get("id", "")), str(record.get("command", ""))
    return spiral
