"""Files the verdict of someone who has reviewed a claim in their own way, with no packet."""

from collections.abc import Sequence
from typing import NamedTuple

from vibe_hooks import clock
from vibe_hooks.inputs.secrets import redact
from vibe_hooks.research.claims.pins import pins_name
from vibe_hooks.research.claims.tried import Tried, everything_tried
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.project import Project
from vibe_hooks.research.review import records
from vibe_hooks.research.review.steps import chosen_claims, new_id


class FiledReview(NamedTuple):
    """A review that is now on file at `path`, and what else it was told of."""

    id: str
    claim: str
    path: str
    tried: list[Tried]


def file_review(
    project: Project, name: str, accepts: bool, reviewer: str, reason: str, taken: Sequence[str]
) -> FiledReview:
    """`taken` are ids that are in use."""
    context, now = GateContext(project), clock.now()
    notebook = context.notebook
    (claim,) = chosen_claims(context, [name])
    review, tried = new_id(taken, notebook, now), everything_tried(notebook, claim)
    said = redact(" ".join(reason.split()))
    entry = {"claim_id": claim.id, "text": claim.text}
    if accepts:
        outcome, decision = "accepted", "ACCEPT"
        entry |= {"status": "PASS", "reason": said}
    else:
        outcome, decision = "refused", "REJECT"
        entry |= {"status": "FAIL", "objection": said}
    if tried:
        entry["also_tried"] = " ".join(each.sentence for each in tried)
    fields = {
        "ensemble_id": review,
        "date": clock.iso(now),
        "review_type": "direct",
        "reviewer": " ".join(reviewer.split()),
        "claim_ledger": [entry],
        "decision": decision,
    }
    report = records.report_name(notebook.home, review, "direct")
    pins = {"outcome": outcome, **notebook.dossier.pinned_now(claim)}
    project.write(pins_name(report, review, claim.id), pins)
    path = project.write(report, f"# Review {review}\n\n{records.fenced(fields)}")
    return FiledReview(review, claim.id, path, tried)
