"""What a claim needs before it is promoted: the harness, a review, a source, a counter-search."""

import re
from collections.abc import Iterator

from vibe_hooks.research.data import harness
from vibe_hooks.research.findings import Finding, Severity
from vibe_hooks.research.ledger import support
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.rules.finding import finding
from vibe_hooks.text import shortened

SEARCH_FROM = 0.60
MIN_EVIDENCE = 0.2

_EFFECT_TYPES = ("CAUSAL", "MECHANISTIC", "CORRELATIVE", "PREDICTIVE")
_EFFECT = re.compile(
    r"\d ?%|\d\.\d|\b(?:OR|HR|RR|[prd]) ?[=<>] ?\d|\b(?:than|more|less|fewer|higher|lower|caus|"
    r"effect|affect|increas|decreas|reduc|rais|improv|predict|correlat|associat|outperform|driv|"
    r"earlier|later|faster|slower|better|worse|boost|delay|prevent|inhibit|enhanc|leads? to)",
    re.I,
)


def _promoted(notebook: Notebook) -> Iterator[Claim]:
    return (claim for claim in notebook.ledger.claims if claim.is_promoted)


def _lacks(claim: Claim, lack: str, fix: str, severity: Severity = "error") -> Finding:
    return finding(claim, "status", f"is {claim.standing} {lack}", fix, severity)


def confounder_status(notebook: Notebook) -> Iterator[Finding]:
    fix = "Write RAW, CONDITIONED, MATCHED, ROBUST or NOT_APPLICABLE."
    for claim in notebook.ledger.claims:
        said = claim.get("confounder_status")
        verdict = support.harness(claim)
        if said and not support.harness_word(said):
            problem = f"has an unclear confounder_status: {shortened(' '.join(said.split()), 40)}"
            yield finding(claim, "confounder_status", problem, fix, "warning")
        elif not verdict and any(entry.is_event for entry in claim.entries):
            yield finding(claim, None, "has no confounder_status", fix)
        elif verdict == "ARTIFACT" and not (claim.is_killed or claim.is_promoted):
            problem, kill = "is an ARTIFACT by its harness, but still alive", "Kill it as ARTIFACT."
            yield finding(claim, "status", problem, kill, "warning")


def promotion_harness(notebook: Notebook) -> Iterator[Finding]:
    run = "Record its raw, conditioned and matched effects and their verdict"
    for claim in _promoted(notebook):
        verdict = _measured(claim) or support.harness(claim)
        if verdict not in ("CONFOUNDED", "ARTIFACT"):
            verdict = notebook.dossier.noted_harness(claim.id) or verdict
        if verdict in (None, "PENDING", "RAW", "CONDITIONED"):
            verdict = notebook.dossier.argued_harness(claim.id) or verdict
        if verdict in ("ROBUST", "MATCHED"):
            continue
        if verdict in ("CONFOUNDED", "ARTIFACT"):
            lack, fix = f"although its harness gives {verdict}", f"Set its status to {verdict}."
            yield _lacks(claim, lack, fix)
        elif verdict == "NOT_APPLICABLE":
            if claim.type in _EFFECT_TYPES:
                lack = f"with the harness waived, though it is {claim.type.lower()}"
                yield _lacks(claim, lack, f"{run}.")
        elif verdict:
            yield _lacks(claim, f"with its harness at {verdict}", f"{run}.")
        elif severity := _need_of_harness(claim):
            fix = f"{run}; if it states no effect, confounder_status: NOT_APPLICABLE."
            yield _lacks(claim, "without a confounder harness", fix, severity)


def _measured(claim: Claim) -> str | None:
    """What the three estimates give, if that is worse than a pass: numbers beat a verdict."""
    raw, *later = support.estimates(claim)
    effects = [harness.parse_effect(given) for given in (raw, *later)]
    if None in effects:
        unfinished = raw and not all(later)
        return "PENDING" if unfinished and support.harness(claim) == "ROBUST" else None
    try:
        verdict = harness.judge([effect for effect in effects if effect]).verdict
    except ValueError:
        return None
    return verdict if verdict != "ROBUST" or not support.harness(claim) else None


def _need_of_harness(claim: Claim) -> Severity | None:
    """Without a type or a word that tells of an effect, we cannot be sure that it applies."""
    if claim.type in _EFFECT_TYPES or claim.standing == "ROBUST":
        return "error"
    if claim.type in ("DESCRIPTIVE", "OPINION"):
        return None
    return "error" if _EFFECT.search(claim.text or "") else "warning"


def review_of(notebook: Notebook, claim: Claim) -> support.Review | None:
    """The ledger's word, unless it has none or cites a report: then the last report's."""
    stated = support.review(claim)
    reports = notebook.dossier.reviews(claim.id)
    cited = (claim.get("reviewer2") or "").lower()
    if reports and (stated is None or any(each.report.lower() in cited for each in reports)):
        return reports[-1].outcome
    return stated


def promotion_review(notebook: Notebook) -> Iterator[Finding]:
    for claim in _promoted(notebook):
        review = review_of(notebook, claim)
        if review == "refused":
            fix = "Answer the objections and have it reviewed again, or take the promotion back."
            yield _lacks(claim, "although its last review refused it", fix)
        elif review is None:
            events = claim.history[-1].is_event
            record = "add an R2_REVIEWED event" if events else "name the review under Reviewer2"
            fix = f"Have it reviewed, and {record}."
            yield _lacks(claim, "without a review", fix)


def promotion_source(notebook: Notebook) -> Iterator[Finding]:
    for claim in _promoted(notebook):
        quality = claim.components.get("E")
        if not support.has_source(claim) and not notebook.dossier.has_promotion_case(claim.id):
            fix = "Cite a DOI, PMID, URL or file under Evidence."
            yield _lacks(claim, "without a source", fix)
        elif quality is not None and quality < MIN_EVIDENCE:
            fix = "Find a source that can be checked, or take the promotion back."
            yield _lacks(claim, f"on evidence of E={quality:g}, below 0.2", fix)


def counter_evidence(notebook: Notebook) -> Iterator[Finding]:
    for claim in _promoted(notebook):
        if (claim.confidence or 0) < SEARCH_FROM or support.searched_for_counter_evidence(claim):
            continue
        if not notebook.dossier.has_promotion_case(claim.id):
            lack = "at 0.60 or more without a search for counter-evidence"
            fix = "Search for what contradicts it, then add counter_evidence_search: DONE."
            yield _lacks(claim, lack, fix)
