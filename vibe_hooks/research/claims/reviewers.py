"""Whose refusal of a claim still stands, although a later review passed it."""

import re
from typing import NamedTuple

from vibe_hooks.git.merging import first_addition, next_author
from vibe_hooks.research.claims.reports import ClaimReview
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.notebook import Notebook

_ONESELF = ("me", "myself", "self", "i", "author", "the author")


class StandingRefusal(NamedTuple):
    """A refusal, the last pass that came after it, and why that does not answer it."""

    refusal: ClaimReview
    passed: ClaimReview
    is_by_author: bool


def standing_refusals(notebook: Notebook, claim: Claim) -> list[StandingRefusal]:
    """A refusal is lifted by its own reviewer, or by another who saw it and is not the author."""
    reviews = notebook.reviews.of(claim.id)
    standing = []
    for at, refusal in enumerate(reviews):
        passes = [review for review in reviews[at + 1 :] if review.outcome == "accepted"]
        if refusal.outcome != "refused" or not passes:
            continue
        if any(is_same_person(review.reviewer, refusal.reviewer) for review in passes):
            continue
        informed = [review for review in passes if _has_seen(notebook, review, refusal)]
        if not informed:
            standing.append(StandingRefusal(refusal, passes[-1], False))
        elif all(is_author(notebook, claim, review.reviewer) for review in informed):
            standing.append(StandingRefusal(refusal, informed[-1], True))
    return standing


def _has_seen(notebook: Notebook, review: ClaimReview, earlier: ClaimReview) -> bool:
    """It has not if the two were made on different branches."""
    pins = notebook.dossier.pins_of(review)
    return pins is None or pins.reviews is None or earlier.review in pins.reviews


def is_same_person(one: str, other: str) -> bool:
    """`Ann`, `ann lee` and `Dr Ann Lee` are one person; `Ann Lee` and `Ann Roy` are two."""
    words, others = (set(re.findall(r"\w+", name.casefold())) for name in (one, other))
    return bool(words and others) and (words <= others or others <= words)


def is_author(notebook: Notebook, claim: Claim, reviewer: str) -> bool:
    if not reviewer:
        return False
    if reviewer.casefold() in _ONESELF:
        return True
    name, _, email = _author_of(notebook, claim).partition(" <")
    email = email.partition(">")[0].casefold()
    return is_same_person(reviewer, name) or reviewer.casefold() in (email, email.partition("@")[0])


def _author_of(notebook: Notebook, claim: Claim) -> str:
    """`Name <email>` of whoever first committed it, else of the user; empty outside git."""
    repo = notebook.project.repo
    if repo is None:
        return ""
    # Its text is tried first, as an id may have been another claim's before a merge.
    for needle in filter(None, [claim.text, claim.id]):
        if added := first_addition(repo, notebook.project.revision, claim.path, needle):
            return added.author
    return next_author(repo)
