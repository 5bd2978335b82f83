"""Evidence from what the hooks and reviews recorded: failed gates and commands, missed faults."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from vibe_hooks.clock import from_iso
from vibe_hooks.learnings.model import Occurrence, Topic
from vibe_hooks.learnings.wording import one_line
from vibe_hooks.store import kinds
from vibe_hooks.store.records import DAMAGE

REVIEW_WEAKNESS = "review-weakness"
_WEAK_SCORE = 1  # of the judge's 0 to 3


def journal_evidence(records: Iterable[Mapping[str, Any]]) -> list[Occurrence]:
    found: list[Occurrence] = []
    for record in records:
        with suppress(*DAMAGE):
            found += _READERS[record["kind"]](record, from_iso(record["at"]))
    return found


def gate_topic(gate: str) -> Topic:
    if re.fullmatch(r"[A-Z]{1,2}-?\d", gate):
        return Topic("gate-failure", gate, "research", f"Gate {gate} keeps failing")
    # The ledger's rules, or a limit of the settings.
    return Topic("gate-failure", gate, "all", f"The {gate} check keeps stopping pushes")


def _gate(record: Mapping[str, Any], time: float) -> Iterator[Occurrence]:
    topic = gate_topic(one_line(record["gate"], 20))
    reason = one_line(record.get("reason") or "")
    yield Occurrence(topic, time, reason, commit=_optional_text(record, "commit"))


def _command(record: Mapping[str, Any], time: float) -> Iterator[Occurrence]:
    command = one_line(record["command"], 60)
    description = f"`{command}` fails in session after session"
    topic = Topic("command-failure", command, "implement", description, shown_from=3)
    yield Occurrence(topic, time, occasion=_optional_text(record, "agent_session"))


def _optional_text(record: Mapping[str, Any], key: str) -> str | None:
    if not record.get(key):
        return None
    return str(record[key])


def _weakness(heading: str, name: str) -> Topic:
    description = f"{heading} {one_line(name.replace('_', ' ').lower(), 60)}"
    return Topic(REVIEW_WEAKNESS, description, "research", description, shown_from=1)


def _review(record: Mapping[str, Any], time: float) -> Iterator[Occurrence]:
    review = f"review {record.get('review') or time}"
    for outcome in ("missed", "caught"):
        for fault in record.get(outcome) or ():
            topic = _weakness("Reviews miss seeded faults:", fault)
            yield Occurrence(topic, time, review, review, against=outcome == "caught")
    for dimension, score in (record.get("j0") or {}).items():
        topic = _weakness("Reviews are judged weak on", dimension)
        detail = f"{review}: {score} of 3"
        yield Occurrence(topic, time, detail, review, against=score > _WEAK_SCORE)


_READERS = {kinds.GATE_FAILURE: _gate, kinds.COMMAND_FAILURE: _command, kinds.REVIEW_SCORE: _review}
KINDS = tuple(_READERS)
