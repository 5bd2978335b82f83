"""What a claim's own entries say of its harness, review, sources and counter-evidence."""

import re
from functools import lru_cache
from typing import Literal

from vibe_hooks.research.ledger.model import Claim, Entry
from vibe_hooks.research.ledger.statuses import REVIEWED, known_status
from vibe_hooks.research.ledger.values import known_status_in, plain, without_remarks, word_of
from vibe_hooks.research.patterns import pattern

ReviewOutcome = Literal["accepted", "refused"]

LEVELS = ("raw", "conditioned", "matched")
#: How far the harness has come, and what it found.
HARNESS_WORDS = (
    *("PENDING", "RAW", "CONDITIONED", "MATCHED"),
    *("ROBUST", "CONFOUNDED", "ARTIFACT", "INCONCLUSIVE", "NOT_APPLICABLE"),
)
HARNESS_KEYS = ("harness_verdict", "harness", "confounder_status")
_HARNESS_SYNONYMS = {
    **dict.fromkeys(("PASS", "PASSED", "SURVIVED", "SURVIVES"), "ROBUST"),
    **dict.fromkeys(("FAIL", "FAILED"), "CONFOUNDED"),
    **dict.fromkeys(("NOT", "NO"), "PENDING"),
    "ARTEFACT": "ARTIFACT",
}
_NOT_APPLICABLE = pattern(r"(?:n/?a|not[ _-](?:applicable|required|needed))\b", re.I)
_ESTIMATE = pattern(
    r"\b(raw|conditioned|matched)\W{1,4}?((?:\w{1,4} ?= ?)?[-+\u2212]?\d{0,9}\.\d{1,30})", re.I
)
_OUTCOME = pattern(r"\b(?:ROBUST|CONFOUNDED|ARTIFACT|INCONCLUSIVE|PENDING)\b")
_LAST_OUTCOME = pattern(r"[:\u2013\u2014-] (ROBUST|CONFOUNDED|ARTIFACT)\.?$")
_NOT_YET = pattern(
    r"\b(?:pending|awaiting|requested|scheduled|queued|unreviewed|skipped|waived|in progress)\b"
    r"|^\W*(?:not?|n/?a|none|null|false|ensemble_id|tbd|todo|to be|due|needed|required|planned)\b"
    r"|^[^\w\u2705\u2713\u2714\u2611]*$",  # a sign, but no tick
    re.I,
)
_VERDICT = pattern(r"(?:\b|_)(ACCEPT|REJECT|DEFER|VETO)(?:R?ED)?\b")
_REFUSAL = pattern(
    r"(?:\b|_)(?:reject(?:ed)?|defer(?:red)?|fail(?:ed)?(?! to)|veto(?:ed)?|not accepted)\b"
    r"|[\u274c\u2717\u2718]",
    re.I,
)
_ACCEPTANCE = pattern(r"(?:\b|_)accept(?:ed)?\b", re.I)
_SOURCE = pattern(
    r"\b10\.\d{4,9}/\S|\bPM(?:ID|C)\W{0,3}\d|https?://\S|\barxiv\W{0,3}\d|\bISBN\W{0,3}\d"
    r"|\b(?:\d\d-[a-z]{1,20}|run-?\w{1,20})/\w|\b(?:GSE|SR[APR]|NCT)\d{3}",
    re.I,
)
_PAPER = pattern(r"(?:https?://|\b10\.\d{4,9}/)[^\s,;\]>`*\"]+|\bpmid\W{0,3}\d+")
_FILE = pattern(r"\w\.(?:[a-z][a-z0-9]{1,7}|R)\b", re.I)
# In prose, `Node.js` and `ASP.NET` are no files.
FILE_IN_PROSE = pattern(
    r"/[\w.-]{1,99}\.[a-z]|\w\.(?:[ct]sv|jsonl?|ya?ml|md|txt|log|pdf|png|svg|xlsx?|parquet|h5\w{0,2}"
    r"|np[yz]|rds|py|ipynb|R)\b"
)
_DONE = pattern(r"(?:status\W{1,5})?(?:done|completed?|yes|true|searched|none found)\b", re.I)
_REASON = pattern(
    r"[(:\u2014-] ?(INSUFFICIENT.EVIDENCE|CONFOUNDED|PREMATURE|LOGICALLY.FALSE|KNOWN.ARTIFACT)\b"
)


@lru_cache(maxsize=1024)
def harness_word(value: str) -> str | None:
    """One of `HARNESS_WORDS`; None for anything else."""
    first_line = plain(value.partition("\n")[0]).lstrip("- ")
    if _NOT_APPLICABLE.match(first_line):
        return "NOT_APPLICABLE"
    if first_line.lower().startswith("raw:") or (
        _ESTIMATE.match(first_line) and len(_ESTIMATE.findall(first_line)) > 1
    ):  # the first of the three estimates, not a status
        outcome = _OUTCOME.search(first_line)
        return outcome[0] if outcome else None
    word = (word_of(first_line) or "").partition(" ")[0]
    word = _HARNESS_SYNONYMS.get(word, word)
    last = _LAST_OUTCOME.search(first_line)
    return word if word in HARNESS_WORDS else last[1] if last else None


def harness(claim: Claim) -> str | None:
    """The claim's last word on its harness."""
    stated = (entry.get(key) for entry in reversed(claim.ranked) for key in HARNESS_KEYS)
    return next(filter(None, (harness_word(value) for value in stated if value)), None)


def estimates(claim: Claim) -> list[str | None]:
    """The raw, conditioned and matched effects as written: as fields, or all on one line."""
    given = [claim.get(level) for level in LEVELS]
    last = next(filter(None, (e.get(k) for e in claim.ranked[::-1] for k in HARNESS_KEYS)), "")
    inline = {level.lower(): effect for level, effect in _ESTIMATE.findall(plain(last))}
    return given if all(given) or len(inline) < len(LEVELS) else list(map(inline.get, LEVELS))


def _verdict_in(value: str) -> ReviewOutcome | None:
    """The last verdict in capitals decides, and one in a remark only if there is no other."""
    value = value.rpartition("\u2192")[2]
    if stated := _VERDICT.findall(without_remarks(value)) or _VERDICT.findall(value):
        return (
            "accepted"
            if stated[-1] == "ACCEPT" and "NOT ACCEPT" not in value.upper()
            else "refused"
        )
    if _REFUSAL.search(value):
        return "refused"
    return "accepted" if _ACCEPTANCE.search(value) else None


def review_in(entry: Entry) -> ReviewOutcome | None:
    """A review that names no verdict counts as accepted."""
    said = (plain(entry.get(key) or "") for key in ("r2_verdict", "reviewer2"))
    for value in filter(None, said):
        return _verdict_in(value) or (None if _NOT_YET.search(value) else "accepted")
    event = known_status_in(entry.get("event_type") or "")
    return "accepted" if REVIEWED in (event, known_status(entry.status)) else None


def review(claim: Claim) -> ReviewOutcome | None:
    """The outcome of the claim's last review."""
    return next(filter(None, map(review_in, reversed(claim.ranked))), None)


def has_source(claim: Claim) -> bool:
    """Whether it cites something that a reader could look up: a DOI, PMID, URL or file."""
    evidence, prose = claim.every("evidence"), claim.every("narrative", "text", "title")
    return (
        bool(claim.every("doi", "pmid", "url"))
        or any(map(_SOURCE.search, evidence + prose))
        or any(map(_FILE.search, evidence))
        or any(map(FILE_IN_PROSE.search, prose))
    )


def papers(claim: Claim) -> list[str]:
    """The DOIs, PMIDs and URLs of its evidence, each in one spelling."""
    cited = " ".join(claim.get(key) or "" for key in ("evidence", "doi", "url")).lower()
    found = _PAPER.findall(re.sub(r"https?://(?:dx\.)?doi\.org/", "", cited))
    return [re.sub(r"^pmid\W*", "pmid:", paper.rstrip(".:)")) for paper in found]


def searched_for_counter_evidence(claim: Claim) -> bool:
    lines = (claim.get("counter_evidence_search") or "").split("\n")
    return any(_DONE.match(plain(line).lstrip("-\u2705\u2713\u2714 ")) for line in lines)


def kill_reason(claim: Claim) -> str | None:
    """From `kill_reason`, else from a remark on the status, as in `KILLED (PREMATURE)`."""
    last = claim.history[-1] if claim.history else None
    remark = _REASON.search(last.get(last.status_key or "") or "") if last else None
    word = word_of(claim.get("kill_reason") or (remark[1] if remark else ""))
    return word and word.replace(" ", "_").replace("-", "_")
