"""Learnings as text and as JSON."""

import textwrap
from collections.abc import Sequence
from typing import Any

from vibe_hooks import clock
from vibe_hooks.learnings.model import Learning, Occurrence
from vibe_hooks.render.levels.wording import labelled
from vibe_hooks.store.kinds import STUMBLE
from vibe_hooks.text import counted, duration, printable

_EVIDENCE_IN_TEXT = 3
_EVIDENCE_IN_JSON = 50


def learning_json(learning: Learning) -> dict[str, Any]:
    topic, evidence = learning.topic, learning.evidence
    return {
        "id": topic.id,
        "kind": topic.kind,
        "phase": topic.phase,
        "description": topic.description,
        "prevention": learning.prevention,
        "occurrences": learning.occasions,
        "contradictions": learning.contradictions,
        "step": learning.step,
        "confidence": learning.confidence,
        "weight": learning.weight,
        "archived": learning.archived,
        "minutes_lost": learning.minutes,
        "first_seen": clock.iso(evidence[0].time),
        "last_seen": clock.iso(evidence[-1].time),
        "evidence": [
            {
                "at": clock.iso(each.time),
                "occasion": each.occasion,
                "detail": each.detail,
                "commit": each.commit,
                "repository": each.repository,
            }
            for each in evidence[-_EVIDENCE_IN_JSON:]
        ],
    }


def learning_text(learning: Learning) -> str:
    topic = learning.topic
    seen = counted(learning.occasions, "time")
    if learning.minutes and learning.minutes >= 1:
        seen += f", costing about {duration(learning.minutes * 60)} each"
    standing = learning.step.replace("-", " ")
    if learning.archived:
        standing = "archived"
    rows = (
        ("Seen", f"{seen}; confidence {learning.confidence:.2f} ({standing})"),
        *(("Remedy", line) for line in learning.prevention),
        *(("Evidence", _sighting(each)) for each in learning.evidence[-_EVIDENCE_IN_TEXT:]),
        ("Id", f"{topic.id} (phase: {topic.phase})"),
    )
    return f"{textwrap.fill(printable(topic.description), 80)}\n{labelled(rows)}"


def _sighting(evidence: Occurrence) -> str:
    place = evidence.repository and f"in {evidence.repository}"
    parts = (clock.day(evidence.time), place, (evidence.commit or "")[:8], evidence.detail)
    return " ".join(filter(None, parts))


def agents_md(learnings: Sequence[Learning]) -> str:
    """The stumbles as a section of AGENTS.md; empty if there are none."""
    stumbles = [each for each in learnings if each.topic.kind == STUMBLE and not each.archived]
    if not stumbles:
        return ""
    lines = ["## Commands that do not work here", ""]
    for learning in stumbles:
        lines.append(" ".join([f"- {learning.topic.description}.", *learning.prevention]))
    return "\n".join(lines)


def bullets(title: str, learnings: Sequence[Learning]) -> str:
    return wrapped("\n".join([title, *(f"- {each.line}" for each in learnings)]))


def wrapped(text: str) -> str:
    """A list's lines within 80 columns."""
    lines = text.split("\n")
    return "\n".join(
        textwrap.fill(line, 80, subsequent_indent="  ", break_on_hyphens=False) for line in lines
    )
