"""What `research conclude` wrote, or what it lacks."""

from collections.abc import Sequence
from typing import Any

from vibe_hooks.render.findings import finding_fields, finding_text, indented
from vibe_hooks.research.closing.plan import Conclusion
from vibe_hooks.research.gates.literature import MAY_BE_LEFT_OUT
from vibe_hooks.text import printable

#: By option: what is asked for.
JUDGMENTS = {
    "answer": "the answer to the question",
    "accepted-by": "the reviewer who accepts that answer",
    "reason": "what the reviewer looked at, and found",
}


def conclusion_fields(conclusion: Conclusion, written: Sequence[str]) -> dict[str, Any]:
    return {
        "question": conclusion.question,
        "concluded": conclusion.is_ready,
        "written": written,
        "missing": [f"{JUDGMENTS[name]}: --{name}" for name in conclusion.missing],
        "findings": list(map(finding_fields, conclusion.findings)),
        "needs_review": [result.id for result in conclusion.waiting],
    }


def written_text(written: Sequence[str]) -> str:
    return "\n".join(f"Wrote {printable(path)}" for path in written) or "Nothing was changed."


def conclusion_text(conclusion: Conclusion, written: Sequence[str]) -> str:
    standing = sum(claim.is_promoted for claim in conclusion.claims)
    killed = len(conclusion.claims) - standing
    head = f"{conclusion.question} is concluded. Claims: {standing} promoted, {killed} killed."
    parts = [f"{head}\n{written_text(written)}"]
    if conclusion.waiting:
        gates = ", ".join(result.id for result in conclusion.waiting)
        lines = [indented(f"{gates}. See: vibe-hooks gates")]
        parts.append("\n".join(["These need a review, which only push.strict demands:", *lines]))
    return "\n\n".join(parts)


def refusal_text(conclusion: Conclusion) -> str:
    parts = [f"{conclusion.question} cannot be concluded yet. Nothing was written."]
    parts += map(finding_text, conclusion.findings)
    failed = {finding.rule for finding in conclusion.findings}
    if steps := [gate for gate in MAY_BE_LEFT_OUT if f"gate-{gate}" in failed]:
        option = f'--left-out "{",".join(steps)}: WHY"'
        parts.append(f"If such a step was never taken, say so, and the write-up will:\n  {option}")
    if conclusion.missing:
        asks = [f"  {JUDGMENTS[name]}: --{name} TEXT" for name in conclusion.missing]
        draft = "For the reviewer to read first: vibe-hooks research conclude --draft"
        parts.append("\n".join(["It needs these judgments:", *asks, draft]))
    return "\n\n".join(parts)
