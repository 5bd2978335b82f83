"""Scores an answer against the key, and counts the rounds of an objection."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from vibe_hooks.research.gates.reviewing import Vigilance, flattened
from vibe_hooks.research.review.faults import names_fault
from vibe_hooks.research.review.items import PacketItem
from vibe_hooks.research.review.store import Review

MAX_V0_FAILURES, MAX_J0_FAILURES = 3, 2


def _is_argued(said: dict[str, Any]) -> bool:
    return bool(said["status"] != "PASS" and said["flaws"] and said["objection"] and said["test"])


def is_caught(review: Review, item: PacketItem) -> bool:
    """Suspicion is not enough: the reviewer must name the flaw, and a test for it."""
    said = review.answer[item.label]
    return _is_argued(said) and names_fault(said["flaws"], item.fault["category"])


def findable(review: Review) -> list[PacketItem]:
    return [item for item in review.seeded if item.label not in review.equivalent]


def accused(review: Review) -> list[PacketItem]:
    """The real claims that were failed without grounds.

    A real claim may truly be wrong, so only these count: no flaw, objection or test is given,
    the same words are used against a seeded item, or a person has ruled it unfounded.
    """
    stock = {flattened(review.answer[item.label]["objection"]) for item in review.seeded}
    failed = [item for item in review.real if review.answer[item.label]["status"] == "FAIL"]
    return [
        item
        for item in failed
        if not _is_argued(review.answer[item.label])
        or flattened(review.answer[item.label]["objection"]) in stock
        or item.label in review.unfounded
    ]


def vigilance_of(review: Review) -> Vigilance:
    caught = [is_caught(review, item) for item in findable(review)]
    return Vigilance(caught, len(accused(review)), len(review.real))


def failures_in_a_row(outcomes: Sequence[bool | None]) -> int:
    """Of the last outcomes. A review that was never scored is passed over."""
    return list(takewhile(lambda passed: not passed, reversed(outcomes))).count(False)


def rounds(reviews: Sequence[Review]) -> dict[str, int]:
    """By claim: how many valid reviews in a row made the same objection, with nothing changed."""
    counts: dict[str, int] = {}
    last: dict[str, tuple[str, set[str]]] = {}
    for review in (each for each in reviews if each.v0_passed and each.j0_passed is not False):
        for item in review.real:
            claim, said = str(item.claim), review.answer[item.label]
            if said["status"] != "PASS":
                flaws = set(said["flaws"] or ["other"])
            else:
                flaws = set()
            state, standing = last.get(claim, ("", set()))
            repeated = set()
            if state == item.state:
                repeated = flaws & standing
            if repeated:
                counts[claim] = counts[claim] + 1
            else:
                counts[claim] = int(bool(flaws))
            last[claim] = item.state, repeated or flaws
    return counts
