"""D2 and S5: a conclusion rests on claims that stand, and nothing is left in dispute."""

from collections.abc import Iterator

from vibe_hooks.research.files.documents import Document, latest
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.gates.evidence import Evidence
from vibe_hooks.research.gates.results import NotDue, Observations, Passed, fault, fault_in
from vibe_hooks.research.ledger import statuses
from vibe_hooks.research.ledger.confidence import TOLERANCE
from vibe_hooks.text import counted, listed


def _conclusions(evidence: Evidence) -> list[Document]:
    return latest(evidence.artefacts("D2", "rq-conclusion", "conclusion_text"))


def conclusion(evidence: Evidence) -> Observations:
    documents = _conclusions(evidence)
    if evidence.is_concluded:
        yield from evidence.lack(documents, "D2", "The question is concluded")
    for document in documents:
        yield from _conclusion_faults(evidence, document)
        yield Passed(f"{document.name} agrees with the ledger")


def _conclusion_faults(evidence: Evidence, document: Document) -> list[Finding]:
    return evidence.misfits(document, "rq-conclusion") or [
        *evidence.refusal(document, "r2_final_verdict"),
        *_disagreements(evidence, document, "claims"),
        *_dangling(evidence, document, "tree_snapshot_ref"),
    ]


def _disagreements(evidence: Evidence, document: Document, key: str) -> Iterator[Finding]:
    for at, row in enumerate(document.rows(key)):
        name, said = row.text("claim_id"), row.text("final_status").upper()
        claim, score = evidence.claim(name), row.number("confidence_score")
        harness = row.text("confounder_harness_verdict").upper()
        if claim is None:
            problem = "is not in the ledger"
        elif not (claim.is_killed if said in statuses.KILLED else claim.is_promoted):
            problem = f"is {said} here, and {claim.standing or 'without a status'} in the ledger"
        elif harness in ("ARTIFACT", "CONFOUNDED"):
            problem = f"is {harness} by its harness"
        elif score is not None and abs(score - (claim.confidence or score)) > TOLERANCE:
            problem = f"has confidence {score:g} here, and {claim.confidence:g} in the ledger"
        else:
            continue
        fix = "Conclude only from what the ledger bears out."
        yield fault_in(document, (key, at), f"{name} {problem}.", fix, claim=name)


def _dangling(evidence: Evidence, document: Document, key: str) -> Iterator[Finding]:
    reference = document.record.text(key)
    if not evidence.locate(reference, document.name):
        message = f"The tree snapshot {reference} does not exist."
        yield fault_in(document, key, message, "Save it, or correct the path.")


def synthesis(evidence: Evidence) -> Observations:
    documents = latest(evidence.artefacts("S5", "stage5-exit", "d2_gate_reference"))
    disputed = [claim for claim in evidence.claims if claim.is_disputed]
    if evidence.is_concluded:
        yield from evidence.lack(documents, "S5", "The question is concluded")
    if evidence.is_concluded or any(evidence.is_current(d.question) for d in documents):
        for claim in disputed:
            fix = "Settle it by new data, withdraw it, or record a human's override."
            yield fault(*claim.place("status"), f"{claim.id} is DISPUTED.", fix, claim=claim.id)
    elif disputed and evidence.stage == 5:
        yield NotDue(f"it cannot pass with {listed([claim.id for claim in disputed])} DISPUTED")
    for document in documents:
        yield from evidence.misfits(document, "stage5-exit") or _exit_faults(evidence, document)


def _exit_faults(evidence: Evidence, document: Document) -> Observations:
    yield from evidence.refusal(document, "r2_ensemble_verdict")
    yield from _disagreements(evidence, document, "all_claims")
    yield from _dangling(evidence, document, "tree_final_snapshot")
    own = [d for d in _conclusions(evidence) if d.question in (None, document.question)]
    if not own or any(_conclusion_faults(evidence, other) for other in own):
        line = document.line("d2_gate_reference")
        yield fault(document.path, line, "Gate D2 has not passed.", "Pass it first.")
    yield Passed(f"{document.name} settles {counted(len(document.rows('all_claims')), 'claim')}")
