"""Evidence from coding agents: their spirals between commits, and their stumbles.

No hook reads the agents' logs. `learnings` does, and keeps what it found for the hooks.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from vibe_hooks.git.repository import Repository
from vibe_hooks.history.agent_spirals import recorded_spirals
from vibe_hooks.learnings.from_history import LOOK_BACK
from vibe_hooks.learnings.from_sessions import SPIRAL, spiral_topic
from vibe_hooks.learnings.model import Occurrence, Topic, as_document, from_document
from vibe_hooks.learnings.stumbles.evidence import (
    StumbleSighting,
    recorded_sightings,
    stumble_evidence,
)
from vibe_hooks.learnings.stumbles.live import keep_known
from vibe_hooks.learnings.wording import one_line, spiral_cost
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.store.derived import derived
from vibe_hooks.store.records import read_as

_TABLE = "logged-evidence"
_MOST_STUMBLES = 1000  # sightings, the latest


def keep_logged(
    repo: Repository, spirals: Sequence[Spiral], stumbles: Sequence[StumbleSighting], now: float
) -> None:
    """Keep all that a command found up to `now`."""
    table = derived(repo, _TABLE)
    if spirals or stumbles or table.get():
        latest = sorted(stumbles, key=lambda sighting: sighting.time)
        met = [vars(sighting) for sighting in latest if not sighting.worked]
        worked = {sighting.stumble.key: vars(sighting) for sighting in latest if sighting.worked}
        kept = [*met[-_MOST_STUMBLES:], *worked.values()]
        table.put("", (now, as_document(spiral_sightings(spirals)), kept))


def agent_evidence(
    repo: Repository, stumble_records: Iterable[Mapping[str, Any]], now: float, last: int | None
) -> list[Occurrence]:
    """What was kept, and what the hooks have recorded. A hook reads only `last` records."""
    oldest = now - LOOK_BACK
    read_until, spirals, stumbles = derived(repo, _TABLE).get() or (oldest, as_document([]), [])
    evidence = from_document(spirals)
    evidence += spiral_sightings(recorded_spirals(repo, max(oldest, read_until), last=last))
    sightings = [read_as(StumbleSighting, fields) for fields in stumbles]
    sightings += recorded_sightings(stumble_records)
    keep_known(repo, (sighting.stumble for sighting in sightings if sighting.time >= oldest))
    evidence += stumble_evidence(sightings)
    return [each for each in evidence if each.time >= oldest]


def spiral_sightings(spirals: Iterable[Spiral]) -> list[Occurrence]:
    found = []
    for spiral in spirals:
        if not spiral.sure:
            continue
        sign = one_line(spiral.evidence[0].text, 80)
        if spiral.path:
            topic = spiral_topic(spiral.path)
        else:
            topic = Topic(SPIRAL, sign, "implement", f"The agent gets stuck: {sign}")
        detail = f"the agent, {spiral_cost(spiral.count, spiral.minutes)}: {sign}"
        found.append(Occurrence(topic, spiral.last_attempt.time, detail, minutes=spiral.minutes))
    return found
