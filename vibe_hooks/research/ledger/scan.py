"""What one pass over a ledger's text has found, and the signs that a line is about a claim."""

import re

from vibe_hooks.research.findings import Finding
from vibe_hooks.research.ledger import values
from vibe_hooks.research.ledger.entry import Entry
from vibe_hooks.research.ledger.fields import FieldList, ListItem
from vibe_hooks.research.ledger.statuses import KNOWN
from vibe_hooks.research.patterns import pattern
from vibe_hooks.text import shortened

MAX_LINE = 100_000
_BEFORE_ID = r"(?:<[^<>]{1,60}>|\d{1,9}\. |[^\w|]){0,12}?(?:claim(?: id)?[\W_]{1,5}?)?_{0,2}"
OPENING_ID = pattern(rf"{_BEFORE_ID}({values.ID}|(?:claim|c) \d{{1,9}}\b)", re.I)
ALMOST_ID = pattern(rf"{_BEFORE_ID}(?:CLAIM|CLM|C){values.DASH}(?:[xn?#]+\b|\w*\d|\?|$)", re.I)
RATED = pattern(rf"\b(?:{'|'.join(sorted(KNOWN))})\b|(?i:confidence)\W{{1,6}}\d")


def states_claim(item: ListItem) -> bool:
    """Whether it is a status or a confidence, which only a claim has."""
    value = item.line.text[item.start :]
    if item.key in ("status", "event_type"):
        return values.known_status_in(value) is not None and "\u2192" not in value
    return item.key == "confidence" and values.score_of(value) is not None


class Scan:
    """The entries of one ledger file, and what could not be read in it."""

    def __init__(self, path: str, lines: list[str]) -> None:
        self.path = path
        self.lines = lines
        self.entries: list[Entry] = []
        self.findings: list[Finding] = []
        #: Prose that rates a claim: a finding, unless some file of the ledger defines that claim.
        self.mentions: list[Finding] = []

    def finding(self, number: int, problem: str, fix: str, claim: str | None) -> Finding:
        message = f"{problem}: {shortened(self.lines[number - 1].strip(), 50)}"
        return Finding("unreadable", "error", self.path, number, claim, message, fix)

    def report(self, number: int, problem: str, fix: str, claim: str | None = None) -> None:
        self.findings.append(self.finding(number, problem, fix, claim))

    def finish(self, fields: FieldList) -> None:
        """End an entry. A second, different status or confidence is that of a lost claim."""
        fields.finish()
        claim = fields.entry.id
        for key, field in fields.repeated:
            if _rating(key, field.value) not in (
                None,
                _rating(key, fields.entry.fields[key].value),
            ):
                fix = "Keep one, or give this claim a heading of its own."
                self.report(field.line, f"{claim} has a second {key}", fix, claim)


def _rating(key: str, value: str) -> float | str | None:
    if key == "confidence":
        return values.score_of(value)
    if key in ("status", "event_type"):
        return values.known_status_in(value)
    return None
