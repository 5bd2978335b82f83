"""Gate results as text and as JSON, and what the pre-push hook says of them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from vibe_hooks.render.findings import brief_text, finding_fields, finding_text, wrapped_lines
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.gates.push_log import Outcome
from vibe_hooks.research.gates.pushed import CLAIMS, Judgement
from vibe_hooks.research.gates.results import GateResult

_REASON_COLUMN = 19
_BLIND = (
    "All of it counts as new, as git does not know what this URL has. If these faults are there "
    "already, add it as a remote, fetch, and push to that."
)


def _wrapped(text: str, first: str = "", indent: int = 0) -> str:
    return "\n".join(wrapped_lines(text, first, indent))


def distinct(findings: Sequence[Finding]) -> list[Finding]:
    """One file that cannot be read fails many gates, and is worth saying once."""
    first = {(f.path, f.line, f.message): f for f in reversed(findings)}
    return [f for f in findings if first[f.path, f.line, f.message] is f]


def gates_text(results: Sequence[GateResult], *, in_full: bool) -> str:
    """Unless `in_full`, the gates that are not due share one line."""
    rows = [
        _wrapped(
            f"{result.name}: {result.reason}", f"{result.id:<5}{result.status:<14}", _REASON_COLUMN
        )
        for result in results
        if in_full or result.status != "not-due"
    ]
    later = [result.id for result in results if result.status == "not-due"]
    if later and not in_full:
        rows.append(_wrapped(" ".join(later), f"{'':<5}{'not-due':<14}", _REASON_COLUMN))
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


def push_outcome(judgement: Judgement, command: str) -> Outcome:
    outcome = Outcome(judgement.update)
    outcome.stops = {gate: found[0].message for gate, found in judgement.stops.items()}
    outcome.details = _push_stops(judgement, judgement.update.new, command)
    outcome.notes = _push_notes(judgement, judgement.update.new, command)
    for kind, reason, fix in judgement.breaches:
        outcome.stops.setdefault(kind, reason)
        outcome.details.append(
            f"{reason}\n  {'To go on' if kind == 'spiral' else 'See why'}: {fix}"
        )
    return outcome


def _push_stops(judgement: Judgement, commit: str, command: str) -> list[str]:
    """A paragraph for each gate that stops the push, and one on where to see more."""
    shown = distinct([finding for found in judgement.stops.values() for finding in found])
    paragraphs = []
    for gate, found in judgement.stops.items():
        title = "New errors in the claim ledger:" if gate == CLAIMS else f"Gate {gate} fails:"
        if own := [finding for finding in found if finding in shown]:
            paragraphs.append(f"{title}\n{brief_text(own)}")
    more = [f"  {command} gates --rev {commit[:12]}"] if set(judgement.stops) - {CLAIMS} else []
    since = f" --base {judgement.base[:12]}" if judgement.base else ""
    more += [f"  {command} claims check{since}"] if CLAIMS in judgement.stops else []
    advice = "\n".join(["Commit the fix and push again. To see all findings:", *more])
    return (
        [*paragraphs, advice, *([_wrapped(_BLIND)] if judgement.is_blind else [])]
        if paragraphs
        else []
    )


def _push_notes(judgement: Judgement, commit: str, command: str) -> list[str]:
    """What does not stop the push, but is not settled either."""
    groups = {"needs-review": judgement.waiting, "failing as on the remote": judgement.inherited}
    said = [
        f"{label}: {' '.join(dict.fromkeys(result.id for result in results))}"
        for label, results in groups.items()
        if results
    ]
    details = f"  To see why: {command} gates --rev {commit[:12]}"
    return [f"{_wrapped('; '.join(said), 'vibe-hooks: ', 2)}\n{details}"] if said else []
