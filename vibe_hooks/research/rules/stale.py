"""A promoted claim is as it was when it was reviewed.

A review's pins say how that was. Where it has none, git's history stands in for them.
"""

from collections.abc import Iterator
from functools import cache, partial

from vibe_hooks.git.lineage import commit_that_added
from vibe_hooks.git.snapshot import CommitTree
from vibe_hooks.research.claims.pins import Basis, changes, has_changed_on_disk
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.ledger.values import wording
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.rules.finding import finding
from vibe_hooks.research.rules.proof import bound_claims
from vibe_hooks.text import listed


def since_its_pins(notebook: Notebook) -> Iterator[Finding]:
    for claim in bound_claims(notebook):
        review, pins = notebook.reviews.last(claim.id), notebook.dossier.pins(claim.id)
        if review and pins and pins.outcome != review.outcome:
            yield _overturned(claim, review.review, pins.outcome)
        elif changed := _changed_pins(notebook, claim):
            yield _stale(notebook, claim, changed)


def _overturned(claim: Claim, review: str, outcome: str) -> Finding:
    problem = f"was {outcome} by {review}, whose report now says otherwise"
    return finding(claim, "reviewer2", problem, "Restore it, and ask for a new review.")


def _changed_pins(notebook: Notebook, claim: Claim) -> list[str]:
    """A report that quotes the claim word for word pins at least its text."""
    review, pins = notebook.reviews.last(claim.id), notebook.dossier.pins(claim.id)
    if not review or review.outcome != "accepted":
        return []
    if pins:
        return list(changes(pins.basis, notebook.dossier.basis(claim)))
    if review.text:
        return list(changes(_only(review.text), _only(claim.text or "")))
    return []


def _only(text: str) -> Basis:
    return Basis({"text": wording(text)}, {}, lambda _path: None)


def since_earlier(notebook: Notebook, earlier: Notebook, _adjacent: bool) -> Iterator[Finding]:
    """A promotion that stood is held to the earlier version; a new one to that of its review."""
    version_with = cache(partial(_version_that_added, notebook))
    selves = notebook.ledger.earlier_selves(earlier.ledger)
    for claim in bound_claims(notebook):
        if _changed_pins(notebook, claim):
            continue  # `since_its_pins` says so
        review, before = notebook.reviews.last(claim.id), selves.get(claim.id)
        changed = list(_changed_on_disk(notebook, claim))
        if before and before.is_promoted and _last(earlier, before) == _last(notebook, claim):
            changed += changes(earlier.dossier.basis(before), notebook.dossier.basis(claim))
        elif review and review.outcome == "accepted" and not notebook.dossier.pins(claim.id):
            reviewed = version_with(review.file)
            then = reviewed and reviewed.ledger.by_id.get(review.claim)
            as_filed = reviewed and reviewed.reviews.last(review.claim)
            if as_filed and (as_filed.review, as_filed.outcome) == (review.review, "refused"):
                yield _overturned(claim, review.review, "refused")
            if reviewed and then:
                changed += changes(reviewed.dossier.basis(then), notebook.dossier.basis(claim))
        if changed:
            yield _stale(notebook, claim, changed)


def _changed_on_disk(notebook: Notebook, claim: Claim) -> Iterator[str]:
    """A commit lacks the ignored files that a claim cites, so they are looked at on disk.

    The inputs of its results are left to the rule `evidence-stale`.
    """
    pins, repo = notebook.dossier.pins(claim.id), notebook.project.repo
    if not (pins and repo and isinstance(notebook.project.snapshot, CommitTree)):
        return
    ledger, missing = claim.place("evidence")[0], notebook.dossier.sources(claim).missing
    cited = [name for name, named_in in missing.items() if named_in == ledger]
    for path in sorted({path for name in cited for path in pins.basis.ignored_at(name)}):
        if has_changed_on_disk(repo, path, pins.basis):
            yield f"{path}, which git ignores, has changed"


def _version_that_added(notebook: Notebook, name: str) -> Notebook | None:
    project = notebook.project
    repo = project.repo
    if repo and (added := commit_that_added(repo, project.revision, project.path(name))):
        return Notebook(project.version_in(CommitTree(repo, added)))
    return None


def _last(notebook: Notebook, claim: Claim) -> str:
    """What the claim was last vouched for by. Only a new one of these ends its staleness."""
    if review := notebook.reviews.last(claim.id):
        return f"review {review.review}"
    events = sum(entry.is_event and bool(entry.review) for entry in claim.entries)
    if events:
        return f"review {events} in the ledger"
    return "its promotion"


def _stale(notebook: Notebook, claim: Claim, changed: list[str]) -> Finding:
    problem = f"is stale. Since {_last(notebook, claim)}, {listed(changed)}"
    fix = "Undo that, set the claim to UNVERIFIED, or have it reviewed again"
    return finding(claim, None, problem, f"{fix}: vibe-hooks research review {claim.id}")
