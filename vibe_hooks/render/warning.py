"""The warning of a spiral of commits."""

from __future__ import annotations

from vibe_hooks.signals.roles import ADVICE
from vibe_hooks.text import counted, duration, listed, ordinal, printable, shell_word, shortened

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from vibe_hooks.signals.spirals import Attempt, Spiral

_MOST_ATTEMPTS = 6
_MOST_RANGES = 3
_MOST_FILES = 3
_MOST_SIGNS = 3


def place(spiral: Spiral) -> str:
    """`src/app.py:12-14,30`."""
    ranges = [str(first) if first == last else f"{first}-{last}" for first, last in spiral.lines]
    more = ",..." if len(ranges) > _MOST_RANGES else ""
    return printable(spiral.path) + (f":{','.join(ranges[:_MOST_RANGES])}{more}" if ranges else "")


def summary(spiral: Spiral) -> str:
    """`spiral in src/app.py:12, 3rd attempt in 12 min`."""
    fact = f"{ordinal(spiral.count)} attempt in {duration(60 * spiral.minutes)}"
    return f"spiral in {place(spiral)}, {fact}"


def findings(spiral: Spiral) -> list[str]:
    """The lines that name its other files and its signs."""
    others = [printable(path) for path in spiral.paths[1:]]
    signs = "; ".join(printable(sign.text) for sign in spiral.evidence[:_MOST_SIGNS])
    return [*([f"Also tried: {listed(others, _MOST_FILES)}"] if others else []), f"Signs: {signs}."]


def reminder(spiral: Spiral) -> str:
    return f"vibe-hooks: {summary(spiral)}"


def warning(
    spiral: Spiral, earlier: Sequence[Spiral], command: str, *, to_user: bool = True
) -> str:
    """Only the user is offered `rewind` and `mute`: neither is an agent's decision."""
    lines = [reminder(spiral), *_attempt_lines(spiral.attempts), *findings(spiral)]
    if earlier:
        lines += _recall(earlier)
    lines += [ADVICE[spiral.kind], f"See each attempt's diff: {command} status"]
    if to_user and spiral.base:
        lines.append(f"Put the files back as at {spiral.base[:7]}: {command} rewind")
    if to_user:
        word = shell_word(f"./{spiral.path}" if spiral.path.startswith("-") else spiral.path)
        lines.append(f"Not a spiral? {command} mute {word} --wrong")
    return "\n  ".join(lines)


def _attempt_lines(attempts: Sequence[Attempt]) -> list[str]:
    now = attempts[-1].time
    lines = []
    for attempt in attempts:
        age = "just now" if attempt.time >= now else f"{duration(now - attempt.time)} ago"
        lines.append(
            f"{attempt.commit[:7]}  {age:>10}  {shortened(printable(attempt.subject), 54)}"
        )
    if len(lines) > _MOST_ATTEMPTS:
        lines[1 : 2 - _MOST_ATTEMPTS] = ["..."]
    return lines


def _recall(earlier: Sequence[Spiral]) -> list[str]:
    last = earlier[-1].last_attempt
    usual = sorted(spiral.count for spiral in earlier)[len(earlier) // 2]
    return [
        f"You had {counted(len(earlier), 'spiral')} in this file before "
        f"({'usually ' if earlier[1:] else ''}{usual} attempts). The last one ended with",
        f"{last.commit[:7]}  {shortened(printable(last.subject), 66)}",
    ]
