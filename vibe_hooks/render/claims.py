"""Claims as text and as JSON."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import Any

from vibe_hooks.render.findings import WIDTH, finding_fields, finding_text
from vibe_hooks.research.claims.promote import Promotion
from vibe_hooks.research.claims.tried import Tried
from vibe_hooks.research.findings import errors
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.ledger.record import record_of
from vibe_hooks.text import and_more, printable, shortened

#: By option: what `claims promote` asks for, and in which form.
JUDGMENTS = {
    "type": ("its type", "descriptive|correlative|causal|predictive"),
    "components": ("its confidence", "E=,R=,C=,K=,D="),
    "searched": ("a search for counter-evidence", '"WHERE: QUERY"'),
    "tested": ("a test that it survived", '"WHAT: RESULT"'),
}
_MOST_TRIED = 20
_PARTS = {
    "harness": "its three effects, in a result file that it cites",
    "evidence": "a file as evidence, or a paper that `research cite` found",
}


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
    if confidence is None:
        return "-"
    return f"{confidence:.2f}"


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
        if isinstance(value, list):
            value = ", ".join(value)
        text = " ".join(str(value).split())
        if key != "id":
            line = printable(f"{key}: {text}")
            lines += textwrap.wrap(line, WIDTH, initial_indent="  ", subsequent_indent="    ")
    if len(claim.history) > 1:
        lines.append("History:")
        lines += [
            f"  line {e.line}: {e.status or '-'} {_score(e.confidence)}" for e in claim.history
        ]
    return "\n".join(lines)


def promotion_fields(promotion: Promotion, written: Sequence[str]) -> dict[str, Any]:
    return {
        "claim": promotion.claim.id,
        "promoted": not errors(promotion.findings),
        "written": written,
        "findings": list(map(finding_fields, promotion.findings)),
        "missing": _asks(promotion),
        "tried": [each._asdict() for each in promotion.tried],
    }


def tried_text(tried: Sequence[Tried]) -> list[str]:
    """One paragraph, or none."""
    if not tried:
        return []
    lines = ["What else was tried:"]
    lines += [f"  {printable(each.sentence)}" for each in tried[:_MOST_TRIED]]
    if tried[_MOST_TRIED:]:
        lines.append(f"  {and_more(len(tried) - _MOST_TRIED)}")
    return ["\n".join(lines)]


def _asks(promotion: Promotion) -> list[str]:
    asks = []
    for name, count in Counter(promotion.case.missing).items():
        what, form = JUDGMENTS.get(name, (_PARTS.get(name, name), ""))
        if form:
            what += f": --{name} {form}"
        if count > 1:
            what += f" ({count} times)"
        asks.append(what)
    return asks


def _still_missing(promotion: Promotion, opening: str) -> list[str]:
    asks = [f"  {printable(ask)}" for ask in _asks(promotion)]
    if not asks:
        return []
    return ["\n".join([opening, *asks])]


def refusal_text(promotion: Promotion) -> str:
    head = f"{promotion.claim.id} cannot be promoted. Nothing was written."
    rest = _still_missing(promotion, "Its D1 artefact will also need:")
    if any(found.rule == "promotion-review" for found in promotion.findings):
        verdict = f"vibe-hooks research review verdict {promotion.claim.id} pass|fail"
        rest.append(f"To file a review made without packets:\n  {verdict} --by NAME --reason TEXT")
    return "\n\n".join(
        [head, *map(finding_text, promotion.findings), *tried_text(promotion.tried), *rest]
    )


def promotion_text(promotion: Promotion, written: Sequence[str]) -> str:
    claim = promotion.claim
    head = f"{claim.id} is {claim.standing}, at confidence {_score(claim.confidence)}."
    files = "\n".join([head, *(f"Wrote {printable(path)}" for path in written)])
    rest = _still_missing(promotion, "No D1 artefact was written. For one, run this again with:")
    return "\n\n".join([files, *tried_text(promotion.tried), *rest])
