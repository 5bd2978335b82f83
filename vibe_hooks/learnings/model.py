"""The one mechanism behind every learning: evidence, confidence steps, decay and the archive."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from vibe_hooks.clock import DAY, HOUR
from vibe_hooks.learnings.wording import one_line
from vibe_hooks.store.records import read_as
from vibe_hooks.text import counted, printable

PHASES = ("research", "plan", "implement", "all")
ARCHIVE_BELOW = 0.2
WEEKLY_DECAY = 0.02
CONTRADICTION = 0.05
_WEEK = 7 * DAY
_SAME_OCCASION = 2 * HOUR


@dataclass(frozen=True)
class Topic:
    """What a learning is about. Evidence with the same `kind` and `key` adds up."""

    kind: str
    key: str
    phase: str
    description: str
    #: Worth showing from this many occasions on.
    shown_from: int = 2
    #: Says nothing that is true of this repository alone.
    portable: bool = False
    #: A catch-all, left out where one narrower learning of its kind explains as much.
    broad: bool = False
    #: `key` is a path. Such a topic travels only once several repositories have seen it.
    about_path: bool = False
    #: A fact about the machine, which one later occasion to the contrary puts out of date.
    ends_when_contradicted: bool = False

    @property
    def id(self) -> str:
        digest = hashlib.sha256(ascii(self.key).encode()).hexdigest()
        return f"{self.kind}-{digest[:6]}"


@dataclass(frozen=True)
class Occurrence:
    """One sighting. With `against`, a time when the fault had its chance and did not come."""

    topic: Topic
    time: float
    detail: str = ""
    #: The session; without one, sightings less than two hours apart are one occasion.
    occasion: str | None = None
    commit: str | None = None
    minutes: float | None = None
    #: What put it right that time.
    remedy: str | None = None
    against: bool = False
    #: The name of the repository, if it is another one.
    repository: str | None = None


class Standing(NamedTuple):
    """How established a learning is."""

    name: str
    confidence: float


@dataclass(frozen=True)
class Learning:
    """A topic with its evidence, oldest first. `weight` counts occasions, each fading with age."""

    topic: Topic
    evidence: tuple[Occurrence, ...]
    occasions: int
    contradictions: int
    step: str
    confidence: float
    weight: float
    archived: bool

    @property
    def is_shown(self) -> bool:
        return not self.archived and self.occasions >= self.topic.shown_from

    @property
    def prevention(self) -> list[str]:
        """The latest remedy that was seen to work, if there is one. We give no general advice."""
        remedies = [each.remedy for each in self.evidence if each.remedy]
        return remedies[-1:]

    @property
    def line(self) -> str:
        """All of it in one line, for an agent."""
        figures = f"seen {counted(self.occasions, 'time')}, confidence {self.confidence:.2f}"
        description = one_line(self.topic.description).removesuffix(".")
        return printable(" ".join([f"{description} ({figures}).", *self.prevention]))

    @property
    def seen(self) -> str:
        """The words of its evidence, newest first, to search in."""
        texts = (text for each in reversed(self.evidence) for text in (each.detail, each.remedy))
        return " ".join(dict.fromkeys(filter(None, texts)))

    @property
    def minutes(self) -> float | None:
        """The time lost on an average occasion, where it is known."""
        timed = [each for each in self.evidence if each.minutes is not None]
        if not timed:
            return None
        lost = sum(each.minutes or 0 for each in timed)
        return lost / len(_occasions(timed))


def as_document(evidence: Sequence[Occurrence]) -> dict[str, Any]:
    """In plain values, with each topic once."""
    numbers: dict[Topic, int] = {}
    rows = []
    for each in evidence:
        number = numbers.setdefault(each.topic, len(numbers))
        rows.append(vars(each) | {"topic": number})
    return {"topics": [vars(topic) for topic in numbers], "evidence": rows}


def from_document(document: Mapping[str, Any]) -> list[Occurrence]:
    """Raises one of `records.DAMAGE` if it is damaged."""
    topics = document["topics"]
    return [
        read_as(Occurrence, row | {"topic": topics[row["topic"]]}) for row in document["evidence"]
    ]


def step(occasions: int, *, has_remedy: bool, contradicted: bool) -> Standing:
    if occasions >= 8 and not contradicted:
        return Standing("strong-instinct", 0.9)
    if occasions >= 5 or (occasions >= 4 and has_remedy):
        return Standing("instinct", 0.7)
    if occasions >= 3:
        return Standing("pattern", 0.5)
    return Standing("observation", 0.3)


def synthesise(
    evidence: Iterable[Occurrence], now: float, dismissed: Mapping[str, float] | None = None
) -> list[Learning]:
    """Strongest first. One that was `dismissed`, by id and time, is archived until it recurs."""
    by_topic: dict[tuple[str, str], list[Occurrence]] = defaultdict(list)
    for each in sorted(evidence, key=lambda each: each.time):
        by_topic[each.topic.kind, each.topic.key].append(each)
    learnings = [
        _learning(group, now, dismissed or {})
        for group in by_topic.values()
        if not all(each.against for each in group)
    ]
    kept = [learning for learning in learnings if not _is_explained(learning, learnings)]
    return sorted(kept, key=lambda each: (-each.confidence, -each.weight, each.topic.key))


def _occasions(evidence: Sequence[Occurrence]) -> dict[object, float]:
    """Each occasion, and its latest time."""
    latest: dict[object, float] = {}
    stretch, last = 0, -math.inf
    for each in evidence:
        if each.occasion is None:
            stretch += each.time - last > _SAME_OCCASION
            last = each.time
        latest[each.occasion or stretch] = each.time
    return latest


def _learning(group: Sequence[Occurrence], now: float, dismissed: Mapping[str, float]) -> Learning:
    seen = [each for each in group if not each.against]
    first, last = seen[0], seen[-1]
    occasions = _occasions(seen)
    clean = [each for each in group if each.against and each.time > first.time]
    against = [time for key, time in _occasions(clean).items() if not _among(key, occasions)]
    reached = step(
        len(occasions), has_remedy=any(each.remedy for each in seen), contradicted=bool(against)
    )
    lost = WEEKLY_DECAY * (max(0, now - last.time) // _WEEK)
    contradictions_since = sum(time > last.time for time in against)
    lost += CONTRADICTION * contradictions_since
    confidence = round(max(0, reached.confidence - lost), 2)
    is_dismissed = last.time <= dismissed.get(last.topic.id, -math.inf)
    has_ended = last.topic.ends_when_contradicted and contradictions_since > 0
    ages = (max(0, now - time) / _WEEK for time in occasions.values())
    return Learning(
        topic=last.topic,
        evidence=tuple(seen),
        occasions=len(occasions),
        contradictions=len(against),
        step=reached.name,
        confidence=confidence,
        weight=round(sum(math.exp(-WEEKLY_DECAY * age) for age in ages), 2),
        archived=confidence < ARCHIVE_BELOW or is_dismissed or has_ended,
    )


def _among(occasion: object, occasions: Mapping[object, float]) -> bool:
    return isinstance(occasion, str) and occasion in occasions


def _is_explained(learning: Learning, learnings: Sequence[Learning]) -> bool:
    if not learning.topic.broad:
        return False
    narrower = (o for o in learnings if o.topic.kind == learning.topic.kind and not o.topic.broad)
    repeats = [other.occasions for other in narrower if other.occasions > 1]
    return learning.occasions - max(repeats, default=0) < 2
