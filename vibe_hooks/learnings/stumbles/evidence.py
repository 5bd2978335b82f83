"""Stumbles as evidence for learnings, in our own words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from vibe_hooks.clock import from_iso
from vibe_hooks.learnings.model import Occurrence, Topic
from vibe_hooks.learnings.stumbles import reading
from vibe_hooks.learnings.stumbles.reading import Stumble
from vibe_hooks.learnings.stumbles.watch import QUOTES
from vibe_hooks.store.kinds import STUMBLE
from vibe_hooks.store.records import DAMAGE, read_as

_DESCRIPTIONS = {
    reading.PROGRAM: "`{name}` is not found here",
    reading.OPTION: "`{command}` does not take `{name}` here",
    reading.SUBCOMMAND: "`{command}` has no subcommand `{name}` here",
    reading.SCRIPT: "`{command}` finds no script or target `{name}` here",
    reading.FIELD: "`{command}` has no JSON field `{name}`",
    reading.MODULE: "A bare `{command}` cannot import `{name}` here",
    reading.PATTERN: "The shell is zsh, which stops a command at an unquoted pattern in `{name}`",
}


@dataclass(frozen=True)
class StumbleSighting:
    """A session met a stumble or, if it `worked`, used the same thing without meeting it."""

    what: str
    command: str
    name: str
    session: str
    time: float
    remedy: str = ""
    worked: bool = False

    @classmethod
    def of(
        cls, stumble: Stumble, session: str, time: float, remedy: str = "", worked: bool = False
    ) -> StumbleSighting:
        return cls(stumble.kind, stumble.command, stumble.name, session, time, remedy, worked)

    @property
    def stumble(self) -> Stumble:
        return Stumble(self.what, self.command, self.name)


def recorded_sightings(records: Iterable[Mapping[str, Any]]) -> list[StumbleSighting]:
    found = []
    for record in records:
        with suppress(*DAMAGE):
            found.append(read_as(StumbleSighting, {**record, "time": from_iso(record["at"])}))
    return found


def stumble_evidence(sightings: Iterable[StumbleSighting]) -> list[Occurrence]:
    """One for each stumble and session, whether its hook or its log told of it."""
    found: dict[tuple[str, str, bool], Occurrence] = {}
    for sighting in sightings:
        stumble = sighting.stumble
        place = (stumble.key, sighting.session, sighting.worked)
        if stumble.is_plain and (sighting.remedy or place not in found):
            found[place] = Occurrence(
                _topic(stumble),
                sighting.time,
                occasion=sighting.session or None,
                remedy=_remedy(sighting.remedy),
                against=sighting.worked,
            )
    return _with_early_remedies(list(found.values()))


def _with_early_remedies(evidence: list[Occurrence]) -> list[Occurrence]:
    """Where agents do repeat their stumbles, one with a remedy need not wait for its repeat."""
    sessions = Counter(each.topic.key for each in evidence if not each.against)
    if max(sessions.values(), default=0) < 2:
        return evidence
    return [_shown_at_once(each) for each in evidence]


def _shown_at_once(sighting: Occurrence) -> Occurrence:
    if not sighting.remedy:
        return sighting
    return replace(sighting, topic=replace(sighting.topic, shown_from=1))


def _topic(stumble: Stumble) -> Topic:
    description = _DESCRIPTIONS[stumble.kind].format(command=stumble.command, name=stumble.name)
    if stumble.name in ("[", "?"):
        description = f"The shell is zsh, which stops a command at an unquoted `{stumble.name}`"
    return Topic(STUMBLE, stumble.key, "implement", description, ends_when_contradicted=True)


def _remedy(remedy: str) -> str | None:
    if not remedy:
        return None
    if remedy == QUOTES:
        return "It worked in quotes."
    return f"`{remedy}` worked instead."
