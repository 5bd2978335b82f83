"""What a claim needs before it is promoted: the harness, a review, a source, a counter-search."""

import re
from collections.abc import Iterator

from vibe_hooks.research.claims.figures import harness_result, verdict_of
from vibe_hooks.research.findings import Finding, Severity
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.patterns import pattern
from vibe_hooks.research.rules.finding import finding

SEARCH_FROM = 0.60
MIN_EVIDENCE = 0.2

_FALLEN = ("CONFOUNDED", "ARTIFACT")
_EFFECT_TYPES = ("CAUSAL", "MECHANISTIC", "CORRELATIVE", "PREDICTIVE")
_EFFECT = pattern(
    r"\d ?%|\d\.\d|\b(?:OR|HR|RR|[prd]) ?[=<>] ?\d|\b(?:than|more|less|fewer|higher|lower|caus|"
    r"effect|affect|increas|decreas|reduc|rais|improv|predict|correlat|associat|outperform|driv|"
    r"earlier|later|faster|slower|better|worse|boost|delay|prevent|inhibit|enhanc|leads? to)",
    re.I,
)


def promoted(notebook: Notebook) -> Iterator[Claim]:
    return (claim for claim in notebook.ledger.claims if claim.is_promoted)


def _lacks(claim: Claim, lack: str, fix: str, severity: Severity = "error") -> Finding:
    return finding(claim, "status", f"cannot be {claim.standing} {lack}", fix, severity)


def how_to_measure(claim: Claim) -> str:
    return (
        "Cite the result of `research harness --data`, or give the three effects: "
        f"vibe-hooks claims set {claim.id} raw=FILE.json#KEY conditioned=... matched=..."
    )


def how_to_review(claim: Claim) -> str:
    return f"Have it reviewed: vibe-hooks research review {claim.id}"


def harness_of(notebook: Notebook, claim: Claim) -> str | None:
    """Figures beat a stated verdict. An INCONCLUSIVE from typed ones is for promotion-proof."""
    stated, dossier = claim.harness, notebook.dossier
    result = harness_result(dossier.sources(claim).results)
    if result and result[1]["verdict"] != "ROBUST":
        return str(result[1]["verdict"])
    if stated in _FALLEN or stated == "INCONCLUSIVE":
        return stated
    measured = dossier.measured_verdict(claim)
    for verdict in (measured, verdict_of(dossier.noted_figures(claim.id))):
        if verdict in _FALLEN:
            return verdict
    if measured:
        return "ROBUST"
    raw, *later = claim.estimates
    if raw and not all(later) and stated == "ROBUST":
        return "PENDING"
    return stated


def promotion_harness(notebook: Notebook) -> Iterator[Finding]:
    for claim in promoted(notebook):
        verdict, fix = harness_of(notebook, claim), how_to_measure(claim)
        if verdict in ("ROBUST", "MATCHED"):
            continue
        if verdict in _FALLEN:
            yield _lacks(
                claim, f"while its harness gives {verdict}", f"Set its status to {verdict}."
            )
        elif verdict == "NOT_APPLICABLE":
            if claim.type in _EFFECT_TYPES:
                yield _lacks(
                    claim, f"with the harness waived, though it is {claim.type.lower()}", fix
                )
        elif verdict:
            yield _lacks(claim, f"with its harness at {verdict}", fix)
        elif (severity := _need_of_harness(claim)) and not _is_waived(notebook, claim):
            if claim.type not in _EFFECT_TYPES:
                fix = f"If it states no effect, set confounder_status=NOT_APPLICABLE. {fix}"
            yield _lacks(claim, "without a confounder harness", fix, severity)


def _is_waived(notebook: Notebook, claim: Claim) -> bool:
    if claim.type in _EFFECT_TYPES:
        return False
    case = notebook.dossier.promotion_case(claim.id)
    return bool(case and case.record.part("confounder_harness").text("verdict") == "NOT_APPLICABLE")


def _need_of_harness(claim: Claim) -> Severity | None:
    """Without a type or a word that tells of an effect, we cannot be sure that it applies."""
    if claim.type in _EFFECT_TYPES or claim.standing == "ROBUST":
        return "error"
    if claim.type in ("DESCRIPTIVE", "OPINION"):
        return None
    if _EFFECT.search(claim.text or ""):
        return "error"
    return "warning"


def promotion_review(notebook: Notebook) -> Iterator[Finding]:
    for claim in promoted(notebook):
        review = notebook.reviews.outcome(claim)
        if review == "refused":
            fix = "Answer the objections and have it reviewed again, or take the promotion back."
            yield _lacks(claim, "after its last review refused it", fix)
        elif review is None:
            yield _lacks(claim, "without a review", how_to_review(claim))


def promotion_source(notebook: Notebook) -> Iterator[Finding]:
    for claim in promoted(notebook):
        quality = claim.components.get("E")
        is_cited = claim.has_source or notebook.dossier.sources(claim).files
        if not is_cited and not notebook.dossier.promotion_case(claim.id):
            fix = "Cite a DOI, PMID, URL or file under Evidence."
            yield _lacks(claim, "without a source", fix)
        elif quality is not None and quality < MIN_EVIDENCE:
            fix = "Find a source that can be checked, or take the promotion back."
            yield _lacks(claim, f"on evidence of E={quality:g}, below 0.2", fix)


def counter_evidence(notebook: Notebook) -> Iterator[Finding]:
    for claim in promoted(notebook):
        if (claim.confidence or 0) < SEARCH_FROM or claim.has_counter_search:
            continue
        if not notebook.dossier.promotion_case(claim.id):
            lack = "at 0.60 or more without a search for counter-evidence"
            fix = "Search for what contradicts it, then add counter_evidence_search: DONE."
            yield _lacks(claim, lack, fix)
