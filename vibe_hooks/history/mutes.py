"""Spirals that the user does not want to hear of again."""

from __future__ import annotations

from vibe_hooks.store.kinds import MUTE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.signals.attempts import Chain
    from vibe_hooks.signals.spirals import Spiral
    from vibe_hooks.store.journal import Journal


def _marks(spiral: Spiral) -> list[tuple[str, int, str]]:
    """Names an attempt by what a rebase keeps. A script makes several commits a second."""
    return [(attempt.paths[0], attempt.time, attempt.subject) for attempt in spiral.attempts]


class Mutes:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._muted: set[tuple[object, ...]] = set()
        self._wrong: set[tuple[object, ...]] = set()
        for record in journal.read(MUTE):
            try:
                marks = set(map(tuple, record["attempts"]))
            except (KeyError, TypeError):
                continue  # a damaged record loses nothing else
            self._muted |= marks
            if record.get("wrong"):
                self._wrong |= marks

    def covers(self, chain: Chain) -> bool:
        """Whether it continues a muted spiral. A first attempt may be the start of several."""
        return not self._muted.isdisjoint(
            (a["path"], a["time"], a["subject"]) for a in chain["attempts"][1:]
        )

    def is_muted(self, spiral: Spiral) -> bool:
        return not self._muted.isdisjoint(_marks(spiral)[1:])

    def is_wrong(self, spiral: Spiral) -> bool:
        """Whether the user called its warning a miss."""
        return not self._wrong.isdisjoint(_marks(spiral)[1:])

    def add(self, spiral: Spiral, *, wrong: bool) -> None:
        attempts = _marks(spiral)
        commit = spiral.last_attempt.commit
        fields = {"path": spiral.path, "commit": commit, "attempts": attempts, "wrong": wrong}
        self._journal.append(MUTE, fields)
