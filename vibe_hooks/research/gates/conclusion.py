"""D2 and S5: a conclusion rests on claims that stand, and nothing is left in dispute."""

import posixpath
import re
from collections.abc import Collection, Iterator

from vibe_hooks.research.claims.reports import answer_digest
from vibe_hooks.research.claims.reviews import REVIEWS
from vibe_hooks.research.files.documents import Document, latest
from vibe_hooks.research.files.question import question_number
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.gates.results import NotDue, Observations, Open, Passed, fault, fault_in
from vibe_hooks.research.ledger import statuses
from vibe_hooks.research.ledger.confidence import TOLERANCE
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.scaffold import templates
from vibe_hooks.text import counted, listed

_AGAIN = "Run `research conclude`."
#: No heading, and no key with nothing in it.
_SAYS_SOMETHING = re.compile(r"(?!#|.*: ?\[\]).*[^\W_]")


def _conclusions(context: GateContext) -> list[Document]:
    return latest(context.artefacts("D2", "rq-conclusion", "conclusion_text"))


def conclusion(context: GateContext) -> Observations:
    documents = _conclusions(context)
    if context.is_concluded:
        yield from context.lack(documents, "D2", "The question is concluded")
    for document in documents:
        yield from _conclusion_faults(context, document)
        yield _unless_nothing_was_learned(context, document, "agrees with the ledger")


def claims_of_question(context: GateContext) -> list[Claim]:
    """Claims do not name their question: these are all that no other one holds or has settled."""
    others = [d for d in _exits(context) if not context.is_current(d.question)]
    settled = [context.claim(row.text("claim_id")) for d in others for row in d.rows("all_claims")]
    folder = posixpath.join(context.project.folder, "")
    return [
        claim
        for claim in context.claims
        if claim not in settled
        and context.is_current(question_number(claim.path.removeprefix(folder)))
    ]


def standing_answer(context: GateContext) -> str | None:
    """The current question's accepted answer, if it still accounts for each of its claims."""
    exits = [d for d in _exits(context) if context.is_current(d.question)]
    answers = [d for d in _conclusions(context) if context.is_current(d.question)]
    if not (exits and answers) or any(_exit_faults(context, document) for document in exits):
        return None
    settled = [context.claim(row.text("claim_id")) for d in exits for row in d.rows("all_claims")]
    is_whole = all(claim in settled for claim in claims_of_question(context))
    if not is_whole:
        return None
    return answers[-1].record.text("conclusion_text")


def _exits(context: GateContext) -> list[Document]:
    return latest(context.artefacts("S5", "stage5-exit", "d2_gate_reference"))


def _unless_nothing_was_learned(
    context: GateContext, document: Document, note: str
) -> Passed | Open:
    """A pass needs more in the knowledge base than headings and what `research init` put there."""
    given = {line.strip() for _, text in templates("project") for line in text.split("\n")}
    texts = context.texts(*(f"knowledge/*.{kind}" for kind in ("md", "json", "y*ml", "txt", "csv")))
    lines = {line.strip() for text in texts.values() for line in text.split("\n")} - given
    if any(_SAYS_SOMETHING.match(line) for line in lines):
        return Passed(f"{document.name} {note}")
    untouched = f"{document.name} says knowledge_base_updated, but KNOWLEDGE/ is untouched"
    return Open(document.name, "", untouched)


def _conclusion_faults(context: GateContext, document: Document) -> list[Finding]:
    return context.misfits(document, "rq-conclusion") or [
        *_review_faults(context, document, "r2_final_verdict"),
        *_disagreements(context, document, "claims"),
        *_dangling(context, document, "tree_snapshot_ref"),
    ]


def _review_faults(context: GateContext, document: Document, key: str) -> Iterator[Finding]:
    yield from context.refusal(document, key)
    name, answer = (
        document.record.part(key).text("report_id"),
        document.record.text("conclusion_text"),
    )
    reports = context.notebook.reviews.named_in(name)
    if name and not reports and not is_on_file(context, name):
        problem = "is not on file"
    elif reports and reports[0].refuses:
        problem = "is a refusal"
    elif reports and answer and reports[0].answer not in (None, answer_digest(answer)):
        problem = "accepted another answer"
    else:
        return
    yield fault_in(document, key, f"Its review {name} {problem}.", _AGAIN)


def is_on_file(context: GateContext, report: str, but: Collection[str] = ()) -> bool:
    """Whether a file among the reviews, other than those in `but`, has this name or id."""
    named = re.compile(rf"(?<!\w){re.escape(report)}(?![^\W_])", re.I)
    filed = context.once(_filed_reviews)
    return any(named.search(f"{name}\n{text}") for name, text in filed.items() if name not in but)


def _filed_reviews(context: GateContext) -> dict[str, str]:
    return context.texts(*REVIEWS)


def _disagreements(context: GateContext, document: Document, key: str) -> Iterator[Finding]:
    alive = [claim.id for claim in claims_of_question(context) if not claim.is_killed]
    if alive and not document.rows(key) and context.is_current(document.question):
        message = f"It lists no claim, but the ledger has not killed {listed(alive)}."
        yield fault_in(document, key, message, _AGAIN)
    for at, row in enumerate(document.rows(key)):
        name, said = row.text("claim_id"), row.text("final_status").upper()
        claim, score = context.claim(name), row.number("confidence_score")
        harness = row.text("confounder_harness_verdict").upper()
        if claim is None:
            problem = "is not in the ledger"
        elif not _stands_as(claim, said):
            problem = f"is {said} here, and {claim.standing or 'without a status'} in the ledger"
        elif claim.is_killed:
            continue
        elif harness in ("ARTIFACT", "CONFOUNDED", "INCONCLUSIVE"):
            problem = f"is {harness} by its harness"
        elif score is not None and abs(score - (claim.confidence or score)) > TOLERANCE:
            problem = f"has confidence {score:g} here, and {claim.confidence:g} in the ledger"
        else:
            continue
        fix = "Conclude only from what the ledger bears out."
        yield fault_in(document, (key, at), f"{name} {problem}.", fix, claim=name)


def _stands_as(claim: Claim, status: str) -> bool:
    if status in statuses.KILLED:
        return claim.is_killed
    return claim.is_promoted


def _dangling(context: GateContext, document: Document, key: str) -> Iterator[Finding]:
    reference = document.record.text(key)
    if not context.locate(reference, document.name):
        message = f"The tree snapshot {reference} does not exist."
        yield fault_in(document, key, message, "Save it, or correct the path.")


def synthesis(context: GateContext) -> Observations:
    documents = _exits(context)
    disputed = [claim for claim in context.claims if claim.is_disputed]
    if context.is_concluded:
        yield from context.lack(documents, "S5", "The question is concluded")
    if context.is_concluded or any(context.is_current(d.question) for d in documents):
        for claim in disputed:
            fix = "Settle it by new data, withdraw it, or record a human's override."
            yield fault(*claim.place("status"), f"{claim.id} is DISPUTED.", fix, claim=claim.id)
    elif disputed and context.stage == 5:
        yield NotDue(f"it cannot pass with {listed([claim.id for claim in disputed])} DISPUTED")
    for document in documents:
        yield from _exit_faults(context, document)
        settled = counted(len(document.rows("all_claims")), "claim")
        yield _unless_nothing_was_learned(context, document, f"settles {settled}")


def _exit_faults(context: GateContext, document: Document) -> list[Finding]:
    if misfits := context.misfits(document, "stage5-exit"):
        return misfits
    faults = [
        *_review_faults(context, document, "r2_ensemble_verdict"),
        *_disagreements(context, document, "all_claims"),
        *_dangling(context, document, "tree_final_snapshot"),
    ]
    own = [d for d in _conclusions(context) if d.question in (None, document.question)]
    if not own or any(_conclusion_faults(context, other) for other in own):
        line = document.line("d2_gate_reference")
        faults.append(fault(document.path, line, "Gate D2 has not passed.", "Pass it first."))
    return faults
