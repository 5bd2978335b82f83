"""The artefacts of L2, D2 and S5, filled from the ledger and the reviews on file."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from vibe_hooks import clock
from vibe_hooks.research.claims.case import halves, searches
from vibe_hooks.research.claims.reports import ClaimReview, answer_digest
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.review.records import fenced
from vibe_hooks.research.rules.promotion import harness_of

TREE_SNAPSHOT = "08-tree/snapshots/final-"


class FinalReview(NamedTuple):
    """A reviewer's acceptance of the answer."""

    id: str
    answer: str
    reviewer: str
    reason: str
    time: str

    @property
    def report(self) -> str:
        """It names no claim, so it replaces no claim's own review."""
        fields = {
            "ensemble_id": self.id,
            "date": self.time,
            "review_type": "final",
            "reviewer": self.reviewer,
            "answer_digest": answer_digest(self.answer),
            "reason": self.reason,
            "decision": "ACCEPT",
        }
        return f"# Review {self.id}\n\n{fenced(fields)}"

    @property
    def verdict(self) -> dict[str, str]:
        return {"verdict": "ACCEPT", "report_id": self.id, "reviewed_at": self.time}


def databases_searched(notebook: Notebook, claim: Claim) -> list[str]:
    """For counter-evidence, as the ledger, the last review or the D1 artefact says."""
    names = [halves(search)[0] for search in searches(notebook, claim, ())]
    if case := notebook.dossier.promotion_case(claim.id):
        names += map(str, case.record.part("counter_evidence_search").items("databases_searched"))
    return list(dict.fromkeys(names))


def demanding_reviews(notebook: Notebook, claims: Sequence[Claim]) -> list[str]:
    """The ids of the reports that demanded evidence, and are about a claim that stands."""
    standing = {claim.id for claim in claims if claim.is_promoted}
    reports = notebook.reviews.reports
    return [report.id for report in reports if report.demands and standing & set(report.claims)]


def conclusion_fields(
    notebook: Notebook, claims: Sequence[Claim], review: FinalReview, question: str, tree: str
) -> dict[str, Any]:
    return {
        "rq_id": question,
        "conclusion_text": review.answer,
        "claims": [
            _standing(claim) | {"confounder_harness_verdict": _harness(notebook, claim)}
            for claim in claims
        ],
        "r2_final_verdict": review.verdict,
        "tree_snapshot_ref": tree,
        "knowledge_base_updated": True,
        "progress_complete": True,
        "all_confounder_harnesses_complete": True,
        "concluded_at": review.time,
    }


def exit_fields(
    claims: Sequence[Claim], review: FinalReview, question: str, tree: str
) -> dict[str, Any]:
    return {
        "rq_id": question,
        "stage": 5,
        "r2_ensemble_verdict": review.verdict,
        "d2_gate_reference": "gates/D2.json",
        "all_claims": list(map(_standing, claims)),
        "disputed_claims_resolved": True,
        "tree_final_snapshot": tree,
        "knowledge_base_updated": True,
        "all_artifacts_crystallized": True,
        "completed_at": review.time,
    }


def _standing(claim: Claim) -> dict[str, Any]:
    score = None
    if not claim.is_killed:
        score = claim.confidence
    return {"claim_id": claim.id, "final_status": claim.standing, "confidence_score": score}


def _harness(notebook: Notebook, claim: Claim) -> str | None:
    verdict = harness_of(notebook, claim)
    if claim.is_killed:
        if verdict in ("ARTIFACT", "CONFOUNDED", "INCONCLUSIVE"):
            return verdict
        return None
    if verdict in ("ROBUST", "MATCHED"):
        return "ROBUST"
    return "NOT_APPLICABLE"


def follow_up_fields(
    notebook: Notebook,
    claims: Sequence[Claim],
    review: FinalReview,
    question: str,
    provided: Mapping[str, str],
) -> dict[str, Any]:
    """`provided` has, by report, the file that answers its demands."""
    reviewed = [(claim, each) for claim in claims for each in notebook.reviews.of(claim.id)]
    reports = [
        {
            "report_id": each.review,
            "finding_id": claim.id,
            "verdict": "ACCEPT" if each.outcome == "accepted" else "REJECT",
            "reviewed_at": _day_of(each),
        }
        for claim, each in reviewed
    ]
    return {
        "review_scope_id": question,
        "r2_ensemble_reports": [*reports, review.verdict | {"finding_id": question}],
        "fatal_flaws": [
            _flaw(claim, each) for claim, each in reviewed if each.outcome == "refused"
        ],
        "demanded_evidence": [
            {
                "demand_id": report,
                "description": f"What {report} demanded",
                "status": "PROVIDED",
                "evidence_ref": file,
            }
            for report, file in provided.items()
        ],
        "counter_evidence_searches": [
            {
                "claim_id": claim.id,
                "databases_searched": databases_searched(notebook, claim),
                "contradictions_found": [],
                "search_date": review.time,
            }
            for claim in claims
            if claim.is_promoted
        ],
        "all_findings_reviewed": True,
        "checked_at": review.time,
    }


def _day_of(review: ClaimReview) -> str:
    """The day in its id or its file's name. Without one, the day by which it was on file."""
    day = re.search(r"(20\d\d)-?([01]\d)-?([0-3]\d)", f"{review.review} {review.file}")
    if day:
        return "-".join(day.groups())
    return clock.day(clock.now())


def _flaw(claim: Claim, refusal: ClaimReview) -> dict[str, str]:
    if claim.is_killed:
        after = ""
    else:
        after = ", after a later review accepted it"
    return {
        "flaw_id": f"{refusal.review}/{claim.id}",
        "description": refusal.objection or f"{refusal.review} refused {claim.id}",
        "resolution": "FINDING_REJECTED" if claim.is_killed else "RESOLVED",
        "resolution_details": f"{claim.id} is {claim.standing}{after}",
    }
