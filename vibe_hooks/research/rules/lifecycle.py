"""Rules on a claim's course as the ledger tells it: changes of status, kills and disputes."""

from collections.abc import Iterator
from itertools import pairwise

from vibe_hooks.research.findings import Finding, Severity
from vibe_hooks.research.ledger import statuses, values
from vibe_hooks.research.ledger.entry import Entry
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.ledger.statuses import DISPUTED, KILLED, PROMOTED, REVIEWED, known_status
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.rules.finding import finding
from vibe_hooks.text import listed

BACKLOG = 5
MAX_RISE = 0.30
RISE_CYCLES = 2
_NEED_A_SEED = ("INSUFFICIENT", "CONFOUNDED", "PREMATURE")


def steps_of(claim: Claim) -> list[tuple[str, Entry]]:
    """Each known status that the claim has had, with the entry that gave it."""
    steps: list[tuple[str, Entry]] = []
    for entry in claim.history:
        status = known_status(entry.status)
        before = None
        if not steps:
            before = values.known_status_in(entry.get("old_status") or "")
        # An event may be a review and, by its new_status, its outcome as well.
        event = values.known_status_in(entry.get("event_type") or "")
        passed = [before, status]
        if event == REVIEWED and status != REVIEWED:
            passed.insert(1, REVIEWED)
        steps += [(word, entry) for word in passed if word]
    return steps


def illegal_change(claim: Claim, before: str, after: str, entry: Entry) -> Finding | None:
    if statuses.may_follow(before, after):
        return None
    if before in KILLED:
        fix = "A kill is final: restore it, and state what is left as a new claim."
    elif before == DISPUTED:
        if claim.get("human_override_rationale"):
            return None
        fix = "Review it with new data (R2_REVIEWED), kill it, or add human_override_rationale."
    elif after == "PROMOTED" and not entry.is_event and claim.review == "accepted":
        return None  # a heading has no events: its Reviewer2 field is the step between
    elif entry.is_event:
        fix = f"It must be {REVIEWED} first."
    else:
        fix = "It must be VERIFIED first."
    found = finding(claim, None, f"went from {before} to {after}", fix)
    return found._replace(path=entry.path, line=entry.fields[entry.status_key or "status"].line)


def status_change(notebook: Notebook) -> Iterator[Finding]:
    """An event cannot be taken back, so a wrong step counts until a later event mends it."""
    for claim in notebook.ledger.claims:
        standing: list[tuple[str, Finding]] = []
        for (before, _), (after, entry) in pairwise(steps_of(claim)):
            standing = [(start, found) for start, found in standing if not _mends(start, after)]
            found = illegal_change(claim, before, after, entry)
            if found and len(standing) < 3:
                standing.append((before, found))
        yield from (found for _, found in standing)


def _mends(start: str, status: str) -> bool:
    return status not in PROMOTED and statuses.may_follow(start, status)


def explosion(claim: Claim, low: float, high: float) -> Finding:
    problem = f"rose in confidence from {low:.2f} to {high:.2f} without a review"
    fix = "Have it reviewed: a leap like this is often confirmation bias."
    return finding(claim, "confidence", problem, fix, "warning")


def is_leap(low: float, high: float) -> bool:
    return round(high - low, 6) > MAX_RISE


def confidence_explosion(notebook: Notebook) -> Iterator[Finding]:
    for claim in notebook.ledger.claims:
        if len(claim.entries) > 1 and not claim.is_killed:
            leap = _unreviewed_leap(claim)
            if leap and is_leap(leap[0], claim.confidence or 0):
                yield explosion(claim, *leap)


def _unreviewed_leap(claim: Claim) -> tuple[float, float] | None:
    """Between events. One that names no cycle counts as a cycle of its own."""
    scores: list[tuple[float | None, float]] = []
    leap = None
    for entry in claim.ranked:
        if entry.confidence is not None and entry.form != "table":
            cycle = values.score_of(entry.get("cycle") or "")
            near = _recent_scores(scores, cycle)
            if near and is_leap(min(near), entry.confidence):
                leap = min(near), entry.confidence
            scores.append((cycle, entry.confidence))
        if entry.review:
            leap, scores = None, scores[-1:]
    return leap


def _recent_scores(scores: list[tuple[float | None, float]], cycle: float | None) -> list[float]:
    if cycle is None:
        return [score for _, score in scores[-RISE_CYCLES:]]
    return [score for then, score in scores[-20:] if then is None or cycle - then <= RISE_CYCLES]


def kill_needs_seed(notebook: Notebook) -> Iterator[Finding]:
    salvaged = None
    for claim in notebook.ledger.killed:
        reason = claim.kill_reason
        if reason is None and claim.standing == "KILLED":
            fix = "Add kill_reason: INSUFFICIENT_EVIDENCE, CONFOUNDED, PREMATURE, "
            fix += "LOGICALLY_FALSE or KNOWN_ARTIFACT."
            yield finding(claim, "status", "was killed for no reason", fix, "warning")
        if notebook.alone or not (reason or "").startswith(_NEED_A_SEED):
            continue
        if salvaged is None:
            salvaged = _claims_with_seeds(notebook)
        if claim.id not in salvaged:
            problem = f"was killed as {reason}, and left no seed"
            fix = f"Add a seed with source_claim_id: {claim.id} to SERENDIPITY.md."
            yield finding(claim, "kill_reason", problem, fix)


def _claims_with_seeds(notebook: Notebook) -> set[str | None]:
    log = notebook.if_readable(lambda: notebook.seeds)
    if log is None:
        return set()
    names = []
    for seed in log.seeds:
        if seed.source_claim:
            names.append(seed.source_claim)
        else:
            names += seed.claims
    return set(map(values.claim_id, names))


def circuit_breaker(notebook: Notebook) -> Iterator[Finding]:
    for claim in notebook.ledger.claims:
        if claim.is_killed or claim.is_disputed:
            continue
        told = 0
        if len(claim.entries) > 1:
            told = _deadlocked_rounds(claim)
        rounds = max(told, _rounds_on_file(notebook, claim))
        if rounds > 1 and rounds >= _most_rounds(notebook):
            problem = f"has met the same objection {rounds} times, with nothing changed"
            fix = "Set it to DISPUTED, with the objection as dispute_reason, and move on."
            # Reports do not show whether the claim has changed since the last of them.
            severity: Severity = "warning"
            if rounds == told:
                severity = "error"
            yield finding(claim, "status", problem, fix, severity)


def _most_rounds(notebook: Notebook) -> float:
    from vibe_hooks.research.schemas.domain import THRESHOLDS

    config = notebook.if_readable(lambda: notebook.config)
    if config is None:
        return THRESHOLDS["circuit_breaker_rounds"]
    return config.thresholds["circuit_breaker_rounds"]


def _rounds_on_file(notebook: Notebook, claim: Claim) -> int:
    reviews = notebook.reviews.of(claim.id)
    if not reviews or reviews[-1].outcome == "accepted":
        return 0
    last = reviews[-1]
    if last.rounds or not last.objection:
        return last.rounds or 1
    rounds = 0
    for review in reversed(reviews):
        if review.outcome != "refused" or review.objection != last.objection:
            break
        rounds += 1
    return rounds


def _deadlocked_rounds(claim: Claim) -> int:
    """How many of the last reviews refused the claim in the same words, and in the same state."""
    state: dict[str, object] = {}
    rounds, objection = 0, None
    for entry in claim.ranked:
        keys = ("text", "evidence", "confounder_status")
        now = state | {key: entry.get(key) for key in keys if entry.get(key)}
        if entry.confidence is not None:
            now |= {"confidence": entry.confidence}
        review = entry.review
        if now != state or review == "accepted" or known_status(entry.status) == DISPUTED:
            rounds = 0
        if review == "refused":
            words = (entry.get("objection") or entry.get("narrative") or "").lower().split()
            if words != objection:
                rounds = 0
            rounds, objection = rounds + 1, words
        state = now
    return rounds


def disputed(notebook: Notebook) -> Iterator[Finding]:
    for claim in notebook.ledger.claims:
        tags = (values.known_status_in(tag) for tag in claim.every("tag"))
        if claim.is_promoted and DISPUTED in tags and not claim.history[-1].is_event:
            problem = f"is {claim.standing}, but still tagged DISPUTED"
            yield finding(claim, None, problem, "Resolve the dispute, then drop the tag.")
        elif claim.is_disputed and not claim.every("dispute_reason", "objection", "narrative"):
            fix = "Add the reviewer's objection, word for word, as dispute_reason."
            yield finding(claim, "status", "is DISPUTED for no reason", fix, "warning")


def review_backlog(notebook: Notebook) -> Iterator[Finding]:
    waiting = [
        claim
        for claim in notebook.ledger.claims
        if (claim.standing in statuses.OPEN or not claim.history) and not claim.review
    ]
    if len(waiting) >= BACKLOG:
        waiting = [claim for claim in waiting if not notebook.reviews.outcome(claim)]
    if len(waiting) >= BACKLOG:
        last = waiting[-1]
        names = listed([claim.id for claim in waiting], BACKLOG)
        message = f"{len(waiting):,} claims wait for a review: {names}."
        fix = "Have them reviewed as a batch before you add more."
        # It is news again at every fifth claim, not at each one.
        about = str(len(waiting) // BACKLOG)
        yield Finding("", "warning", last.path, last.line, last.id, message, fix, about)
