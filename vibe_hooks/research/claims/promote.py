"""Works out what promoting a claim would write, and all that stands in its way."""

from collections.abc import Collection
from typing import NamedTuple

from vibe_hooks.inputs.text import decode_text
from vibe_hooks.research.claims.case import (
    PromotionCase,
    PromotionOptions,
    promotion_case,
    searches,
)
from vibe_hooks.research.claims.figures import harness_result
from vibe_hooks.research.claims.pins import pins_name
from vibe_hooks.research.findings import Finding, errors
from vibe_hooks.research.gates.promotion import unverified_bases
from vibe_hooks.research.ledger import amend, statuses
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.rules.check import check_notebook
from vibe_hooks.research.rules.finding import finding
from vibe_hooks.research.rules.promotion import harness_of
from vibe_hooks.research.rules.proof import gaps


class Promotion(NamedTuple):
    """A promotion that is not yet written. `notebook` and `claim` are as they would be."""

    notebook: Notebook
    claim: Claim
    ledger: str
    content: bytes
    findings: list[Finding]
    case: PromotionCase


def plan(
    notebook: Notebook,
    earlier: list[Notebook],
    claim: Claim,
    said: PromotionOptions,
    skip: Collection[str],
) -> Promotion:
    """`earlier` is the last commit's version, against which a review without pins is held."""
    ledger = notebook.ledger_file_of(claim)
    content = notebook.project.read_bytes(ledger) or b""
    if claim.is_killed or claim.is_disputed:
        fix = "State what is left as a new claim." if claim.is_killed else "Settle that first."
        barred = finding(claim, "status", f"is {claim.standing}", fix)._replace(
            rule="status-change"
        )
        return Promotion(notebook, claim, ledger, content, [barred], PromotionCase({}, []))
    path = notebook.project.path(ledger)
    for fields in _steps(notebook, claim, said):
        content = amend.with_fields(content, path, claim.id, fields)
    edited = notebook.with_ledger(ledger, decode_text(content, path))
    promoted = edited.ledger.by_id[claim.id]
    found = check_notebook(edited, earlier, skip=skip)
    found += [each._replace(rule="gate-D1") for each in unverified_bases(edited.ledger, promoted)]
    if "promotion-proof" not in skip:  # an older promotion is held to it too, as it gets pinned
        found += [gap.finding._replace(rule="promotion-proof") for gap in gaps(edited, promoted)]
    own = {each.message: each for each in found if each.claim == claim.id}
    findings = list(own.values())
    case = promotion_case(edited, promoted, said)
    if not case.missing and not errors(findings):  # the project's own schema may ask for more
        misfits = edited.schemas.validate("claim-promotion", case.fields)
        case.missing.extend(map(str, misfits))
    return Promotion(edited, promoted, ledger, content, findings, case)


def _steps(notebook: Notebook, claim: Claim, said: PromotionOptions) -> list[dict[str, str]]:
    """The fields to set. A ledger of events gets two: the review, and then the promotion."""
    fields = _harness_fields(notebook, claim)
    if said.type and not claim.type:
        fields["type"] = said.type
    if said.components:
        fields["components"] = said.components
    if searched := searches(notebook, claim, said.searched):
        fields["counter_evidence_search"] = f"DONE ({'; '.join(searched)})"
    if review := notebook.dossier.last_review(claim.id):
        fields["reviewer2"] = review.review
        if claim.get("r2_verdict") and review.outcome == "accepted":
            fields["r2_verdict"] = "ACCEPT"
    state = notebook.readable_state
    fields = amend.cleaned(fields, claim, state.stage if state else None)
    fields = {key: value for key, value in fields.items() if claim.get(key) != value}
    if claim.is_promoted:
        return [fields] if fields else []
    if review and claim.history and claim.history[-1].is_event:
        return [fields | {"status": statuses.REVIEWED}, {"status": "PROMOTED"}]
    return [fields | {"status": "VERIFIED"}]


def _harness_fields(notebook: Notebook, claim: Claim) -> dict[str, str]:
    """The verdict that the figures give, and each cited figure with its key."""
    fields = {}
    if result := harness_result(notebook.dossier.sources(claim).results):
        name = result[0].removeprefix(f"{notebook.project.folder}/")
        for figure in notebook.dossier.figures(claim):
            if not claim.get(figure.level) and " " not in name:
                fields[figure.level] = f"{figure.effect.value:.4g} ({name}#{figure.level})"
    if harness_of(notebook, claim) == "ROBUST" and claim.harness != "ROBUST":
        fields["confounder_status" if claim.get("confounder_status") else "harness_verdict"] = (
            "ROBUST"
        )
    return fields


def file_artefacts(promotion: Promotion) -> list[str]:
    """Pin a review that has no pins, and file the D1 artefact if it is whole. Returns the paths."""
    notebook, claim, project = promotion.notebook, promotion.claim, promotion.notebook.project
    review, written = notebook.dossier.last_review(claim.id), []
    if review and notebook.dossier.pins(claim.id) is None:
        pins = {"outcome": review.outcome, **notebook.dossier.pinned_now(claim)}
        written.append(project.write(pins_name(review.file, review.review, claim.id), pins))
    if not promotion.case.missing:
        name = f"{notebook.home}gates/D1-{claim.id}.json"
        written.append(project.write(name, promotion.case.fields))
    return written
