"""Follows each failure through an agent's session, and tells when changes do not shift it.

Pure: the state is a dict of plain values that the caller keeps. It holds names of programs, paths
and checksums, and never a prompt, an output or code.
"""

from __future__ import annotations

import os
from zlib import crc32

from vibe_hooks.agent import events
from vibe_hooks.signals.spirals import Attempt, Sign, Spiral

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from vibe_hooks.agent.events import AgentEvent
    from vibe_hooks.agent.failures.checks import RunResult

SAME_FAILURE = "same-failure"
STILL_FAILING = "user-report"


class Detector:
    """One session's failures. `top` is the folder from which paths are told."""

    def __init__(self, state: dict[str, Any], top: str) -> None:
        self._state, self._top = state, top
        self._streaks = state.setdefault("streaks", {})

    @property
    def failing(self) -> list[str] | None:
        """The checks that failed and were not seen to pass; None if none has run."""
        return list(self._streaks) if self._state.get("has_run") else None

    @property
    def edited(self) -> list[str]:
        """The files changed last, the latest last."""
        return list(self._state.get("edited", ()))

    @property
    def spirals(self) -> list[Spiral]:
        """Those that were warned of, as they stand now."""
        return [_spiral(name, each) for name, each in self._streaks.items() if each["warned"]]

    def see(self, event: AgentEvent, result: RunResult | None) -> Spiral | None:
        """The spiral to warn of now, if any."""
        if event.kind == events.EDIT:
            paths = [os.path.relpath(os.path.join(event.cwd, p), self._top) for p in event.paths]
            self._state["edited"] = [*self.edited, *paths][-12:]
            for streak in self._streaks.values():
                streak["changed"] = [*streak["changed"], *paths][-12:]
        if not result:
            return None
        self._state["has_run"] = True
        if not result.failed:
            self._streaks.pop(result.name, None)
            return None
        marks = {crc32(each.encode(errors="replace")) for each in result.failures[:20]}
        streak = self._streaks.get(result.name)
        if not streak or not (marks & streak["marks"] or marks == streak["marks"]):
            new = {"marks": marks, "changed": [], "attempts": [], "warned": 0}
            self._streaks[result.name] = new
        elif streak["changed"]:
            streak["attempts"] = [*streak["attempts"], (int(event.time), streak["changed"])][-20:]
            streak["changed"] = []
            if len(streak["attempts"]) == 2:
                streak["warned"] = int(event.time)
                return _spiral(result.name, streak)
        return None


def _spiral(name: str, streak: dict[str, Any]) -> Spiral:
    attempts = [Attempt(time, paths) for time, paths in streak["attempts"]]
    paths = list(dict.fromkeys(path for attempt in attempts for path in attempt.paths))
    evidence = [Sign(SAME_FAILURE, f"`{name}` fails the same way")]
    return Spiral(SAME_FAILURE, "", attempts, evidence, paths, streak["warned"])
