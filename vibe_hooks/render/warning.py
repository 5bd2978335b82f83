"""The warning of a spiral of commits."""

from __future__ import annotations

from vibe_hooks.signals.advice import advice
from vibe_hooks.signals.spirals import AGENT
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
    ranges = []
    for first, last in spiral.lines[:_MOST_RANGES]:
        if first == last:
            ranges.append(str(first))
        else:
            ranges.append(f"{first}-{last}")
    if len(spiral.lines) > _MOST_RANGES:
        ranges.append("...")
    if not ranges:
        return printable(spiral.path)
    return f"{printable(spiral.path)}:{','.join(ranges)}"


def span(spiral: Spiral) -> str:
    """` in 12 min`, or nothing where the dates cannot be believed."""
    if spiral.is_redated:
        return ""
    return f" in {duration(60 * spiral.minutes)}"


def summary(spiral: Spiral) -> str:
    """`spiral in src/app.py:12, 3rd attempt in 12 min`, or a question if it is not sure."""
    if spiral.sure:
        return f"spiral in {place(spiral)}, {ordinal(spiral.count)} attempt{span(spiral)}"
    commits = f"{spiral.count} commits{span(spiral)} to {place(spiral)}"
    return f"spiral? Are these {commits} attempts at one problem?"


def short_line(spiral: Spiral) -> str:
    """For a prompt, where a shell might expand what a file's name holds."""
    name = spiral.path.rpartition("/")[2] or spiral.check
    name = shortened("".join(_plain(char) for char in name), 30)
    word = "spiral:"
    if not spiral.sure:
        word = "spiral?"
    if spiral.source == AGENT:
        return f"agent {word} {name}, {counted(len(spiral.attempts) - 1, 'attempt')}"
    return f"{word} {name}, {spiral.count} attempts"


def _plain(char: str) -> str:
    if char.isalnum() or char in " ._-+":
        return char
    return "_"


def findings(spiral: Spiral) -> list[str]:
    """The lines that name its other files and its signs."""
    lines = []
    if others := [printable(path) for path in spiral.paths[1:]]:
        lines.append(f"Also tried: {listed(others, _MOST_FILES)}")
    if signs := [printable(sign.text) for sign in spiral.evidence[:_MOST_SIGNS]]:
        lines.append(f"Signs: {'; '.join(signs)}.")
    return lines


def reminder(spiral: Spiral) -> str:
    return f"vibe-hooks: {summary(spiral)}"


def warning(
    spiral: Spiral, earlier: Sequence[Spiral], command: str, *, to_user: bool = True
) -> str:
    """Only the user is offered `rewind` and `mute`: neither is an agent's decision."""
    wrong = f"{command} {mute_arguments(spiral)} --wrong"
    if not spiral.sure:
        lines = [reminder(spiral), f"If so, see what was tried: {command} status"]
        if to_user:
            lines.append(f"If not: {wrong}")
        return "\n  ".join(lines)
    lines = [reminder(spiral), *_attempt_lines(spiral.attempts), *findings(spiral)]
    if earlier:
        lines += _recall(earlier)
    lines += [advice(spiral), f"See what was tried, and the way out: {command} status"]
    if to_user:
        lines += [f"Take the attempts back: {command} rewind", f"Not a spiral? {wrong}"]
    return "\n  ".join(lines)


def mute_arguments(spiral: Spiral) -> str:
    if not spiral.path:
        return "mute"
    if spiral.path.startswith("-"):
        return f"mute {shell_word('./' + spiral.path)}"
    return f"mute {shell_word(spiral.path)}"


def _attempt_lines(attempts: Sequence[Attempt]) -> list[str]:
    now = attempts[-1].time
    lines = []
    for attempt in attempts:
        age = "just now"
        if attempt.time < now:
            age = f"{duration(now - attempt.time)} ago"
        subject = shortened(printable(attempt.subject), 54)
        lines.append(f"{attempt.commit[:7]}  {age:>10}  {subject}")
    if len(lines) > _MOST_ATTEMPTS:
        lines[1 : 2 - _MOST_ATTEMPTS] = ["..."]
    return lines


def _recall(earlier: Sequence[Spiral]) -> list[str]:
    last = earlier[-1].last_attempt
    counts = sorted(spiral.count for spiral in earlier)
    length = f"{counts[len(counts) // 2]} attempts"
    if len(earlier) > 1:
        length = f"usually {length}"
    return [
        f"You had {counted(len(earlier), 'spiral')} in this file before ({length}). "
        "The last one ended with",
        f"{last.commit[:7]}  {shortened(printable(last.subject), 66)}",
    ]
