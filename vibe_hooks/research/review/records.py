"""What a review leaves in the project: its report, and the artefacts of V0 and J0.

None of them holds a word of a seeded item.
"""

import io
import re
from collections.abc import Mapping
from typing import Any

from vibe_hooks import clock
from vibe_hooks.inputs.secrets import redact
from vibe_hooks.research.gates.reviewing import (
    MAX_FALSE_ALARMS,
    MIN_CAUGHT,
    flattened,
    rubric_shortfall,
)
from vibe_hooks.research.review import scoring
from vibe_hooks.research.review.answers import label_of
from vibe_hooks.research.review.items import PacketItem
from vibe_hooks.research.review.store import Review

_MENTION = re.compile(r"\bitem[-_ ]?\d{1,6}\b", re.I)


def report_name(home: str, review: str, kind: str = "forced") -> str:
    _, day, number = review.split("-", 2)
    return f"{home}05-reviewer2/{day[:4]}-{day[4:6]}-{day[6:]}-ensemble-{kind}-{number}.md"


def vigilance_name(review: Review) -> str:
    return f"{review.home}gates/V0-{review.id}.json"


def judgement_name(review: Review) -> str:
    return f"{review.home}05-reviewer2/judge-reports/{_judge_id(review)}.json"


def _judge_id(review: Review) -> str:
    return review.id.replace("ENS", "J")


def cleaned(review: Review, text: str) -> str:
    """With ids for the labels of real claims, and without each sentence on a seeded item."""
    ids = {item.label: str(item.claim) for item in review.real}
    planted = [flattened(t) for item in review.seeded for t in item.invented]
    sentences = re.split(r"(?<=[.!?])\s+", text)
    if any(sentence in flattened(text) for sentence in planted):
        sentences = [s for s in sentences if not any(p in flattened(s) for p in planted)]
    kept = " ".join(s for s in sentences if all(label_of(m) in ids for m in _MENTION.findall(s)))
    if any(sentence in flattened(kept) for sentence in planted):
        kept = ""
    return redact(_MENTION.sub(lambda found: ids.get(label_of(found[0]), ""), kept))


def _entry(review: Review, item: PacketItem, rounds: int) -> dict[str, Any]:
    said, blind = review.answer[item.label], review.blind[item.label]
    entry = {
        "claim_id": item.claim,
        "text": item.text,
        "status": said["status"],
        "flaws": said["flaws"],
        **{key: cleaned(review, said[key]) for key in ("objection", "test", "resolved")},
        "round": rounds,
        "blind_assessment": blind["assessment"],
        "blind_alternatives": [*filter(None, (cleaned(review, t) for t in blind["alternatives"]))],
        "blind_test": cleaned(review, blind["test"]),
    }
    return {key: value for key, value in entry.items() if value}


def decision_of(review: Review) -> str:
    """From the real claims alone: the reviewer's own would reflect the seeded ones."""
    statuses = {review.answer[item.label]["status"] for item in review.real}
    if "FAIL" in statuses:
        return "REJECT"
    if "WEAK" in statuses:
        return "WEAK_ACCEPT"
    return "ACCEPT"


def report_block(review: Review, rounds: Mapping[str, int], now: float) -> str:
    real = sorted(review.real, key=lambda item: str(item.claim))
    fields = {
        "ensemble_id": review.id,
        "date": clock.iso(now),
        "review_type": "forced",
        "claim_ledger": [_entry(review, item, rounds.get(str(item.claim), 0)) for item in real],
        "searched": [*filter(None, (cleaned(review, text) for text in review.searched))],
        "decision": decision_of(review),
    }
    return fenced(fields)


def fenced(fields: Mapping[str, Any]) -> str:
    from ruamel.yaml import YAML

    writer, text = YAML(), io.StringIO()
    writer.width = 1 << 20  # a folded line might open with a fence
    writer.dump(fields, text)
    return f"```yaml\n{text.getvalue()}```"


def vigilance_fields(review: Review, now: float) -> dict[str, Any]:
    result = scoring.vigilance_of(review)
    faults = [
        {
            "fault_id": item.fault["id"],
            "category": item.fault["category"],
            "difficulty": item.fault["difficulty"],
            "caught": (caught := scoring.is_caught(review, item)),
            "equivalence_status": "EQUIV" if item.label in review.equivalent else "DISCRIMINABLE",
            "r2_flag_text": ", ".join(review.answer[item.label]["flaws"]) if caught else None,
        }
        for item in review.seeded
    ]
    return {
        "review_id": review.id,
        "seeded_faults": faults,
        "real_claims_count": result.real_claims,
        "false_accusations": result.false_accusations,
        "metrics": {
            "rms": round(result.rms, 4),
            "far": round(result.far, 4),
            "rms_pass": result.rms >= MIN_CAUGHT,
            "far_pass": result.far <= MAX_FALSE_ALARMS,
        },
        "gate_result": "FAIL" if result.shortfall else "PASS",
        "v0_attempt_number": min(review.attempt, scoring.MAX_V0_FAILURES),
        "checked_at": clock.iso(now),
    }


def judgement_fields(
    review: Review, scores: Mapping[str, int], reasons: Mapping[str, str], feedback: str, now: float
) -> dict[str, Any]:
    return {
        "judge_report_id": _judge_id(review),
        "ensemble_reviewed": review.id,
        "dimensions": {
            name: {"score": score, "evidence": cleaned(review, reasons.get(name, ""))}
            for name, score in scores.items()
        },
        "total": sum(scores.values()),
        "verdict": "FAIL" if rubric_shortfall(scores) else "PASS",
        "feedback_to_r2": cleaned(review, feedback),
        "checked_at": clock.iso(now),
    }
