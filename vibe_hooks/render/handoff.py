"""The handoff as a Markdown document."""

import re
from collections.abc import Sequence

from vibe_hooks.git.edits import Edit
from vibe_hooks.render.research import stage_line
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.steering.handoff import Handoff
from vibe_hooks.text import and_more, listed, printable, shortened

# The reader has a context window to keep, so each list is cut and says so.
_MOST_ITEMS = 20
_MOST_CHARACTERS = 300


def handoff_markdown(handoff: Handoff, source: str, target: str, written_at: str) -> str:
    status = handoff.status
    context = {
        "Question": ": ".join(filter(None, (status.rq, status.question))),
        "Stage": stage_line(status.stage, status.advice),
        "Cycle": "" if status.cycle is None else str(status.cycle),
        "Focus": handoff.focus,
        "Best node": handoff.best_node,
        "Last cycle": " ".join(handoff.last_cycle),
        "Written": written_at,
    }
    about = _bullets([f"{key}: {value}" for key, value in context.items() if value])
    if handoff.recent_actions:
        about += ["- Recent actions:", *(f"  {line}" for line in _bullets(handoff.recent_actions))]
    findings, table = _bullets(handoff.findings), _table(handoff.claims)
    edits = [_edit(edit) for edit in handoff.edits if not edit.path.endswith(".gitkeep")]
    parts = {
        "Context": about,
        "Findings": [*findings, "", *table] if findings and table else findings + table,
        "Files Modified": _bullets(edits),
        "Open Questions": _bullets(handoff.open_questions),
        "Recommendations": _bullets(handoff.recommendations),
    }
    lines = [f"## HANDOFF: {_text(source)} \u2192 {_text(target)}"]
    for title, body in parts.items():
        lines += ["", f"### {title}", "", *(body or ["None."])]
    return "\n".join(lines)


def _text(text: str) -> str:
    """One line that opens no tag, link, cell or block."""
    line = printable(shortened(" ".join(text.split()), _MOST_CHARACTERS))
    return re.sub(r"[\\|]|<(?=[\w/!?])|\](?=\()|^[#>]|^[`~](?=[`~]{2})", r"\\\g<0>", line)


def _bullets(items: Sequence[str]) -> list[str]:
    shown = [_text(item) for item in items[:_MOST_ITEMS]]
    if len(items) > _MOST_ITEMS:
        shown.append(and_more(len(items) - _MOST_ITEMS))
    return [f"- {item}" for item in shown]


def _table(claims: Sequence[Claim]) -> list[str]:
    lines = []
    if claims:
        lines = ["| Claim | Status | Confidence | Summary |", "|---|---|---|---|"]
    for claim in claims[:_MOST_ITEMS]:
        if claim.confidence is None:
            confidence = ""
        else:
            confidence = f"{claim.confidence:.2f}"
        cells = (claim.id, claim.status or "", confidence, claim.text or "")
        lines.append(f"| {' | '.join(map(_text, cells))} |")
    if len(claims) > _MOST_ITEMS:
        lines += ["", f"... {and_more(len(claims) - _MOST_ITEMS)}: `vibe-hooks claims list`"]
    return lines


def _edit(edit: Edit) -> str:
    spans = [str(first) if first == last else f"{first}-{last}" for first, last in edit.lines]
    if spans:
        return f"{edit.path}: {edit.change}, lines {listed(spans)}"
    return f"{edit.path}: {edit.change}"
