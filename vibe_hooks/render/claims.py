"""Claims as text and as JSON."""

import textwrap
from collections.abc import Sequence
from typing import Any

from vibe_hooks.render.findings import WIDTH
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.ledger.record import record_of
from vibe_hooks.text import printable, shortened


def claim_fields(claim: Claim) -> dict[str, Any]:
    keys = ("id", "status", "confidence", "line", "path", "type", "text")
    return {key: getattr(claim, key) for key in keys}


def claim_details(claim: Claim) -> dict[str, Any]:
    entries = [
        {
            "line": entry.line,
            "form": entry.form,
            "status": entry.status,
            "confidence": entry.confidence,
        }
        for entry in claim.entries
    ]
    return claim_fields(claim) | {"fields": record_of(claim), "entries": entries}


def _score(confidence: float | None) -> str:
    return "-" if confidence is None else f"{confidence:.2f}"


def claim_table(claims: Sequence[Claim]) -> str:
    rows = [("Claim", "Status", "Conf.", "Text")]
    rows += [
        (c.id, shortened(c.status or "-", 16), _score(c.confidence), c.text or "") for c in claims
    ]
    first, second = (max(len(row[at]) for row in rows) for at in (0, 1))
    lines = (f"{a:<{first}}  {b:<{second}}  {c:>5}  {printable(d)}".rstrip() for a, b, c, d in rows)
    return "\n".join(shortened(line, WIDTH) for line in lines)


def claim_text(claim: Claim) -> str:
    lines = [f"{claim.id}  {printable(claim.path)}:{claim.line}"]
    for key, value in record_of(claim).items():
        if isinstance(value, dict):
            value = [f"{letter}={number}" for letter, number in value.items()]
        text = ", ".join(value) if isinstance(value, list) else " ".join(str(value).split())
        if key != "id":
            line = printable(f"{key}: {text}")
            lines += textwrap.wrap(line, WIDTH, initial_indent="  ", subsequent_indent="    ")
    if len(claim.history) > 1:
        lines.append("History:")
        lines += [
            f"  line {e.line}: {e.status or '-'} {_score(e.confidence)}" for e in claim.history
        ]
    return "\n".join(lines)
