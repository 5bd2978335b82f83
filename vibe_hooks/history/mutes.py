"""Spirals that the user does not want to hear of again."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.signals.attempts import Attempt, Chain
    from vibe_hooks.signals.spirals import Spiral
    from vibe_hooks.store.journal import Journal

KIND = "mute"


def _mark(attempt: Attempt) -> tuple[str, int, str]:
    """Names an attempt by what a rebase keeps. A script makes several commits a second."""
    return attempt["path"], attempt["time"], attempt["subject"]


class Mutes:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._muted: set[tuple[object, ...]] = set()
        self._wrong: set[tuple[object, ...]] = set()
        for record in journal.read(KIND):
            try:
                marks = set(map(tuple, record["attempts"]))
            except (KeyError, TypeError):
                continue  # a damaged record loses nothing else
            self._muted |= marks
            if record.get("wrong"):
                self._wrong |= marks

    def covers(self, chain: Chain) -> bool:
        """Whether it continues a muted spiral. A first attempt may be the start of several."""
        return not self._muted.isdisjoint(map(_mark, chain["attempts"][1:]))

    def is_wrong(self, spiral: Spiral) -> bool:
        """Whether the user called its warning a miss."""
        return not self._wrong.isdisjoint(map(_mark, spiral.attempts[1:]))

    def add(self, spiral: Spiral, *, wrong: bool) -> None:
        attempts = [_mark(attempt) for attempt in spiral.attempts]
        commit = spiral.last_attempt["commit"]
        fields = {"path": spiral.path, "commit": commit, "attempts": attempts, "wrong": wrong}
        self._journal.append(KIND, fields)
