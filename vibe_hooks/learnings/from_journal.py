"""Evidence from what the hooks and reviews recorded: failed gates and commands, missed faults."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from vibe_hooks.clock import from_iso
from vibe_hooks.learnings.model import Occurrence, Topic
from vibe_hooks.learnings.wording import one_line
from vibe_hooks.store import kinds

REVIEW_WEAKNESS = "review-weakness"
_WEAK_SCORE = 1  # of the judge's 0 to 3


def journal_evidence(records: Iterable[Mapping[str, Any]]) -> list[Occurrence]:
    found: list[Occurrence] = []
    for record in records:
        with suppress(LookupError, TypeError, ValueError, AttributeError):
            found += _READERS[record["kind"]](record, from_iso(record["at"]))
    return found


def gate_topic(gate: str) -> Topic:
    if not re.fullmatch(r"[A-Z]{1,2}-?\d", gate):  # the ledger's rules, or a limit of the settings
        said, advice = (
            f"The {gate} check keeps stopping pushes",
            "Act on its warning at the commit.",
        )
        return Topic("gate-failure", gate, "all", said, (advice,))
    advice = f"Check it before the work is written up: vibe-hooks gates {gate}"
    return Topic("gate-failure", gate, "research", f"Gate {gate} keeps failing", (advice,))


def _gate(record: Mapping[str, Any], time: float) -> Iterator[Occurrence]:
    topic, commit = gate_topic(one_line(record["gate"], 20)), record.get("commit")
    yield Occurrence(
        topic, time, one_line(record.get("reason") or ""), commit=commit and str(commit)
    )


def _command(record: Mapping[str, Any], time: float) -> Iterator[Occurrence]:
    command, occasion = one_line(record["command"], 60), record.get("agent_session")
    advice = "Run it once before changing anything, to tell old failures from new ones."
    said = f"`{command}` fails in session after session"
    topic = Topic("command-failure", command, "implement", said, (advice,), shown_from=3)
    yield Occurrence(topic, time, occasion=occasion and str(occasion))


def _weakness(name: str, said: str, advice: str) -> Topic:
    words = one_line(name.replace("_", " ").lower(), 60)
    prevention = (advice.format(words),)
    return Topic(REVIEW_WEAKNESS, said.format(words), "research", said.format(words), prevention, 1)


def _review(record: Mapping[str, Any], time: float) -> Iterator[Occurrence]:
    review = f"review {record.get('review') or time}"
    for outcome in ("missed", "caught"):
        for fault in record.get(outcome) or ():
            topic = _weakness(fault, "Reviews miss seeded faults: {}", "Check for {} first.")
            yield Occurrence(topic, time, review, review, against=outcome == "caught")
    for dimension, score in (record.get("j0") or {}).items():
        topic = _weakness(dimension, "Reviews are judged weak on {}", "Give {} its own pass.")
        yield Occurrence(
            topic, time, f"{review}: {score} of 3", review, against=score > _WEAK_SCORE
        )


_READERS = {kinds.GATE_FAILURE: _gate, kinds.COMMAND_FAILURE: _command, kinds.REVIEW_SCORE: _review}
KINDS = tuple(_READERS)
