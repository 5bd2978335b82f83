"""Turns what someone asked for into fields, and makes sure that an edit reads back as meant."""

import re
from collections.abc import Mapping, Sequence

from vibe_hooks.errors import InputError, VibeError
from vibe_hooks.inputs.text import decode_text
from vibe_hooks.research.files.keys import key_in
from vibe_hooks.research.ledger import confidence, values
from vibe_hooks.research.ledger.edit import Draft, Fields
from vibe_hooks.research.ledger.model import Claim, Ledger
from vibe_hooks.research.ledger.reader import read_ledger
from vibe_hooks.research.ledger.record import record_of
from vibe_hooks.research.ledger.statuses import KNOWN, known_status


def parse_assignments(words: Sequence[str]) -> dict[str, str]:
    """`status=VERIFIED`, `status VERIFIED` or `VERIFIED`, any number of times."""
    fields, rest = {}, list(words)
    while rest:
        label, equals, value = rest.pop(0).partition("=")
        if not equals and known_status(label.upper()):
            label, equals, value = "status", "=", label
        if not equals and not rest:
            raise VibeError(f"{label} has no value. Write FIELD=VALUE.")
        if equals:
            fields[label] = value
        else:
            fields[label] = rest.pop(0)
    return fields


def cleaned(given: Mapping[str, str], claim: Claim | None, stage: int | None) -> dict[str, str]:
    """One line for each value, under our keys. Components become the confidence they give."""
    fields = {}
    for label, value in given.items():
        key = values.field_key(label)
        if key == "event_type":
            key = "status"
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", key) or key == "id":
            raise VibeError(f"{label!r} is no field that can be set.")
        fields[key] = " ".join(value.split())
        if not fields[key] or not fields[key].isprintable():
            raise VibeError(f"{label} needs a printable value. To clear it, write null.")
    if "status" in fields:
        status = known_status(fields["status"].upper())
        if status is None:
            raise VibeError(f"{fields['status']} is no status. Use {', '.join(sorted(KNOWN))}.")
        fields["status"] = status
    if "components" in fields:
        kind = values.type_of(fields.get("type", ""))
        if claim and not kind:
            kind = claim.type
        fields["confidence"] = _computed(fields.pop("components"), kind, stage)
    score = fields.get("confidence")
    if score and not key_in(score) and not values.is_share(values.score_of(score)):
        raise VibeError(f"{fields['confidence']} is no confidence. Give a number from 0 to 1.")
    return fields


def _computed(listing: str, claim_type: str | None, stage: int | None) -> str:
    given = {k: values.score_of(v) for k, v in values.components_in(listing.upper()).items()}
    if len(given) < len(values.COMPONENTS) or not all(map(values.is_share, given.values())):
        raise VibeError("give all five components, each from 0 to 1: E=0.8,R=0.6,C=0.6,K=0.4,D=1")
    numbers = {letter: given[letter] or 0.0 for letter in values.COMPONENTS}
    score = confidence.score(numbers, confidence.floors(claim_type, stage)[0])
    return f"{score:.2f} ({', '.join(f'{k}={v:g}' for k, v in numbers.items())})"


def next_id(ledger: Ledger) -> str:
    """One more than the highest, with the prefix that most claims have."""
    parts = [found for name in ledger.by_id if (found := re.match(r"(CLAIM|CLM|C)-(\d+)", name))]
    prefixes = [found[1] for found in parts]
    prefix = max(("C", "CLAIM", "CLM"), key=prefixes.count)
    number = 1 + max((int(found[2]) for found in parts if found[1] == prefix), default=0)
    return values.claim_id(f"{prefix}-{number}") or f"{prefix}-{number}"


def with_fields(content: bytes, path: str, name: str, fields: Fields) -> bytes:
    """A ledger file's content, once these fields of one claim are set."""
    draft = Draft(content, path)
    edited = draft.set(draft.ledger.by_id[name], fields)
    read_back(draft, edited, name, fields)
    return edited


def read_back(draft: Draft, content: bytes, name: str, fields: Fields) -> None:
    """Raise `InputError` unless the edit has these fields and is otherwise as before."""
    ledger = read_ledger(decode_text(content, draft.path), draft.path)
    before, after = (
        [record_of(c) for c in v.claims if c.id != name] for v in (draft.ledger, ledger)
    )
    claim = ledger.by_id.get(name)
    sound = before == after and len(ledger.findings) <= len(draft.ledger.findings)
    if not (claim and sound and all(_holds(claim, *pair) for pair in fields.items())):
        problem = f"{name} would not read back as it was given, so nothing was written"
        fix = "Mend what `claims check` finds unreadable, or leave markup such as <!-- out."
        raise InputError(draft.path, None, problem, fix)


def _holds(claim: Claim, key: str, value: str) -> bool:
    if key == "status":
        return claim.status == value
    if key == "confidence":
        return claim.confidence == values.score_of(value)
    if key == "text":
        found = claim.text
    else:
        found = claim.get(key)
    if found is None:
        return values.is_nothing(value)
    return values.plain(found) == values.plain(value)
