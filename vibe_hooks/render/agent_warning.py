"""What the agent and the person are told of a spiral between commits.

The agent is given facts, as it may take an order for an injection.
"""

from __future__ import annotations

from vibe_hooks.text import counted, duration, listed, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.signals.spirals import Spiral


class Offer:
    """How to start vibe-hooks, and whether the attempts are being kept."""

    def __init__(self, program: str, can_rewind: bool) -> None:
        self.program = program
        self.can_rewind = can_rewind


def headline(spiral: Spiral) -> str:
    """A sentence that can stand alone."""
    return f"{_place(spiral)}: {spiral.evidence[0].text}, {counted(spiral.count, 'attempt')}."


def warning(spiral: Spiral, offer: Offer) -> str:
    """For the agent."""
    lines = [f"vibe-hooks: {_place(spiral)}: {_fact(spiral)}, with a change before each repeat."]
    if spiral.failing:
        lines.append(f"Failing: {printable(spiral.failing[0])}")
    if spiral.paths:
        lines.append(f"Files tried: {printable(listed(list(spiral.paths)))}")
    if spiral.check:
        lines.append(
            "The cause may not be where it seems. Reading the whole error and finding the cause, "
            "or telling the user what was tried, is worth more than another variation."
        )
    else:
        lines.append(
            "Only the user has seen this failure. Reproducing it with a test or a command "
            "is worth more than another variation."
        )
    if offer.can_rewind:
        lines.append(f"`{offer.program} status --note` shows each attempt's diff and result.")
        lines.append(_rewind_offer(spiral, offer))
    return "\n  ".join(lines)


def question(spiral: Spiral, offer: Offer) -> str:
    """For both, where the evidence is weak."""
    where = ""
    if spiral.path:
        where = f" in {printable(spiral.path)}"
    return (
        f"vibe-hooks: spiral? {_fact(spiral)}, after changes{where}. Is this still one problem? "
        f"`{offer.program} status` shows the attempts."
    )


def notice(spiral: Spiral, offer: Offer) -> str:
    """For the person, at the warning."""
    return _for_person(f"{_place(spiral)}: {_fact(spiral, 'you have')}", spiral, offer)


def reminder(spiral: Spiral, offer: Offer, twin: int | None) -> str:
    """For the person. `twin` is the earlier attempt that the code is back at, if any."""
    fact = f"the {_place(spiral)} goes on: {_fact(spiral, 'you have')}"
    if twin == 0:
        fact += ", and the code is back where it began"
    elif twin is not None:
        fact += f", and the code is back at attempt {twin}"
    return _for_person(fact, spiral, offer)


def at_stop(spiral: Spiral, offer: Offer) -> str:
    """For the person."""
    fact = f"the agent has stopped, and `{spiral.check}` failed at its last run"
    return _for_person(f"{fact} ({counted(spiral.count, 'failing run')})", spiral, offer)


def _for_person(fact: str, spiral: Spiral, offer: Offer) -> str:
    lines = [f"vibe-hooks: {fact}."]
    if spiral.failing:
        lines.append(f"Failing: {printable(spiral.failing[0])}")
    lines.append(f"`{offer.program} status` shows the attempts.")
    if offer.can_rewind:
        lines.append(_rewind_offer(spiral, offer))
    return "\n  ".join(lines)


def _rewind_offer(spiral: Spiral, offer: Offer) -> str:
    counts = [each.failures for each in spiral.attempts]
    known = [count for count in counts if count is not None]
    best = 0
    if known:
        best = counts.index(min(known))
    if 0 < best < len(counts) - 1:
        fewest = counted(min(known), "failure")
        return f"`{offer.program} rewind --to best` goes back to attempt {best}, with {fewest}."
    return f"`{offer.program} rewind` takes the attempts back, and keeps new tests."


def _fact(spiral: Spiral, user: str = "the user has") -> str:
    times = f"{spiral.count} times in {duration(spiral.minutes * 60)}"
    if spiral.check:
        return f"`{spiral.check}` has failed {times}"
    return f"{user} reported a failure {times}"


def _place(spiral: Spiral) -> str:
    if spiral.path:
        return f"spiral in {printable(spiral.path)}"
    return "spiral"
