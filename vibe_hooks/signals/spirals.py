"""Gathers the rewrites of the same lines into spirals, each with its cost and its end."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from vibe_hooks.signals.attempts import Attempt, Rewrite


class Spiral:
    """`attempts` are in order, and include those that were amended away."""

    def __init__(self, first: Rewrite) -> None:
        self.author = first["chain"]["author"]
        self.latest = first
        self.warned_at = first["chain"]["attempts"][-1]["time"]
        self.is_open = False  # another attempt could still follow
        self._attempts: dict[str, Attempt] = {}
        self.add(first)

    def add(self, rewrite: Rewrite) -> None:
        self.latest = rewrite
        for attempt in rewrite["chain"]["attempts"]:
            self._attempts.setdefault(attempt["commit"], attempt)

    @property
    def path(self) -> str:
        return self.latest["path"]

    @property
    def attempts(self) -> list[Attempt]:
        return sorted(self._attempts.values(), key=lambda attempt: attempt["time"])

    @property
    def count(self) -> int:
        """How many attempts there were. A very long chain does not name them all."""
        return max(len(self._attempts), self.latest["chain"]["count"])

    @property
    def last_attempt(self) -> Attempt:
        return self.latest["chain"]["attempts"][-1]

    @property
    def minutes(self) -> float:
        times = [attempt["time"] for attempt in self._attempts.values()]
        return (max(times) - min(times)) / 60

    @property
    def ended_by(self) -> Attempt | None:
        """The attempt that stood."""
        return None if self.is_open else self.last_attempt

    @property
    def ending(self) -> str:
        """`open`; `kept` if a new version stood; `went-back` if an earlier one did."""
        if self.is_open:
            return "open"
        return "kept" if self.latest["back_at"] is None else "went-back"


def gather(rewrites: Iterable[Rewrite], now: float, window_minutes: int) -> list[Spiral]:
    """A spiral starts with a warning, and takes in every rewrite that shares an attempt."""
    spirals: list[Spiral] = []
    continues: dict[tuple[str, str], Spiral] = {}
    for rewrite in rewrites:
        keys = [(each["commit"], each["path"]) for each in rewrite["chain"]["attempts"]]
        spiral = next((continues[key] for key in reversed(keys) if key in continues), None)
        if spiral:
            spiral.add(rewrite)
        elif rewrite["warn"]:
            spirals.append(spiral := Spiral(rewrite))
        else:
            continue
        continues.update(dict.fromkeys(keys[1:], spiral))  # a first attempt can start several
    for spiral in spirals:
        spiral.is_open = now - spiral.last_attempt["time"] < window_minutes * 60
    return spirals
