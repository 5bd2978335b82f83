"""Works out what promoting a claim would write, and all that stands in its way."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from vibe_hooks.disk import write_atomically
from vibe_hooks.errors import VibeError
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.inputs.text import decode_text
from vibe_hooks.research.claims import tried
from vibe_hooks.research.claims.case import (
    PromotionCase,
    PromotionOptions,
    halves,
    promotion_case,
    searches,
)
from vibe_hooks.research.claims.figures import harness_result
from vibe_hooks.research.claims.pins import pins_name
from vibe_hooks.research.claims.quoted import unfounded_figures
from vibe_hooks.research.claims.tried import Tried
from vibe_hooks.research.data.stated_effects import parse_effect
from vibe_hooks.research.findings import Finding, errors
from vibe_hooks.research.gates.promotion import unverified_bases
from vibe_hooks.research.ledger import amend, phrases, statuses
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.ledger.reader import load_ledger
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import Project
from vibe_hooks.research.rules import contrary
from vibe_hooks.research.rules.check import check_notebook
from vibe_hooks.research.rules.finding import finding
from vibe_hooks.research.rules.promotion import harness_of
from vibe_hooks.research.rules.proof import gaps
from vibe_hooks.store.kept_copies import DiskFile
from vibe_hooks.store.kept_files import KeptFiles
from vibe_hooks.text import listed


class Promotion(NamedTuple):
    """A promotion that is not yet written. `notebook` and `claim` are as they would be."""

    notebook: Notebook
    claim: Claim
    ledger: str
    content: bytes
    findings: list[Finding]
    case: PromotionCase
    tried: list[Tried]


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
        fix = "State what is left as a new claim."
        if claim.is_disputed:
            fix = "Settle that first."
        barred = finding(claim, "status", f"is {claim.standing}", fix)
        barred = barred._replace(rule="status-change")
        return Promotion(notebook, claim, ledger, content, [barred], PromotionCase({}, []), [])
    path = notebook.project.path(ledger)
    for fields in _steps(notebook, claim, said):
        content = amend.with_fields(content, path, claim.id, fields)
    edited = notebook.with_ledger(ledger, decode_text(content, path))
    promoted = edited.ledger.by_id[claim.id]
    findings = _obstacles(edited, earlier, promoted, skip)
    case = promotion_case(edited, promoted, said)
    if not case.missing and not errors(findings):  # the project's own schema may ask for more
        misfits = edited.schemas.validate("claim-promotion", case.fields)
        case = case._replace(missing=[str(misfit) for misfit in misfits])
    others = tried.everything_tried(edited, promoted)
    return Promotion(edited, promoted, ledger, content, findings, case, others)


def _obstacles(
    notebook: Notebook, earlier: list[Notebook], claim: Claim, skip: Collection[str]
) -> list[Finding]:
    found = check_notebook(notebook, earlier, skip=skip)
    # Some rules spare the claims of earlier releases. A claim that is promoted now is not spared.
    unspared = {
        "gate-D1": unverified_bases(notebook.ledger, claim),
        "promotion-proof": (gap.finding for gap in gaps(notebook, claim)),
        "promotion-contradicted": contrary.contradictions(notebook, claim),
        "keyed-value": _figures_in_text(notebook, claim),
        "review-overruled": contrary.refusals(notebook, claim),
    }
    for rule, findings in unspared.items():
        if rule not in skip:
            found += [each._replace(rule=rule) for each in findings]
    own = {each.message: each for each in found if each.claim == claim.id}
    return list(own.values())


def _figures_in_text(notebook: Notebook, claim: Claim) -> Iterator[Finding]:
    """Only a warning, as a figure may be a dose, or be worked out from others."""
    if not notebook.dossier.sources(claim).results:
        return
    for figure in unfounded_figures(notebook, [claim], claim.text or ""):
        problem = f"gives the figure {figure} in its text, which is in none of its results"
        fix = "If it is out of date, correct the text and have the claim reviewed again."
        yield finding(claim, "text", problem, fix, "warning")


def _despite(notebook: Notebook, claim: Claim, given: Sequence[str]) -> str:
    """The reasons on record and those given now. Each must name something that was tried."""
    names = [each.name for each in tried.everything_tried(notebook, claim)]
    names.append(tried.DIRECTION)
    reasons = dict(claim.despite)
    for spelled, reason in map(halves, given):
        name = next((name for name in names if tried.is_name_for(spelled, name)), None)
        if name is None:
            raise VibeError(f"--despite names {spelled}. It can name {listed(names, 10)}.")
        reasons[name] = reason
    return tried.despite_field(reasons)


def _steps(notebook: Notebook, claim: Claim, said: PromotionOptions) -> list[dict[str, str]]:
    """The fields to set. A ledger of events gets two: the review, and then the promotion."""
    fields = _harness_fields(notebook, claim)
    if said.type and not claim.type:
        fields["type"] = said.type
    if said.despite:
        fields["despite"] = _despite(notebook, claim, said.despite)
    if said.components:
        fields["components"] = said.components
    if searched := searches(notebook, claim, said.searched):
        fields["counter_evidence_search"] = f"DONE ({'; '.join(searched)})"
    if review := notebook.reviews.last(claim.id):
        fields["reviewer2"] = review.review
        if claim.get("r2_verdict") and review.outcome == "accepted":
            fields["r2_verdict"] = "ACCEPT"
    fields = amend.cleaned(fields, claim, notebook.stated_stage)
    fields = {key: value for key, value in fields.items() if claim.get(key) != value}
    if claim.is_promoted and not fields:
        return []
    if claim.is_promoted:
        return [fields]
    if review and claim.history and claim.history[-1].is_event:
        return [fields | {"status": statuses.REVIEWED}, {"status": "PROMOTED"}]
    return [fields | {"status": "VERIFIED"}]


def _harness_fields(notebook: Notebook, claim: Claim) -> dict[str, str]:
    """The verdict that the figures give, and each figure of a cited result with its key."""
    fields = {}
    if result := harness_result(notebook.dossier.sources(claim).results):
        path, values = result
        name = path.removeprefix(f"{notebook.project.folder}/")
        for level in phrases.LEVELS:
            effect, written = parse_effect(values[level]), claim.get(level)
            is_ours = written is None or re.fullmatch(rf"\S+ \(\S*harness-\S+#{level}\)", written)
            if effect and is_ours and " " not in name:
                fields[level] = f"{effect.value:.4g} ({name}#{level})"
    if harness_of(notebook, claim) == "ROBUST" and claim.harness != "ROBUST":
        if claim.get("confounder_status"):
            fields["confounder_status"] = "ROBUST"
        else:
            fields["harness_verdict"] = "ROBUST"
    return fields


def save(promotion: Promotion) -> tuple[list[str], str | None]:
    """Write the pins, the D1 artefact if it is whole, and then the ledger.

    Returns the paths, and the id of the copies if something that the user wrote may be replaced.
    """
    notebook, claim, project = promotion.notebook, promotion.claim, promotion.notebook.project
    project.disk_path(promotion.ledger)  # raises, before anything is written, if it cannot be
    versions = {}
    review = notebook.reviews.last(claim.id)
    if review and notebook.dossier.pins(claim.id) is None:
        pins = {"outcome": review.outcome, **notebook.dossier.pinned_now(claim)}
        versions[pins_name(review.file, review.review, review.claim)] = _as_json(pins)
    if not promotion.case.missing:
        versions[f"{notebook.home}gates/D1-{claim.id}.json"] = _as_json(promotion.case.fields)
    replaces = any(map(project.find, versions)) or _replaces_a_note(project, claim)
    if promotion.content != project.read_bytes(promotion.ledger):
        versions[promotion.ledger] = promotion.content
    kept = None
    if replaces and isinstance(project.snapshot, WorkTree):
        files = KeptFiles.around(project.snapshot.root)
        by_path = {project.path(name): DiskFile(content) for name, content in versions.items()}
        kept = files.overwrite("promote", by_path).id
    else:
        for name, content in versions.items():
            write_atomically(project.disk_path(name), content)
    return [project.path(name) for name in versions], kept


def _as_json(fields: Mapping[str, object]) -> bytes:
    return f"{json.dumps(fields, indent=2)}\n".encode()


def _replaces_a_note(project: Project, claim: Claim) -> bool:
    """Whether the ledger on disk says something of its searches that the promotion rewords."""
    before = load_ledger(project).by_id[claim.id].get("counter_evidence_search") or ""
    return before.rstrip(")") not in (claim.get("counter_evidence_search") or "")
