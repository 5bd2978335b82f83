"""A claim as plain data: what the claim schema validates, and `claims show` prints."""

from typing import Any

from vibe_hooks.research.ledger import values
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.ledger.statuses import known_status

_WORDS = ("type", "r2_verdict")
_READ_ELSEWHERE = {"title", "tag", "event_type", "old_status", "components", *"erckd"}


def record_of(claim: Claim) -> dict[str, Any]:
    """A value that could not be read stays as it was written, so that the schema refuses it."""
    record: dict[str, Any] = {"id": claim.id, "text": claim.text}
    for entry in claim.ranked:
        keys = (
            key for key in entry.fields if key not in _READ_ELSEWHERE and key not in ("id", "text")
        )
        record |= {key: value for key in keys if (value := entry.get(key))}
    for key in record.keys() & _WORDS:
        word = values.word_of(record[key]) or record[key]
        if key == "type":
            word = claim.type or record[key]
        if "|" not in word:
            record[key] = word.replace("WEAK ", "WEAK_").partition(" ")[0]
        else:
            record[key] = word
    if claim.history:
        last = claim.history[-1]
        written = last.get(last.status_key or "")
        record["status"] = known_status(claim.status) or claim.status or written
    if claim.confidence is not None:
        record["confidence"] = claim.confidence
    record["components"] = claim.components or None
    record |= {"depends_on": claim.depends_on or None, "assumptions": claim.assumptions or None}
    return {key: value for key, value in record.items() if value is not None}
