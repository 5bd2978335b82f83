"""What `status` prints: where the user stands, and a note for an assistant."""

from collections.abc import Iterator, Sequence
from typing import Any

from vibe_hooks import clock
from vibe_hooks.render.history import attempt_fields, spiral_fields
from vibe_hooks.render.push import stops_text, unsettled_text
from vibe_hooks.render.warning import findings, summary
from vibe_hooks.report.attempts import ShownAttempt
from vibe_hooks.research.gates.judgement import Judgement
from vibe_hooks.signals.advice import advice
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.text import duration, listed, printable, shortened

_NOTE_LINES = 6  # of one attempt's diff
_NOTE_ATTEMPTS = 8
_NOTE_WIDTH = 100


def _diff(shown: ShownAttempt) -> Iterator[str]:
    for path, lines in shown.diffs.items():
        yield printable(path)
        yield from (f"{line.sign}{line.text}".rstrip() if line.sign else "..." for line in lines)
    if shown.other_paths:
        yield f"also {listed([printable(path) for path in shown.other_paths])}"


def open_spiral_fields(spiral: Spiral, attempts: Sequence[ShownAttempt]) -> dict[str, Any]:
    return {
        **spiral_fields(spiral),
        "count": spiral.count,
        "base": spiral.base,
        "advice": advice(spiral),
        "attempts": [
            {
                **attempt_fields(shown.attempt),
                "number": shown.number,
                "paths": shown.attempt.paths,
                "diff": "\n".join(_diff(shown)),
            }
            for shown in attempts
        ],
    }


def spiral_text(spiral: Spiral, attempts: Sequence[ShownAttempt], now: float, command: str) -> str:
    lines = [f"You are in a {summary(spiral)}.", *findings(spiral)]
    for shown in attempts:
        attempt = shown.attempt
        age = f"{duration(now - attempt.time)} ago"
        lines += [
            "",
            f"{shown.number}. {attempt.commit[:7]}  {printable(attempt.subject)}  ({age})",
        ]
        lines += [f"     {line}" for line in _diff(shown)]
    lines += [
        "",
        advice(spiral),
        f"  Tell an assistant what was tried: {command} status --note",
    ]
    if spiral.base:
        lines.append(f"  Put the files back as at {spiral.base[:7]}: {command} rewind")
    return "\n".join(lines)


def note(spiral: Spiral, attempts: Sequence[ShownAttempt]) -> str:
    """In the user's voice. Nothing shows yet whether the last attempt worked, so it is not said."""
    files = listed([printable(path) for path in spiral.paths])
    lines = [
        f"I have made {spiral.count} attempts at one problem since "
        f"{clock.minute(spiral.attempts[0].time)}, in {files}."
    ]
    for shown in [attempts[0], *attempts[1:][1 - _NOTE_ATTEMPTS :]]:
        attempt = shown.attempt
        lines.append(f"{shown.number}. {printable(attempt.subject)} ({attempt.commit[:7]})")
        changed = [each for diff in shown.diffs.values() for each in diff if each.sign.strip()]
        for line in changed[:_NOTE_LINES]:
            lines.append(shortened(f"   {line.sign} {line.text.strip()}", _NOTE_WIDTH))
    lines.append(
        "Each attempt before the last did not work, and the last may not have. Do not repeat them, "
        "or try a variation of them."
    )
    lines.append(f"{advice(spiral)} Tell me the cause before you change more code.")
    if spiral.base:
        lines.append(f"The last commit before these attempts is {spiral.base[:7]}.")
    return "\n".join(lines)


def push_fields(judgement: Judgement | None) -> dict[str, Any]:
    reasons = judgement.reasons if judgement else {}
    stops = [{"id": name, "reason": reason} for name, reason in reasons.items()]
    return {"checked": judgement is not None, "stopped": bool(stops), "stops": stops}


def push_text(judgement: Judgement | None) -> str:
    if judgement and judgement.reasons:
        return f"A push would be stopped.\n\n{stops_text(judgement)}"
    unsettled = unsettled_text(judgement).removeprefix("vibe-hooks: ") if judgement else ""
    return f"Nothing would stop a push.\n{unsettled}".rstrip()
