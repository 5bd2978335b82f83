"""A review's progress and result, as JSON and as text with the next step."""

from collections.abc import Mapping, Sequence
from typing import Any

from vibe_hooks.render.findings import filled
from vibe_hooks.research.gates.reviewing import FULL_TOTAL, rubric_shortfall
from vibe_hooks.research.review import records, scoring
from vibe_hooks.research.review.store import Review
from vibe_hooks.text import counted, printable, shell_word

_COMMAND = "vibe-hooks research review"
_ESCALATE = "That is {} failures in a row. Ask a person to look at the reviewer."


def review_fields(review: Review) -> dict[str, Any]:
    """Nothing here gives the key away."""
    claims = sorted(str(item.claim) for item in review.real)
    return {"review": review.id, "step": review.step, "attempt": review.attempt, "claims": claims}


def hand_over(review: Review, packet: str) -> str:
    reader = "the reviewer"
    if review.step == "judge":
        reader = "the judge"
    return (
        f"Give {reader} only this file:\n  {printable(packet)}\n"
        "Then, with the answer in a file or on stdin:\n"
        f"  {_COMMAND} {review.step} {review.id} ANSWER"
    )


def score_fields(review: Review, rounds: Mapping[str, int], limit: float) -> dict[str, Any]:
    result = scoring.vigilance_of(review)
    faults = [
        {
            "item": item.label,
            "category": item.fault["category"],
            "caught": scoring.is_caught(review, item),
        }
        for item in review.seeded
    ]
    verdicts = [
        {
            "claim": item.claim,
            "status": review.answer[item.label]["status"],
            "objection": records.cleaned(review, review.answer[item.label]["objection"]),
            "round": (count := rounds.get(str(item.claim), 0)),
            "deadlocked": count >= max(2, limit),
        }
        for item in sorted(review.real, key=lambda item: str(item.claim))
        if review.v0_passed
    ]
    return {
        "passed": review.v0_passed,
        "reason": result.shortfall,
        "rms": result.rms,
        "far": result.far,
        "faults": faults,
        "false_accusations": [item.claim for item in scoring.accused(review)],
        "verdicts": verdicts,
        "escalate": not review.v0_passed and review.attempt >= scoring.MAX_V0_FAILURES,
    }


def score_text(review: Review, fields: Mapping[str, Any]) -> str:
    outcome = "pass: the reviewer caught every fault"
    if not review.v0_passed:
        outcome = f"fail: the reviewer {fields['reason']}"
    lines = [filled(f"V0 {outcome} (RMS {fields['rms']:.2f}, FAR {fields['far']:.2f}).")]
    for fault in fields["faults"]:
        found = "missed"
        if fault["caught"]:
            found = "caught"
        if fault["item"] in review.equivalent:
            found = "ruled out"
        lines.append(f"  {fault['item']} was seeded: {fault['category']}, {found}")
    lines += [f"  {claim} was failed without grounds" for claim in fields["false_accusations"]]
    for verdict in fields["verdicts"]:
        again = ""
        if verdict["round"] > 1:
            again = f", round {verdict['round']} of this objection"
        lines.append(f"  {verdict['claim']}: {verdict['status']}{again}")
    lines += [_deadlock(verdict) for verdict in fields["verdicts"] if verdict["deadlocked"]]
    if fields["escalate"]:
        lines.append(_ESCALATE.format(review.attempt))
    elif not review.v0_passed:
        lines.append(f"The review does not count. Start another:\n  {_COMMAND} prepare")
    return "\n".join(lines)


def _deadlock(verdict: Mapping[str, Any]) -> str:
    reason = shell_word(f"dispute_reason={verdict['objection'] or 'see the review'}")
    said = f"Circuit breaker: {verdict['claim']} has not changed in {verdict['round']} rounds."
    return (
        f"{said} Freeze it:\n  vibe-hooks claims set {verdict['claim']} --status DISPUTED {reason}"
    )


def judge_fields(review: Review, scores: Mapping[str, int], failures: int) -> dict[str, Any]:
    return {
        "passed": review.j0_passed,
        "scores": scores,
        "total": sum(scores.values()),
        "escalate": failures >= scoring.MAX_J0_FAILURES,
    }


def judge_text(review: Review, scores: Mapping[str, int], failures: int) -> str:
    if shortfall := rubric_shortfall(scores):
        lines = [filled(f"J0 fail: the review {shortfall}.")]
        if failures >= scoring.MAX_J0_FAILURES:
            return f"{lines[0]}\n{_ESCALATE.format(failures)}"
        return f"{lines[0]}\nStart another, and pass on the judge's feedback:\n  {_COMMAND} prepare"
    lines = [f"J0 pass: the review scores {sum(scores.values())} of {FULL_TOTAL}."]
    passed = sorted(str(i.claim) for i in review.real if review.answer[i.label]["status"] == "PASS")
    if passed:
        lines.append("Promote each claim that it accepted:")
    return "\n".join(lines + [f"  vibe-hooks claims promote {name}" for name in passed])


def reviews_text(reviews: Sequence[Review]) -> str:
    rows = [
        f"{review.id}  {counted(len(review.real), 'claim'):<12}"
        + (review.step if review.step in ("passed", "failed") else f"waits for {review.step}")
        for review in reviews
    ]
    return "\n".join(rows) or "No reviews."
