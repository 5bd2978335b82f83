"""Files the verdict of someone who has reviewed a claim in their own way, with no packet."""

from collections.abc import Sequence

from vibe_hooks import clock
from vibe_hooks.research.claims.pins import pins_name
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.project import Project
from vibe_hooks.research.review import records
from vibe_hooks.research.review.steps import chosen_claims, new_id


def file_review(
    project: Project, name: str, accepts: bool, reviewer: str, reason: str, taken: Sequence[str]
) -> tuple[str, str, str]:
    """The review's id, the claim's, and the report's path. `taken` are ids that are in use."""
    context, now = GateContext(project), clock.now()
    (claim,) = chosen_claims(context, [name])
    review = new_id(taken, context, now)
    entry = {"claim_id": claim.id, "text": claim.text, "status": "PASS" if accepts else "FAIL"}
    said = " ".join(reason.split())
    fields = {
        "ensemble_id": review,
        "date": clock.iso(now),
        "review_type": "direct",
        "reviewer": " ".join(reviewer.split()),
        "claim_ledger": [entry | {"reason" if accepts else "objection": said}],
        "decision": "ACCEPT" if accepts else "REJECT",
    }
    report = records.report_name(context.home, review, "direct")
    pins = context.notebook.dossier.pinned_now(claim)
    outcome = "accepted" if accepts else "refused"
    project.write(pins_name(report, review, claim.id), {"outcome": outcome, **pins})
    return review, claim.id, project.write(report, f"# Review {review}\n\n{records.fenced(fields)}")
