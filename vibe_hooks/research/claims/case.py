"""Fills in a claim's D1 artefact from the ledger and its results. It makes no judgment itself."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from vibe_hooks import clock
from vibe_hooks.research.citations.lock import FOUND, read_lock
from vibe_hooks.research.claims.figures import LevelEffect, harness_result
from vibe_hooks.research.ledger import phrases
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.ledger.values import COMPONENTS
from vibe_hooks.research.notebook import Notebook

KINDS = ("descriptive", "correlative", "causal", "predictive")
ATTEMPTS = 3


class PromotionOptions(NamedTuple):
    """What only the researcher can say. A search is `WHERE: QUERY`, a test `WHAT: RESULT`."""

    type: str | None = None
    components: str | None = None
    searched: Sequence[str] = ()
    tested: Sequence[str] = ()
    #: Each is `NAME: WHY`: why the claim stands in spite of a result or a killed claim.
    despite: Sequence[str] = ()


class PromotionCase(NamedTuple):
    """A D1 artefact, which is fit to be filed once nothing is `missing`."""

    fields: dict[str, Any]
    #: Each judgment or part that it lacks, by name, and once for each time that it is due.
    missing: list[str]


def searches(notebook: Notebook, claim: Claim, given: Sequence[str]) -> list[str]:
    """Those given now, those that the ledger recorded, and the last reviewer's."""
    recorded = re.fullmatch(r"DONE \((.*)\)", claim.get("counter_evidence_search") or "")
    reports = [report for report in notebook.reviews.reports if claim.id in report.claims]
    found = list(given)
    if recorded:
        found = recorded[1].split("; ") + found
    if reports:
        found += reports[-1].searched
    return [search for search in dict.fromkeys(found) if all(halves(search))]


def halves(entry: str) -> tuple[str, str]:
    first, _, second = entry.partition(":")
    return first.strip(), second.strip()


def promotion_case(notebook: Notebook, claim: Claim, said: PromotionOptions) -> PromotionCase:
    stated = (claim.type or "").lower().replace("mechanistic", "causal")
    kind = said.type
    if stated in KINDS:
        kind = stated
    searched = [halves(search) for search in searches(notebook, claim, said.searched)]
    harness, attempts = _harness(notebook, claim, kind)
    attempts += filter(all, map(halves, said.tested))
    review = notebook.reviews.last(claim.id)
    fields = {
        "claim_id": claim.id,
        "claim_text": claim.text,
        "claim_type": kind,
        "claim_type_assigned_by": "orchestrator",
        "claim_type_locked": True,
        "review": review and review.review,
        "evidence_chain": _evidence_chain(notebook, claim),
        "confidence": claim.components | {"computed_score": claim.confidence},
        "confounder_harness": harness,
        "counter_evidence_search": {
            "status": "DONE",
            "databases_searched": list(dict.fromkeys(where for where, _ in searched)),
            "queries_used": [query for _, query in searched],
        },
        "dependencies": claim.depends_on,
        "assumptions": claim.assumptions,
        "falsification_attempts": [
            {"test_description": test, "result": result, "claim_survived": True}
            for test, result in attempts
        ],
        "promoted_at": clock.iso(clock.now()),
    }
    is_given = {
        "type": kind,
        "components": len(claim.components) == len(COMPONENTS),
        "searched": searched,
        "harness": harness,
        "evidence": fields["evidence_chain"],
    }
    missing = [name for name, given in is_given.items() if not given]
    return PromotionCase(fields, missing + ["tested"] * (ATTEMPTS - len(attempts)))


def _evidence_chain(notebook: Notebook, claim: Claim) -> list[dict[str, Any]]:
    """Only what has been verified: files that exist, and papers that a registry knew."""
    sources = notebook.dossier.sources(claim)
    links = [("metric", f"{read.file}#{read.path}", "Cited by key") for read in sources.keyed]
    links += [("file", path, "Cited as evidence") for path in sources.files]
    links += [("file", path, "An input of the cited result") for path in sources.inputs]
    lock = read_lock(notebook.project) or {}
    for reference in claim.references:
        answer = lock.get(str(reference))
        # The artefact's schema has no source type for the other kinds.
        if answer and answer.status == FOUND and reference.kind in ("doi", "pmid"):
            links.append((reference.kind, str(reference), answer.title or "A cited paper"))
    return [
        {"source_type": kind, "reference": reference, "verified": True, "description": role}
        for kind, reference, role in dict.fromkeys(links)
    ]


def _harness(
    notebook: Notebook, claim: Claim, kind: str | None
) -> tuple[dict[str, Any], list[tuple[str, str]]]:
    """Its part of the artefact, and the attempts to falsify the claim that it amounts to."""
    figures, results = notebook.dossier.figures(claim), notebook.dossier.sources(claim).results
    if not figures and kind == "descriptive":
        return {"verdict": "NOT_APPLICABLE"}, []
    if len(figures) < len(phrases.LEVELS) or not results:
        return {}, []
    path, result = harness_result(results) or (next(iter(results)), {})
    part: dict[str, Any] = {"verdict": "ROBUST"}
    for number, figure in enumerate(figures, 1):
        source = path
        if keyed := claim.keyed(figure.level):
            source = f"{keyed[0].file}#{keyed[0].path}"
        part[f"level{number}_{figure.level}"] = _level(figure, result) | {"source": source}
    attempts = []
    # A trial that names no confounder has nothing to condition or match on.
    if confounders := ", ".join(result.get("adjust", ["the confounders"])):
        attempts = [
            (f"Condition on {confounders}", f"the effect is {figures[1].effect.value:.4g}"),
            (f"Match on {confounders}", f"the effect is {figures[2].effect.value:.4g}"),
        ]
    if (placebo := result.get("placebo") or {}).get("passed"):
        attempts.append(("Shuffle the exposure, as a placebo", f"p = {placebo.get('p_value')}"))
    return part, attempts


def _level(figure: LevelEffect, result: Mapping[str, Any]) -> dict[str, Any]:
    estimate = (result.get("estimates") or {}).get(figure.level) or {}
    matching = result.get("matching") or {}
    level: dict[str, Any] = {"effect_size": figure.effect.value, "sign": "negative"}
    if figure.effect.value > figure.no_effect:
        level["sign"] = "positive"
    if figure.effect.is_ratio:
        level["measure"] = "odds ratio"
    level |= {key: estimate.get(key) for key in ("p_value", "ci_lower", "ci_upper")}
    if figure.level == "conditioned":
        level["confounders_controlled"] = result.get("adjust") or None
    if figure.level == "matched":
        level["matching_method"] = matching.get("method")
        level["balance_check_passed"] = matching.get("balanced")
    return {key: value for key, value in level.items() if value is not None}
