"""V0 and J0: the reviewer caught the seeded faults, and a judge found the review sound."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from vibe_hooks.inputs.markdown import read_fields, read_outline
from vibe_hooks.inputs.record import Record
from vibe_hooks.research.files.documents import Document, is_named, latest
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.gates.results import (
    Observations,
    Open,
    Passed,
    fault,
    fault_in,
    outcome_of,
)
from vibe_hooks.research.gates.verdicts import REVIEW_NOTES

MIN_CAUGHT, MAX_FALSE_ALARMS = 0.8, 0.1
MIN_TOTAL, MIN_SEARCH, TOP_SCORE = 12, 2, 3
DIMENSIONS = (
    "specificity",
    "independence",
    "counter_evidence_search",
    "confounder_analysis",
    "falsification_demand",
    "escalation",
)
FULL_TOTAL = TOP_SCORE * len(DIMENSIONS)

_SHORT_NAMES = {
    "counter_evidence_search": "counter_evidence",
    "confounder_analysis": "confounders",
    "falsification_demand": "falsification",
}
_REVIEW_ID = re.compile(r"\b(?:ENS|R2)-[\w-]*\w")
_AGAIN = "The review does not count. Prepare a new one with `research review`."


class Vigilance(NamedTuple):
    """A reviewer's score. `caught` has an entry for each fault that could have been found."""

    caught: Sequence[bool]
    false_accusations: int
    real_claims: int

    @property
    def rms(self) -> float:
        if not self.caught:
            return 0.0
        return sum(self.caught) / len(self.caught)

    @property
    def far(self) -> float:
        return min(1.0, self.false_accusations / max(1, self.real_claims))

    @property
    def shortfall(self) -> str | None:
        if not self.caught:
            return "faced no fault that it could have found"
        if not all(self.caught):
            return f"missed {self.caught.count(False)} of {len(self.caught)} seeded faults"
        if self.far > MAX_FALSE_ALARMS:
            return f"accused {self.false_accusations} of {self.real_claims} claims without grounds"
        return None


def rubric_scores(report: Record) -> dict[str, int]:
    """The six scores, bare or as `{score: N}`. `InputError` if one is missing or out of range."""
    if report.has("dimensions", "scores"):
        part = report.part("dimensions", "scores")
    else:
        part = report
    scores = {}
    for name in DIMENSIONS:
        given = part.get(name, _SHORT_NAMES.get(name, name))
        if isinstance(given, dict):
            given = given.get("score")
        score = part.as_number(given, name)
        if score not in range(TOP_SCORE + 1) or score is None:
            raise report.error(f"{name} has no usable score", "Give it 0, 1, 2 or 3.")
        scores[name] = int(score)
    return scores


def rubric_shortfall(scores: Mapping[str, int]) -> str | None:
    if (total := sum(scores.values())) < MIN_TOTAL:
        return f"scores {total} of {FULL_TOTAL}; {MIN_TOTAL} are needed"
    if absent := [name for name, score in scores.items() if score == 0]:
        return f"scores 0 on {', '.join(absent)}"
    if scores["counter_evidence_search"] < MIN_SEARCH:
        return f"scores under {MIN_SEARCH} on counter_evidence_search"
    return None


def _vigilance_checks(context: GateContext) -> list[Document]:
    return context.artefacts("V0", "vigilance-check", "seeded_faults", "review_id")


def _review_of(document: Document) -> str:
    return document.record.text("ensemble_reviewed", "review_id")


def _void_support(
    context: GateContext, gate: str, documents: list[Document], key: str
) -> Iterator[Finding]:
    """A later review clears the gate, but not the claims that name only a failed one."""
    newest = latest(documents, _review_of)
    void = {_review_of(d).upper() for d in newest if outcome_of(d.record.text(key)) is False}
    if not void:
        return
    for claim in context.claims:
        cited = set(_REVIEW_ID.findall((claim.get("reviewer2") or "").upper()))
        if claim.is_promoted and cited and cited <= void:
            message = f"{claim.id} rests on review {max(cited)}, which failed {gate}."
            fix = "Have it reviewed again and name that review, or take the promotion back."
            yield fault(*claim.place("reviewer2"), message, fix, claim=claim.id)


def _last_block(context: GateContext, key: str) -> Record | None:
    """The last `vibe-review` block that gives this figure. It is a summary, and no artefact."""
    blocks = []
    for name, text in context.texts(*REVIEW_NOTES).items():
        path = context.project.path(name)
        sections = []
        if "vibe-review" in text:
            sections = read_outline(text, path)
        fences = [f for section in sections for f in section.fences if f.kind == "vibe-review"]
        blocks += [Record(read_fields(f.text.split("\n")), path, f.line) for f in fences]
    return next((block for block in reversed(blocks) if block.count(key) is not None), None)


def _block_outcome(block: Record, falls_short: bool, shortfall: str) -> Finding | Open:
    review = block.text("review_id") or "without an id"
    if falls_short:
        return fault(block.path, block.line, f"Review {review} {shortfall}.", _AGAIN)
    return Open(review, "", f"review {review} states a passing figure, but has no artefact")


def vigilance(context: GateContext) -> Observations:
    yield from _leaks(context)
    checks = _vigilance_checks(context)
    if not checks and (block := _last_block(context, "sfi_injected")):
        missed = (block.count("sfi_injected") or 0) > (block.count("sfi_caught") or 0)
        yield _block_outcome(block, missed, "missed a seeded fault")
    for document in latest(checks):
        yield from _vigilance_faults(context, document)
        yield Passed(f"{document.record.text('review_id')} caught every seeded fault")
    yield from _void_support(context, "V0", checks, "gate_result")


def _vigilance_faults(context: GateContext, document: Document) -> list[Finding]:
    if misfits := context.misfits(document, "vigilance-check"):
        return misfits
    record = document.record
    faults = [r for r in document.rows("seeded_faults") if r.text("equivalence_status") != "EQUIV"]
    counts = (record.count(key) or 0 for key in ("false_accusations", "real_claims_count"))
    shortfall = Vigilance([bool(row.flag("caught")) for row in faults], *counts).shortfall
    rms, far = (record.part("metrics").number(key) for key in ("rms", "far"))
    if (rms is not None and rms < MIN_CAUGHT) or (far or 0) > MAX_FALSE_ALARMS:
        shortfall = shortfall or "has an RMS or a FAR out of bounds"
    if not outcome_of(record.text("gate_result")):
        shortfall = shortfall or f"is marked {record.text('gate_result')}"
    message = f"Review {record.text('review_id')} {shortfall}."
    if not shortfall:
        return []
    return [fault_in(document, "gate_result", message, _AGAIN)]


def flattened(text: str) -> str:
    return " ".join(text.lower().split())


def _leaks(context: GateContext) -> Iterator[Finding]:
    planted = [flattened(sentence) for sentence in context.options.seeded]
    if not planted:
        return
    for claim in context.claims:
        said = flattened(
            " ".join(f.value for entry in claim.entries for f in entry.fields.values())
        )
        if any(sentence in said for sentence in planted):
            message = f"{claim.id} holds a fault that was seeded into a review packet."
            fix = "It is invented. Remove it from the ledger."
            yield fault(*claim.place(), message, fix, claim=claim.id)


def judgement(context: GateContext) -> Observations:
    found = context.documents.of_gate("J0", "judge-reports", "judge_report_id")
    found += context.documents.named(lambda name: is_named(name, "judge-report"))
    if not found and (block := _last_block(context, "j0_score")):
        low = (block.count("j0_score") or 0) < MIN_TOTAL
        yield _block_outcome(block, low, f"scores under {MIN_TOTAL} of {FULL_TOTAL}")
    for document in latest(found):
        if document.error:
            raise document.error
        scores, record = rubric_scores(document.record), document.record
        review = _review_of(document) or document.name
        refused = None
        if outcome_of(record.text("verdict")) is False:
            refused = "is marked FAIL"
        if shortfall := rubric_shortfall(scores) or refused:
            yield fault(document.path, None, f"Review {review} {shortfall}.", _AGAIN)
        yield Passed(f"{review} scores {sum(scores.values())} of {FULL_TOTAL}")
    yield from _void_support(context, "J0", found, "verdict")
    judged = set(map(_review_of, found))
    for document in latest(_vigilance_checks(context)):
        review = document.record.text("review_id")
        if not judged & {review, ""} and not _vigilance_faults(context, document):
            yield Open(review, "", f"{review} has passed V0, and has no judge's report")
