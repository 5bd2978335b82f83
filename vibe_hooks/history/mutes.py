"""Spirals that the user does not want to hear of again."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.signals.attempts import Chain
    from vibe_hooks.signals.spirals import Spiral
    from vibe_hooks.store.journal import Journal

KIND = "mute"


class Mutes:
    """A mute names its attempts by path and date, which a rebase keeps, and not by id."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._records = journal.read(KIND)
        self._attempts = {
            (path, time) for record in self._records for path, time in record.get("attempts", ())
        }

    def covers(self, chain: Chain) -> bool:
        """Whether it continues a muted spiral. A first attempt may be the start of several."""
        return any((each["path"], each["time"]) in self._attempts for each in chain["attempts"][1:])

    def add(self, spiral: Spiral, *, wrong: bool) -> None:
        attempts = [(attempt["path"], attempt["time"]) for attempt in spiral.attempts]
        commit = spiral.last_attempt["commit"]
        fields = {"path": spiral.path, "commit": commit, "attempts": attempts, "wrong": wrong}
        self._journal.append(KIND, fields)

    def is_wrong(self, spiral: Spiral) -> bool:
        """Whether the user called its warning a miss."""
        own = [[attempt["path"], attempt["time"]] for attempt in spiral.attempts[1:]]
        return any(
            record.get("wrong") and any(attempt in own for attempt in record.get("attempts", ()))
            for record in self._records
        )
