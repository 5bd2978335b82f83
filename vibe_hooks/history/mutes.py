"""What the user, `compare` and `rewind` have said of spirals: mutes, verdicts and endings."""

from __future__ import annotations

from vibe_hooks.store.kinds import MUTE, SPIRAL_OUTCOME, SPIRAL_VERDICT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.signals.spirals import Spiral
    from vibe_hooks.store.journal import Journal, Record

REWOUND, PASSED, REOPENED = "rewound", "passed", "open"

_KINDS = (MUTE, SPIRAL_VERDICT, SPIRAL_OUTCOME)
_ATTEMPTS_TO_REOPEN = 3


def marks(spiral: Spiral) -> list[tuple[str, int, str]]:
    """Names attempts by what a rebase keeps. The first is left out, as it may start several."""
    found = []
    for attempt in spiral.attempts[1:]:
        for path in attempt.paths or [""]:
            found.append((path, attempt.time, attempt.subject))
    return found


def records_about(spiral: Spiral, records: list[Record]) -> list[Record]:
    """Those whose `attempts` name one of the spiral's."""
    own, found = set(marks(spiral)), []
    for record in records:
        try:
            if not own.isdisjoint(map(tuple, record["attempts"])):
                found.append(record)
        except (KeyError, TypeError):
            continue  # a damaged record loses nothing else
    return found


class Mutes:
    """All of the journal's records or, for a hook, the `recent` ones. The latest word stands."""

    def __init__(self, journal: Journal, *, recent: bool = False) -> None:
        self._journal = journal
        if recent:
            self._records = journal.recent(*_KINDS)
        else:
            self._records = journal.read(*_KINDS)

    @property
    def has_endings(self) -> bool:
        return any(record["kind"] == SPIRAL_OUTCOME for record in self._records)

    def is_muted(self, spiral: Spiral) -> bool:
        """Whether hooks should say no more of it."""
        return self.was_muted(spiral) or self.is_wrong(spiral) or self.closed_as(spiral) is not None

    def was_muted(self, spiral: Spiral) -> bool:
        """Whether the user has run `mute` on it."""
        return any(record["kind"] == MUTE for record in records_about(spiral, self._records))

    def is_wrong(self, spiral: Spiral) -> bool:
        """Whether the user, or their check, has shown that it was no spiral."""
        return self._verdict(spiral) is False

    def is_confirmed(self, spiral: Spiral) -> bool:
        return self._verdict(spiral) is True

    def _verdict(self, spiral: Spiral) -> bool | None:
        for record in reversed(records_about(spiral, self._records)):
            if record["kind"] == SPIRAL_VERDICT:
                return bool(record.get("spiral"))
            if record["kind"] == MUTE and record.get("wrong"):
                return False
        return None

    def closed_as(self, spiral: Spiral) -> str | None:
        """`REWOUND` or `PASSED`, for a spiral of commits.

        The next commit at that place is most likely the fix, so it takes three to reopen it.
        """
        for record in reversed(records_about(spiral, self._records)):
            count, outcome = record.get("count"), record.get("outcome")
            if record["kind"] != SPIRAL_OUTCOME or not isinstance(count, int):
                continue
            if outcome in (REWOUND, PASSED) and spiral.count - count < _ATTEMPTS_TO_REOPEN:
                return str(outcome)
            return None
        return None

    def count_when_closed(self, spiral: Spiral) -> int | None:
        """How many attempts it had at its latest ending."""
        for record in reversed(records_about(spiral, self._records)):
            if record["kind"] == SPIRAL_OUTCOME:
                return record.get("count")
        return None

    def add(self, spiral: Spiral, *, wrong: bool) -> None:
        fields = {"path": spiral.path, "commit": spiral.last_attempt.commit}
        self._journal.append(MUTE, {**fields, "attempts": marks(spiral), "wrong": wrong})

    def settle(self, spiral: Spiral, *, is_spiral: bool, by: str) -> None:
        """`by` is `user` or `compare`."""
        fields = {"attempts": marks(spiral), "spiral": is_spiral, "by": by}
        self._journal.append(SPIRAL_VERDICT, fields)

    def close(self, spiral: Spiral, outcome: str) -> None:
        """`REOPENED` takes an ending back."""
        fields = {"attempts": marks(spiral), "count": spiral.count, "outcome": outcome}
        self._journal.append(SPIRAL_OUTCOME, fields)
