"""What a claim's own entries say of its harness, review, sources and counter-evidence."""

import re
from typing import Literal

from vibe_hooks.research.ledger.model import Claim, Entry
from vibe_hooks.research.ledger.statuses import REVIEWED, known_status
from vibe_hooks.research.ledger.values import plain, word_of

Review = Literal["accepted", "refused"]

#: How far the harness has come, and what it found.
HARNESS_WORDS = (
    *("PENDING", "RAW", "CONDITIONED", "MATCHED"),
    *("ROBUST", "CONFOUNDED", "ARTIFACT", "NOT_APPLICABLE"),
)
HARNESS_KEYS = ("harness_verdict", "harness", "confounder_status")
_HARNESS_SYNONYMS = {
    **dict.fromkeys(("PASS", "PASSED"), "ROBUST"),
    **dict.fromkeys(("FAIL", "FAILED"), "CONFOUNDED"),
    **dict.fromkeys(("NOT", "NO"), "PENDING"),
    "ARTEFACT": "ARTIFACT",
}
_NOT_APPLICABLE = re.compile(r"(?:n/?a|not[ _-](?:applicable|required|needed))\b", re.I)
_NOT_YET = re.compile(
    r"\b(?:pending|awaiting|requested|scheduled|unreviewed)\b|^(?:not?|n/?a|none|null|false|ensemble_id)\b",
    re.I,
)
_REFUSAL = re.compile(r"(?:\b|_)(?:reject(?:ed)?|defer(?:red)?|fail(?:ed)?|veto(?:ed)?)\b", re.I)
_ACCEPTANCE = re.compile(r"(?:\b|_)accept(?:ed)?\b", re.I)
_SOURCE = re.compile(
    r"\b10\.\d{4,9}/\S|\bPM(?:ID|C)\W{0,3}\d|https?://\S|\barxiv\W{0,3}\d|\bISBN\W{0,3}\d"
    r"|\w\.(?:[a-z][a-z0-9]{1,7}|R)\b|\b(?:\d\d-[a-z]{1,20}|run-?\w{1,20})/\w|\b(?:GSE|SR[APR]|NCT)\d{3}",
    re.I,
)
_DONE = re.compile(r"^(?:status\W{1,5})?(?:done|complete|completed|yes|true)\b", re.I | re.M)


def harness_word(value: str) -> str | None:
    """One of `HARNESS_WORDS`; None for anything else."""
    first_line = plain(value.partition("\n")[0])
    if _NOT_APPLICABLE.match(first_line):
        return "NOT_APPLICABLE"
    if re.match(r"\w+:", first_line) and first_line.lower().startswith("raw"):
        return None  # the first of the three estimates, not a status
    word = (word_of(first_line) or "").partition(" ")[0]
    word = _HARNESS_SYNONYMS.get(word, word)
    return word if word in HARNESS_WORDS else None


def harness(claim: Claim) -> str | None:
    """The claim's last word on its harness."""
    stated = (entry.get(key) for entry in reversed(claim.ranked) for key in HARNESS_KEYS)
    return next(filter(None, (harness_word(value) for value in stated if value)), None)


def review_in(entry: Entry) -> Review | None:
    """A review that names no verdict counts as accepted."""
    said = (plain(entry.get(key) or "") for key in ("r2_verdict", "reviewer2"))
    for value in filter(None, said):
        if _REFUSAL.search(value.rpartition("\u2192")[2]):
            return "refused"
        return "accepted" if _ACCEPTANCE.search(value) or not _NOT_YET.search(value) else None
    event = known_status(word_of(entry.get("event_type") or ""))
    return "accepted" if REVIEWED in (event, known_status(entry.status)) else None


def review(claim: Claim) -> Review | None:
    """The outcome of the claim's last review."""
    return next(filter(None, map(review_in, reversed(claim.ranked))), None)


def has_source(claim: Claim) -> bool:
    """Whether it cites something that a reader could look up: a DOI, PMID, URL or file."""
    cited = claim.every("evidence", "narrative", "text", "title")
    return bool(claim.every("doi", "pmid", "url")) or any(map(_SOURCE.search, cited))


def searched_for_counter_evidence(claim: Claim) -> bool:
    lines = (claim.get("counter_evidence_search") or "").split("\n")
    return any(_DONE.match(plain(line).lstrip("-\u2705\u2713\u2714 ")) for line in lines)


def kill_reason(claim: Claim) -> str | None:
    word = word_of(claim.get("kill_reason") or "")
    return word and word.replace(" ", "_").replace("-", "_")
