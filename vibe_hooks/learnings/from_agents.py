"""Evidence from a coding agent's spirals between commits."""

import os
from collections.abc import Iterable, Sequence

from vibe_hooks.git.repository import Repository
from vibe_hooks.history.agent_spirals import recorded_spirals
from vibe_hooks.learnings.from_history import LOOK_BACK
from vibe_hooks.learnings.from_sessions import SPIRAL, spiral_topic
from vibe_hooks.learnings.model import Occurrence, Topic
from vibe_hooks.learnings.shelf import Reach, Shelf, load, save
from vibe_hooks.learnings.wording import one_line, spiral_cost
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.store.journal import state_dir

_STEP_BACK = "After a second failed try, have it explain the failure before it changes anything."


def _kept_in(repo: Repository) -> str:
    return os.path.join(state_dir(repo), "logged-evidence.json")


def keep_logged(repo: Repository, spirals: Sequence[Spiral], now: float) -> None:
    """Keep all that a command found up to `now`, since no hook reads the agents' logs."""
    save(_kept_in(repo), Shelf(_sightings(spirals), Reach("", now, "") if spirals else None))


def agent_evidence(repo: Repository, now: float, last: int | None) -> list[Occurrence]:
    """What was kept, and what the hooks have recorded since. A hook reads only `last` records."""
    kept, oldest = load(_kept_in(repo)), now - LOOK_BACK
    since = max(oldest, kept.reach.time) if kept.reach else oldest
    recorded = _sightings(recorded_spirals(repo, since, last=last))
    return [each for each in [*kept.evidence, *recorded] if each.time >= oldest]


def _sightings(spirals: Iterable[Spiral]) -> list[Occurrence]:
    found = []
    for spiral in spirals:
        sign = one_line(spiral.evidence[0].text, 80)
        unplaced = Topic(SPIRAL, sign, "implement", f"The agent gets stuck: {sign}", (_STEP_BACK,))
        topic = spiral_topic(spiral.path) if spiral.path else unplaced
        detail = f"the agent, {spiral_cost(spiral.count, spiral.minutes)}: {sign}"
        found.append(Occurrence(topic, spiral.last_attempt.time, detail, minutes=spiral.minutes))
    return found
