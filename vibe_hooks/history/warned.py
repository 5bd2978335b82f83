"""The spirals that the hook has warned of. The journal keeps them when a squash does not."""

from __future__ import annotations

from vibe_hooks.clock import DAY
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.store.kinds import SPIRAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from vibe_hooks.store.journal import Journal, Record

_RECALL = 90 * DAY


def _spirals(records: Iterable[Record]) -> list[Spiral]:
    """Each attempt renews its spiral's record, and the last one stands."""
    latest = {}
    for record in records:
        try:
            latest[record["episode"]] = Spiral.from_fields(record)
        except (KeyError, TypeError, ValueError):
            continue  # a damaged record loses nothing else
    return list(latest.values())


def earlier_spirals(journal: Journal, spiral: Spiral) -> list[Spiral]:
    """The author's recent spirals in its file that ended before it began."""
    began = spiral.attempts[0].time
    return [
        each
        for each in _spirals(journal.recent(SPIRAL))
        if each.author == spiral.author
        and each.path == spiral.path
        and 0 < began - each.last_attempt.time < _RECALL
    ]


def with_warned(
    found: Sequence[Spiral], journal: Journal, now: float, *, in_hook: bool
) -> list[Spiral]:
    """Add the spirals whose attempts history no longer shows, or shows fewer of."""
    spirals = list(found)
    numbers = {
        (spiral.author, attempt.time): number
        for number, spiral in enumerate(spirals)
        for attempt in spiral.attempts[1:]
    }
    for warned in _spirals(journal.recent(SPIRAL) if in_hook else journal.read(SPIRAL)):
        if warned.last_attempt.time > now:
            continue
        marks = [(warned.author, attempt.time) for attempt in warned.attempts[1:]]
        number = next((numbers[mark] for mark in marks if mark in numbers), None)
        if number is None:
            numbers.update(dict.fromkeys(marks, len(spirals)))
            spirals.append(warned)
        elif warned.count > spirals[number].count:
            spirals[number] = warned
    return spirals
