"""Spirals that the user does not want to hear of again."""

from __future__ import annotations

from vibe_hooks.store.kinds import MUTE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.signals.spirals import Spiral
    from vibe_hooks.store.journal import Journal


def _marks(spiral: Spiral) -> list[tuple[str, int, str]]:
    """Names attempts by what a rebase keeps. The first is left out, as it may start several."""
    attempts = spiral.attempts[1:]
    return [(path, attempt.time, attempt.subject) for attempt in attempts for path in attempt.paths]


class Mutes:
    """The journal's mutes: all of them or, for a hook, the `recent` ones."""

    def __init__(self, journal: Journal, *, recent: bool = False) -> None:
        self._journal = journal
        self._muted: set[tuple[object, ...]] = set()
        self._wrong: set[tuple[object, ...]] = set()
        for record in journal.recent(MUTE) if recent else journal.read(MUTE):
            try:
                marks = set(map(tuple, record["attempts"]))
            except (KeyError, TypeError):
                continue  # a damaged record loses nothing else
            self._muted |= marks
            if record.get("wrong"):
                self._wrong |= marks

    def is_muted(self, spiral: Spiral) -> bool:
        return not self._muted.isdisjoint(_marks(spiral))

    def is_wrong(self, spiral: Spiral) -> bool:
        """Whether the user called its warning a miss."""
        return not self._wrong.isdisjoint(_marks(spiral))

    def add(self, spiral: Spiral, *, wrong: bool) -> None:
        fields = {"path": spiral.path, "commit": spiral.last_attempt.commit}
        self._journal.append(MUTE, {**fields, "attempts": _marks(spiral), "wrong": wrong})
