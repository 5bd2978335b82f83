"""What an agent is told of a spiral: facts, as an order may be taken for an injection."""

from __future__ import annotations

from vibe_hooks.signals.failures.episodes import failure_of, spiral_of
from vibe_hooks.text import counted, duration, listed, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.signals.failures.checks import RunResult
    from vibe_hooks.signals.failures.episodes import Episode
    from vibe_hooks.signals.spirals import Spiral


def headline(spiral: Spiral) -> str:
    """A sentence that can stand alone."""
    return f"{_place(spiral)}: {spiral.evidence[0].text}, {counted(spiral.count, 'attempt')}."


def warning(episode: Episode, result: RunResult | None) -> str:
    spiral = spiral_of(episode)
    times = f"{spiral.count} times in {duration(spiral.minutes * 60)}"
    if episode["check"]:
        fact = f"`{episode['check']}` has failed {times}"
    else:
        fact = f"the user has reported a failure {times}"
    lines = [f"vibe-hooks: {_place(spiral)}: {fact}, with a change before each repeat."]
    if failure := failure_of(episode, result):
        lines.append(f"Failing: {failure}")
    if spiral.paths:
        lines.append(f"Files tried: {printable(listed(list(spiral.paths)))}")
    lines.append(
        "The cause may not be where it seems. Finding it first (the whole error, a small "
        "reproduction), or telling the user what was tried, is worth more than another variation."
    )
    return "\n  ".join(lines)


def _place(spiral: Spiral) -> str:
    return f"spiral in {printable(spiral.path)}" if spiral.path else "spiral"
