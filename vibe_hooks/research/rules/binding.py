"""A promotion is bound to its review, and to the text, figures and files that were reviewed.

Release 0.1.0 asked for no proof and left no pins. So what the files contradict is always an
error, but what they merely do not show is one only for a claim that is pinned, newly promoted
or changed. And where there are no pins, the earlier version stands in for them.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vibe_hooks.git.additions import commit_that_added
from vibe_hooks.git.snapshot import CommitTree
from vibe_hooks.research.basis import figures as levels
from vibe_hooks.research.basis.dossier import wording
from vibe_hooks.research.basis.pins import Basis, changes
from vibe_hooks.research.basis.reports import Report
from vibe_hooks.research.basis.sources import candidates
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.ledger import support, values
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.rules.finding import finding
from vibe_hooks.research.rules.promotion import (
    harness_of,
    how_to_measure,
    how_to_review,
    promoted,
    review_of,
)
from vibe_hooks.text import listed

_REVIEW_ID = re.compile(r"\b[A-Za-z]\w*-[\w-]*\d\b")
_DATED_ID = re.compile(r"ENS-\d{8}-\d+")
_STATED = ("evidence", "reviewer2", "r2_verdict", *support.HARNESS_KEYS, *support.LEVELS)


class Gap(NamedTuple):
    """Something that a claim names and the files do not bear out."""

    finding: Finding
    is_contradicted: bool = False


def gaps(notebook: Notebook, claim: Claim) -> Iterator[Gap]:
    yield from _review_gaps(notebook, claim)
    yield from _file_gaps(notebook, claim)
    yield from _figure_gaps(notebook, claim)


def _review_gaps(notebook: Notebook, claim: Claim) -> Iterator[Gap]:
    if review_of(notebook, claim) != "accepted":
        return  # promotion-review says so
    dossier, cited = notebook.dossier, claim.get("reviewer2") or ""
    named = [report for report in dossier.reports if report.is_named_in(cited)]
    ids = [word for word in _REVIEW_ID.findall(cited) if not values.claim_ids(word)]
    last, is_contradicted = dossier.last_review(claim.id), False
    if ids and not named:
        problem = f"names review {ids[0]}, which is not on file"
        is_contradicted = bool(last) or _would_be_on_file(ids[0], dossier.reports)
    elif named and not any(claim.id in report.claims for report in named):
        problem = f"names review {named[0].id}, which does not cover it"
        is_contradicted = bool(named[0].claims)
    elif last and last.outcome == "refused":
        problem = f"was refused by its last review on file, {last.review}"
    elif last or (_is_reviewed_in_an_event(claim) and not dossier.keeps_reviews):
        return
    else:
        problem = "has no review on file"
    yield Gap(finding(claim, "reviewer2", problem, how_to_review(claim)), is_contradicted)


def _would_be_on_file(review: str, reports: list[Report]) -> bool:
    """Whether it is dated after a review of this project that was filed."""
    series = [report.id for report in reports if _DATED_ID.fullmatch(report.id)]
    return bool(_DATED_ID.fullmatch(review)) and any(filed < review for filed in series)


def _is_reviewed_in_an_event(claim: Claim) -> bool:
    """In a ledger of events, the event is the review's record."""
    return any(entry.is_event and support.review_in(entry) for entry in claim.entries)


def _file_gaps(notebook: Notebook, claim: Claim) -> Iterator[Gap]:
    dossier = notebook.dossier
    pins, was_reviewed = dossier.pins(claim.id), bool(dossier.reviews(claim.id))
    for reference, named_in in dossier.sources(claim).missing.items():
        if pins and pins.basis.excuses(reference):
            continue
        is_own = named_in == claim.place("evidence")[0]
        problem = (
            f"cites {reference}" if is_own else f"rests on {reference}, an input in {named_in}"
        )
        fix = "Restore it, commit it, or correct the path."
        is_ignored = was_reviewed and dossier.ignored(candidates(reference, named_in))
        if is_ignored:
            fix = (
                f"Git ignores it. Where it is on disk, pin it: vibe-hooks claims promote {claim.id}"
            )
        found = finding(claim, "evidence", f"{problem}, which is not there", fix)
        yield Gap(found, was_reviewed and not is_ignored)


def _figure_gaps(notebook: Notebook, claim: Claim) -> Iterator[Gap]:
    verdict = harness_of(notebook, claim)
    if verdict not in ("ROBUST", "MATCHED"):
        return  # promotion-harness says so, or it needs none
    figures, results = notebook.dossier.figures(claim), notebook.dossier.sources(claim).results
    measured = levels.verdict_of(figures)
    if measured != "ROBUST":
        lack = f"its figures give {measured}" if measured else "no three effects that show it"
        problem = f"calls its harness {verdict}, {'but' if measured else 'with'} {lack}"
        yield Gap(finding(claim, "status", problem, how_to_measure(claim)))
    for figure, given, is_certain in levels.contradictions(figures, results):
        there = f"give {listed(given, 4)}" if given else "do not hold it"
        source = figure.typed or f"the key {figure.key}"
        problem = (
            f"has {source} as its {figure.level} effect, but the results that it cites {there}"
        )
        fix = f"Give its key: vibe-hooks claims set {claim.id} {figure.level}=FILE.json#KEY"
        found = finding(claim, figure.level, problem, fix, about=f"{figure.level} {source}")
        yield Gap(found, is_certain)


def _bound(notebook: Notebook) -> Iterator[Claim]:
    return iter(()) if notebook.alone else promoted(notebook)


def proof(notebook: Notebook) -> Iterator[Finding]:
    for claim in _bound(notebook):
        is_pinned = notebook.dossier.pins(claim.id) is not None
        found = gaps(notebook, claim)
        yield from (gap.finding for gap in found if is_pinned or gap.is_contradicted)


def new_proof(notebook: Notebook, earlier: Notebook, _adjacent: bool) -> Iterator[Finding]:
    for claim in _bound(notebook):
        before = earlier.ledger.by_id.get(claim.id)
        is_as_before = before and before.is_promoted and _statement(before) == _statement(claim)
        if not is_as_before and notebook.dossier.pins(claim.id) is None:
            yield from (gap.finding for gap in gaps(notebook, claim) if not gap.is_contradicted)


def _statement(claim: Claim) -> list[object]:
    fields = [values.plain(claim.get(key) or "").split() for key in _STATED]
    return [wording(claim.text or ""), claim.type, *fields]


def _stale(claim: Claim, review: str, changed: list[str]) -> Finding:
    problem = f"is stale. Since {review}, {'; '.join(changed[:5])}"
    fix = "Undo that, set the claim to UNVERIFIED, or have it reviewed again"
    fix += f": vibe-hooks research review {claim.id}"
    return finding(claim, None, problem, fix)


def stale(notebook: Notebook) -> Iterator[Finding]:
    for claim in _bound(notebook):
        review, pins = notebook.dossier.last_review(claim.id), notebook.dossier.pins(claim.id)
        if review and pins and pins.outcome != review.outcome:
            problem = (
                f"was {pins.outcome} by review {review.review}, whose report now says otherwise"
            )
            yield finding(
                claim, "reviewer2", problem, "Restore the report, and ask for a new review."
            )
        elif (
            review and review.outcome == "accepted" and (changed := _since_review(notebook, claim))
        ):
            yield _stale(claim, f"review {review.review}", changed)


def _since_review(notebook: Notebook, claim: Claim) -> list[str]:
    review, pins = notebook.dossier.last_review(claim.id), notebook.dossier.pins(claim.id)
    if pins:
        return list(changes(pins.basis, notebook.dossier.basis(claim)))
    if review and review.text:
        then, now = (
            Basis({"text": wording(text)}, {}, str) for text in (review.text, claim.text or "")
        )
        return list(changes(then, now))
    return []


def newly_stale(notebook: Notebook, earlier: Notebook, _adjacent: bool) -> Iterator[Finding]:
    """For what has no pins: claims from before them, and what was added after the review."""
    for claim in _bound(notebook):
        before = earlier.ledger.by_id.get(claim.id)
        if not before or _review_name(notebook, claim) != _review_name(earlier, before):
            continue
        reviewed = earlier if before.is_promoted else _when_reviewed(earlier, before)
        before = reviewed.ledger.by_id.get(claim.id) if reviewed else None
        if reviewed and before and not _since_review(notebook, claim):
            then = reviewed.dossier.basis(before)
            if changed := list(changes(then, notebook.dossier.basis(claim))):
                yield _stale(claim, _review_name(notebook, claim) or "its promotion", changed)


def _review_name(notebook: Notebook, claim: Claim) -> str | None:
    if review := notebook.dossier.last_review(claim.id):
        return f"review {review.review}"
    events = sum(entry.is_event and bool(support.review_in(entry)) for entry in claim.entries)
    return f"review {events} in the ledger" if events else None


def _when_reviewed(notebook: Notebook, claim: Claim) -> Notebook | None:
    """The version in which an accepting report without pins arrived."""
    review, snapshot = notebook.dossier.last_review(claim.id), notebook.project.snapshot
    if not review or review.outcome != "accepted" or notebook.dossier.pins(claim.id):
        return None
    if not isinstance(snapshot, CommitTree):
        return notebook
    added = commit_that_added(snapshot.repo, snapshot.commit, notebook.project.path(review.file))
    return (
        Notebook(notebook.project.version_in(CommitTree(snapshot.repo, added)))
        if added
        else notebook
    )
