"""Finds the ids that two branches have given to different things, and replaces them in a text."""

import re
from collections.abc import Collection, Mapping

from vibe_hooks.research.ledger import values
from vibe_hooks.research.ledger.model import Claim, Ledger

#: Those of decisions, seeds and assumptions.
_OTHER_ID = r"(?:(?:DEC|SEED)-\d{8}|[AS])-\d+"
_NUMBERED = re.compile(r"(.*?)(\d+)\D*")
# These fields speak of reviews on file, which keep the ids that they were written with.
_OF_REVIEWS = re.compile(r"\W*(?:formerly|reviewer ?2)\W*:", re.I)
_LINES_COMPARED = 8


def clashing_claims(base: Collection[str], kept: Ledger, moved: Ledger) -> list[Claim]:
    """The claims of `moved` whose id `kept` has given to another claim since `base`."""
    clashing = []
    for claim in moved.by_id.values():
        other = kept.by_id.get(claim.id)
        if claim.id not in base and other and other.text != claim.text:
            clashing.append(claim)
    return clashing


def entries_in(text: str) -> dict[str, list[str]]:
    """The first lines of each decision, seed or assumption of a file, by its id."""
    entries: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in filter(str.strip, text.splitlines()):
        if found := re.match(rf"\W*(?:\w*id\W+)?({_OTHER_ID})\b", line, re.I):
            lines = entries.setdefault(found[1].upper(), [])
        if len(lines) < _LINES_COMPARED:
            lines.append(line.strip())
    return entries


def clashing_entries(base: str, kept: str, moved: str) -> list[str]:
    old, ours, theirs = map(entries_in, (base, kept, moved))
    return [
        name for name in theirs if name not in old and ours.get(name, theirs[name]) != theirs[name]
    ]


def free_ids(clashing: Collection[str], taken: Collection[str]) -> dict[str, str]:
    """For each clashing id, the next number of its series."""
    new: dict[str, str] = {}
    for name in clashing:
        parts = _NUMBERED.fullmatch(name)
        assert parts is not None  # every id has a digit
        series = filter(None, map(_NUMBERED.fullmatch, [*taken, *new.values()]))
        highest = max(int(other[2]) for other in [parts, *series] if other[1] == parts[1])
        new[name] = f"{parts[1]}{highest + 1:0{len(parts[2])}}"
    return new


def renumbered(text: str, new_ids: Mapping[str, str], *, is_ledger: bool = False) -> str:
    """Outside the ledger, `C2` is likelier to be a vertebra than a claim, and stays."""
    if not new_ids:
        return text
    exact = "|".join(map(re.escape, new_ids))
    any_id = re.compile(rf"(?<![^\W_])(?:(?i:{values.ID})|(?:{exact})(?![^\W_]))")

    def replaced(found: re.Match[str]) -> str:
        spelled = found[0]
        if spelled not in new_ids and (is_ledger or re.search(r"\d{3}", spelled)):
            return new_ids.get(values.claim_id(spelled) or "", spelled)
        return new_ids.get(spelled, spelled)

    lines = text.split("\n")
    for at, line in enumerate(lines):
        if not _OF_REVIEWS.match(line):
            lines[at] = any_id.sub(replaced, line)
    return "\n".join(lines)


def formerly_field(claim: Claim, reviews: Collection[str]) -> str:
    """For a claim that is about to lose its id, as `Claim.formerly` reads it."""
    older = {review for listed in claim.formerly.values() for review in listed}
    former = claim.formerly | {claim.id: [review for review in reviews if review not in older]}
    parts = []
    for name, listed in former.items():
        if listed:
            parts.append(f"{name} ({', '.join(listed)})")
        else:
            parts.append(name)
    return "; ".join(parts)
