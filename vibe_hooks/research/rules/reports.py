"""What a review report says of each claim.

Reports are read line by line: a model's YAML is often invalid, and a commit cannot wait for a
parser to go through every report of a project.
"""

import re
from typing import NamedTuple

from vibe_hooks.research.ledger import values
from vibe_hooks.research.ledger.fields import item_of
from vibe_hooks.research.ledger.markdown import Line
from vibe_hooks.research.ledger.support import Review

_OF_THE_REPORT = {"reviewer2": "id", "decision": "decision", "r2_verdict": "decision"}
_ACCEPTING = ("ACCEPT", "WEAK_ACCEPT")
_ENDS_THE_CLAIMS = ("fatal_flaws", "major_flaws", "demanded_evidence", "salvaged_seeds")


class ClaimReview(NamedTuple):
    """One report on one claim. `rounds` is its own count of equal objections in a row."""

    claim: str
    report: str
    outcome: Review
    objection: str
    rounds: int


def read_report(text: str, name: str) -> list[ClaimReview]:
    """A claim's own PASS or FAIL decides, else the decision; with neither, it passes."""
    report: dict[str, str] = {}
    claims: dict[str, dict[str, str]] = {}
    current: dict[str, str] = {}
    listing = False
    for line in text.split("\n"):
        item = item_of(Line(0, line[:2000]))
        key, value = item.key, values.plain(item.line.text[item.start :].rstrip(", "))
        listing = key == "claims_reviewed" or (listing and key is None and item.bulleted)
        if listing:
            for named in values.claim_ids(value):
                claims.setdefault(named, {})["listed"] = value
        elif key == "id" and (claim := values.claim_id(value)) and values.claim_ids(value):
            current = claims.setdefault(claim, {})
        elif key in _ENDS_THE_CLAIMS or key == "id":
            current = {}
        elif key in _OF_THE_REPORT or (key == "verdict" and item.indent == 0):
            report.setdefault(_OF_THE_REPORT.get(key, "decision"), value)
        elif key:
            current.setdefault(key, value)
    decision = (values.word_of(report.get("decision", "ACCEPT")) or "").replace(" ", "_")
    return [
        ClaimReview(
            claim,
            report.get("id") or name,
            _outcome(values.word_of(said.get("status", "")), decision.startswith(_ACCEPTING)),
            " ".join(said.get("objection", "").lower().split()),
            int(said["round"]) if re.fullmatch(r"[0-9]{1,4}", said.get("round", "")) else 0,
        )
        for claim, said in claims.items()
        if "status" in said or "listed" in said
    ]


def _outcome(status: str | None, accepted: bool) -> Review:
    passed = status == "PASS" or (status != "FAIL" and accepted)
    return "accepted" if passed else "refused"
