"""What an agent is told of a spiral: facts, as an order may be taken for an injection."""

from __future__ import annotations

from vibe_hooks.text import counted, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.signals.spirals import Spiral


def headline(spiral: Spiral) -> str:
    """A sentence that can stand alone."""
    tried = f"{counted(spiral.count, 'attempt')} in {listed(list(spiral.paths), 4)}"
    return f"spiral: {spiral.evidence[0].text} after {tried}."


def warning(spiral: Spiral) -> str:
    return (
        f"vibe-hooks: {headline(spiral)} The cause is probably not where it seems. Reading the "
        "whole error, or telling the user what was tried, is now worth more than another variation."
    )
