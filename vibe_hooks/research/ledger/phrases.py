"""Reads the phrases in which people record a harness result, a review, a search or a kill."""

import re
from functools import lru_cache
from typing import Literal

from vibe_hooks.research.ledger.values import plain, without_remarks, word_of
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
_RESULT_FOLDER = pattern(r"\b(?:\d\d-[a-z]{1,20}|run-?\w{1,20})/\w", re.I)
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
    if first_line in HARNESS_WORDS:
        return first_line
    if _NOT_APPLICABLE.match(first_line):
        return "NOT_APPLICABLE"
    if _opens_with_estimates(first_line):
        if outcome := _OUTCOME.search(first_line):
            return outcome[0]
        return None
    word = (word_of(first_line) or "").partition(" ")[0]
    word = _HARNESS_SYNONYMS.get(word, word)
    if word in HARNESS_WORDS:
        return word
    if last := _LAST_OUTCOME.search(first_line):
        return last[1]
    return None


def _opens_with_estimates(line: str) -> bool:
    """Then its first word, `raw`, names an estimate and is no status."""
    if line.lower().startswith("raw:"):
        return True
    return bool(_ESTIMATE.match(line)) and len(_ESTIMATE.findall(line)) > 1


def estimates_in(value: str) -> dict[str, str]:
    """The effects on a line such as `raw 0.4, conditioned 0.3, matched 0.3`, by level."""
    if not any(map(str.isdigit, value)):
        return {}
    return {level.lower(): effect for level, effect in _ESTIMATE.findall(plain(value))}


def review_outcome(value: str) -> ReviewOutcome | None:
    """A review that names no verdict counts as accepted, unless it is still to come."""
    last_word = value.rpartition("\u2192")[2]
    # The last verdict in capitals decides, and one in a remark only if there is no other.
    stated = _VERDICT.findall(without_remarks(last_word)) or _VERDICT.findall(last_word)
    if stated:
        if stated[-1] == "ACCEPT" and "NOT ACCEPT" not in last_word.upper():
            return "accepted"
        return "refused"
    if _REFUSAL.search(last_word):
        return "refused"
    if _ACCEPTANCE.search(last_word) or not _NOT_YET.search(value):
        return "accepted"
    return None


def names_a_file(text: str, *, is_prose: bool) -> bool:
    if is_prose:
        return bool(FILE_IN_PROSE.search(text) or _RESULT_FOLDER.search(text))
    return bool(_FILE.search(text) or _RESULT_FOLDER.search(text))


def says_done(value: str) -> bool:
    lines = value.split("\n")
    return any(_DONE.match(plain(line).lstrip("-\u2705\u2713\u2714 ")) for line in lines)


def kill_reason_in(status: str) -> str:
    """The remark on a status, as in `KILLED (PREMATURE)`; empty if there is none."""
    if remark := _REASON.search(status):
        return remark[1]
    return ""
