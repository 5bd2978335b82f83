"""D1: each promoted claim meets the ledger's rules, and its artefact bears the promotion out."""

from collections.abc import Iterator

from vibe_hooks.errors import InputError
from vibe_hooks.research.claims.dossier import figures_in
from vibe_hooks.research.claims.tried import cited_results
from vibe_hooks.research.data.stated_effects import read_effects
from vibe_hooks.research.data.verdict import judge
from vibe_hooks.research.files.documents import Document, latest
from vibe_hooks.research.files.keys import agrees
from vibe_hooks.research.findings import Finding, errors
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.gates.results import NotDue, Observations, Open, Passed, fault, fault_in
from vibe_hooks.research.ledger import confidence, statuses
from vibe_hooks.research.ledger.model import Claim, Ledger
from vibe_hooks.research.ledger.values import COMPONENTS, claim_id, wording
from vibe_hooks.research.references import reference_typed
from vibe_hooks.research.rules.promotion import MIN_EVIDENCE
from vibe_hooks.research.rules.table import RULES

_WITHDRAW = "Take the promotion back, and delete this file."


def promotion(context: GateContext) -> Observations:
    found = context.artefacts("D1", "claim-promotion", "claim_id", "confounder_harness")
    documents = latest(found, lambda document: claim_id(document.record.text("claim_id")))
    promoted = {claim.id: claim for claim in context.claims if claim.is_promoted}
    for finding in errors(context.claim_findings):
        unread = finding.rule == "unreadable"  # it may hide a promotion
        if unread or (finding.claim in promoted and RULES[finding.rule].gate == "D1"):
            yield finding
    argued = set()
    for document in documents:
        claim = context.claim(document.record.text("claim_id"))
        if claim and (claim.is_killed or claim.is_disputed or claim.standing in statuses.DOUBTED):
            continue  # the record of a promotion that did not last
        argued.add(claim)
        yield from _artefact_faults(context, document, claim)
        if not (claim and claim.is_promoted):
            yield NotDue(f"{document.name} is about a claim that is not promoted")
        elif other := _difference(context, document, claim):
            yield Open(claim.id, "", f"{document.name} argues {other} than {claim.id} now has")
        else:
            yield Passed(f"{document.name} bears out its claim")
    for claim in promoted.values():
        yield from unverified_bases(context.notebook.ledger, claim)
        if claim not in argued:
            yield Open(claim.id, "", f"{claim.id} meets the ledger's rules, but has no D1 artefact")


def _artefact_faults(
    context: GateContext, document: Document, claim: Claim | None
) -> Iterator[Finding]:
    yield from context.misfits(document, "claim-promotion")
    if document.error:
        return
    violations = context.notebook.schemas.validate("claim-promotion", document.values)
    unfit = {violation.path[0] for violation in violations if violation.path}
    name = None
    if claim:
        name = claim.id
    for key, message, fix in _flaws(context, document, claim):
        if key not in unfit:
            yield fault_in(document, key, message, fix, claim=name)


def unverified_bases(ledger: Ledger, claim: Claim) -> Iterator[Finding]:
    for base in filter(None, map(ledger.by_id.get, claim.depends_on)):
        if not base.is_promoted and not base.is_killed:  # the ledger's rules report a dead one
            message = f"{claim.id} is promoted, but depends on {base.id}, which is not."
            fix = f"Verify {base.id} first, or take the promotion back."
            yield fault(*claim.place("depends_on"), message, fix, claim=claim.id)


def _difference(context: GateContext, document: Document, claim: Claim) -> str | None:
    if wording(document.record.text("claim_text")).lower() != wording(claim.text or "").lower():
        return "another text"
    argued, stated = (
        figures_in(document.text, document.name),
        context.notebook.dossier.figures(claim),
    )
    for one, other in zip(argued, stated, strict=False):
        sizes = one.effect.value, other.effect.value
        if not agrees(repr(sizes[0]), sizes[1]) and not agrees(repr(sizes[1]), sizes[0]):
            return f"another {one.level} effect"
    return None


def _flaws(
    context: GateContext, document: Document, claim: Claim | None
) -> Iterator[tuple[str, str, str]]:
    """The key, the message and the fix of each thing that a schema cannot see."""
    name = document.record.text("claim_id")
    if claim is None:
        yield "claim_id", f"{name} is not in the ledger.", "Add it, or correct the id."
    if problem := _harness_problem(document, _is_judged_by_design(context, claim)):
        yield "confounder_harness", f"The harness of {name} {problem}.", _WITHDRAW
    if problem := _confidence_problem(context, document, claim):
        yield "confidence", f"The confidence of {name} {problem}.", "Compute it again."
    if any(row.flag("claim_survived") is False for row in document.rows("falsification_attempts")):
        yield "falsification_attempts", f"{name} did not survive a falsification.", _WITHDRAW
    references = [row.text("reference") for row in document.rows("evidence_chain")]
    if not any(_exists(context, document, claim, reference) for reference in references):
        message = f"{name} cites no DOI, PMID, URL or file that exists."
        yield "evidence_chain", message, "Add one to evidence_chain."
    for other in map(str, document.record.items("dependencies")):
        base = context.claim(other)
        if base is None or not base.is_promoted:
            yield "dependencies", f"{name} depends on {other}, which is not verified.", "Verify it."


def _exists(context: GateContext, document: Document, claim: Claim | None, reference: str) -> bool:
    """A file that git ignores is in no commit, but the claim's pins show that it was there."""
    if reference_typed(reference) or context.locate(reference, document.name):
        return True
    pins = claim and context.notebook.dossier.pins(claim.id)
    return bool(pins and pins.basis.ignored_at(reference))


def _is_judged_by_design(context: GateContext, claim: Claim | None) -> bool:
    """A trial, or a claim about the adjusted effect, need not hold at all three levels."""
    if claim is None:
        return False
    analyses = [result.analysis for result in cited_results(context.notebook, claim).values()]
    return any(analysis.randomised or analysis.about == "adjusted" for analysis in analyses)


def _harness_problem(document: Document, is_judged_by_design: bool) -> str | None:
    stated = document.record.part("confounder_harness")
    verdict = stated.text("verdict").upper()
    if verdict == "NOT_APPLICABLE":
        kind = document.record.text("claim_type").lower()
        if kind == "descriptive":
            return None
        return f"is waived, though the claim is {kind}"
    if verdict != "ROBUST":
        return f"says {verdict or 'nothing'}"
    if is_judged_by_design:
        return None
    if stated.part("level3_matched").flag("balance_check_passed") is False:
        return "failed its balance check"
    try:
        measured = judge(read_effects(document.text, document.name))
    except (InputError, ValueError) as error:
        return f"cannot be computed: {getattr(error, 'problem', error)}"
    if measured.verdict in ("CONFOUNDED", "ARTIFACT"):
        return f"says ROBUST, but {measured.reason}"
    return None


def _confidence_problem(
    context: GateContext, document: Document, claim: Claim | None
) -> str | None:
    stated = document.record.part("confidence")
    given = {letter: stated.number(letter) for letter in COMPONENTS}
    parts = {
        letter: value for letter, value in given.items() if value is not None and 0 <= value <= 1
    }
    score = stated.number("computed_score")
    if score is None or len(parts) < len(COMPONENTS):
        return "lacks its score or one of E, R, C, K and D"
    if parts["E"] < MIN_EVIDENCE:
        return f"rests on E={parts['E']:g}, below {MIN_EVIDENCE}"
    stage = context.notebook.stated_stage
    floors = confidence.floors(document.record.text("claim_type").upper(), stage)
    scores = [confidence.score(parts, floor) for floor in floors]
    if not any(abs(score - other) <= confidence.TOLERANCE for other in scores):
        return f"is {score:g}, but its components give {scores[0]:.2f}"
    if claim is None or not claim.is_promoted or claim.confidence is None:
        return None
    if abs(claim.confidence - score) > confidence.TOLERANCE:
        return f"is {score:g} here, and {claim.confidence:g} in the ledger"
    return None
