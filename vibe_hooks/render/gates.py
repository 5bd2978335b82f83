"""Gate results as text and as JSON, and what the pre-push hook says of them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from vibe_hooks.render.findings import filled, finding_fields, finding_text
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.gates.results import GateResult

_REASON_COLUMN = 19


def distinct(findings: Sequence[Finding]) -> list[Finding]:
    """One file that cannot be read fails many gates, and is worth saying once."""
    first = {(f.path, f.line, f.message): f for f in reversed(findings)}
    return [f for f in findings if first[f.path, f.line, f.message] is f]


def gates_text(results: Sequence[GateResult], *, in_full: bool) -> str:
    """Unless `in_full`, the gates that are not due share one line."""
    rows = [
        filled(
            f"{result.name}: {result.reason}", f"{result.id:<5}{result.status:<14}", _REASON_COLUMN
        )
        for result in results
        if in_full or result.status != "not-due"
    ]
    later = [result.id for result in results if result.status == "not-due"]
    if later and not in_full:
        rows.append(filled(" ".join(later), f"{'':<5}{'not-due':<14}", _REASON_COLUMN))
    faults = distinct([finding for result in results for finding in result.faults])
    counts: Counter[str] = Counter(result.status for result in results)
    order = ("fail", "needs-review", "pass", "not-due")
    tally = ", ".join(f"{counts[status]} {status}" for status in order if status in counts)
    return "\n\n".join(["\n".join(rows), *map(finding_text, faults), f"Gates: {tally}."])


def gate_fields(result: GateResult) -> dict[str, Any]:
    return {
        "id": result.id,
        "name": result.name,
        "status": result.status,
        "reason": result.reason,
        "project": result.project,
        "findings": [finding_fields(finding) for finding in result.faults],
    }
