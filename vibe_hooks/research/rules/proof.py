"""The review, files and figures that a promoted claim names must bear it out.

Release 0.1.0 asked for no proof. So what the files contradict is always an error, but what they
merely do not show is one only for a claim that is pinned, newly promoted or changed.
"""

from collections.abc import Iterator
from typing import NamedTuple

from vibe_hooks.research.claims import figures as levels
from vibe_hooks.research.claims.reports import ReviewReport
from vibe_hooks.research.files.keys import paths_meant
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.ledger import phrases, values
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.ledger.values import wording
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.patterns import pattern
from vibe_hooks.research.rules.finding import finding
from vibe_hooks.research.rules.promotion import (
    harness_of,
    how_to_measure,
    how_to_review,
    promoted,
)
from vibe_hooks.text import listed

_REVIEW_ID = pattern(r"\b[A-Za-z]\w*-[\w-]*\d\b")
_DATED_ID = pattern(r"ENS-\d{8}-\d+")
_STATED = ("evidence", "reviewer2", "r2_verdict", *phrases.HARNESS_KEYS, *phrases.LEVELS)


class Gap(NamedTuple):
    """Something that a claim names and the files do not bear out."""

    finding: Finding
    is_contradicted: bool = False


def gaps(notebook: Notebook, claim: Claim) -> Iterator[Gap]:
    yield from _review_gaps(notebook, claim)
    yield from _file_gaps(notebook, claim)
    yield from _figure_gaps(notebook, claim)


def _review_gaps(notebook: Notebook, claim: Claim) -> Iterator[Gap]:
    if notebook.reviews.outcome(claim) != "accepted":
        return  # promotion-review says so
    cited = claim.get("reviewer2") or ""
    named = notebook.reviews.named_in(cited)
    ids = [word for word in _REVIEW_ID.findall(cited) if not values.claim_ids(word)]
    last, is_contradicted = notebook.reviews.last(claim.id), False
    if ids and not named:
        problem = f"names review {ids[0]}, which is not on file"
        is_contradicted = bool(last) or _would_be_on_file(ids[0], notebook.reviews.reports)
    elif named and not any(claim.id in report.claims for report in named):
        problem = f"names review {named[0].id}, which does not cover it"
        is_contradicted = bool(named[0].claims)
    elif last and last.outcome == "refused":
        problem = f"was refused by its last review on file, {last.review}"
    elif last or (_is_reviewed_in_an_event(claim) and not notebook.reviews.are_kept):
        return
    else:
        problem = "has no review on file"
    yield Gap(finding(claim, "reviewer2", problem, how_to_review(claim)), is_contradicted)


def _would_be_on_file(review: str, reports: list[ReviewReport]) -> bool:
    """Whether it is dated after a review of this project that was filed."""
    series = [report.id for report in reports if _DATED_ID.fullmatch(report.id)]
    return bool(_DATED_ID.fullmatch(review)) and any(filed < review for filed in series)


def _is_reviewed_in_an_event(claim: Claim) -> bool:
    """In a ledger of events, the event is the review's record."""
    return any(entry.is_event and entry.review for entry in claim.entries)


def _file_gaps(notebook: Notebook, claim: Claim) -> Iterator[Gap]:
    dossier = notebook.dossier
    pins, was_reviewed = dossier.pins(claim.id), bool(notebook.reviews.of(claim.id))
    for reference, named_in in dossier.sources(claim).missing.items():
        if pins and pins.basis.ignored_at(reference):
            continue
        named = f"rests on {reference} (by {named_in})"
        if named_in == claim.place("evidence")[0]:
            named = f"cites {reference}"
        fix = "Restore it, commit it, or correct the path."
        is_ignored = was_reviewed and dossier.ignored(paths_meant(reference, named_in))
        if is_ignored:
            fix = f"Git ignores it. Pin it from disk: vibe-hooks claims promote {claim.id}"
        found = finding(claim, "evidence", f"{named}, which is not there", fix)
        yield Gap(found, was_reviewed and not is_ignored)


def _figure_gaps(notebook: Notebook, claim: Claim) -> Iterator[Gap]:
    verdict = harness_of(notebook, claim)
    if verdict not in ("ROBUST", "MATCHED"):
        return  # promotion-harness says so, or it needs none
    figures, results = notebook.dossier.figures(claim), notebook.dossier.sources(claim).results
    measured = notebook.dossier.measured_verdict(claim)
    if measured != "ROBUST":
        problem = f"calls its harness {verdict}, with no three effects that show it"
        if measured:
            problem = f"calls its harness {verdict}, but its figures give {measured}"
        yield Gap(finding(claim, "status", problem, how_to_measure(claim)))
    for figure, given, is_certain in levels.contradictions(figures, results):
        there = "do not hold it"
        if given:
            there = f"give {listed(given, 4)}"
        source = figure.typed or f"the key {figure.key}"
        problem = f"has {source} as its {figure.level} effect, but its results {there}"
        fix = f"Give its key: vibe-hooks claims set {claim.id} {figure.level}=FILE.json#KEY"
        found = finding(claim, figure.level, problem, fix, about=f"{figure.level} {source}")
        yield Gap(found, is_certain)


def bound_claims(notebook: Notebook) -> Iterator[Claim]:
    """The promoted claims, unless the ledger has no files around it to hold them to."""
    if not notebook.alone:
        yield from promoted(notebook)


def proof(notebook: Notebook) -> Iterator[Finding]:
    for claim in bound_claims(notebook):
        is_pinned = notebook.dossier.pins(claim.id) is not None
        found = gaps(notebook, claim)
        yield from (gap.finding for gap in found if is_pinned or gap.is_contradicted)


def new_proof(notebook: Notebook, earlier: Notebook, _adjacent: bool) -> Iterator[Finding]:
    selves = notebook.ledger.earlier_selves(earlier.ledger)
    for claim in bound_claims(notebook):
        if notebook.dossier.pins(claim.id):
            continue
        before = selves.get(claim.id)
        stood = before and before.is_promoted and _statement(earlier, before)
        if stood != _statement(notebook, claim):
            yield from (gap.finding for gap in gaps(notebook, claim) if not gap.is_contradicted)


def _statement(notebook: Notebook, claim: Claim) -> list[object]:
    fields = [values.plain(claim.get(key) or "").split() for key in _STATED]
    return [wording(claim.text or ""), claim.type, len(notebook.reviews.of(claim.id)), *fields]
