"""Follows each failure through an agent's session, and tells when changes do not shift it.

Pure: the state is a dict of plain values that the caller keeps. It is bounded, and holds names of
programs, paths and checksums: never a prompt, an output or code.
"""

from __future__ import annotations

from vibe_hooks.clock import MINUTE
from vibe_hooks.signals import events
from vibe_hooks.signals.failures import episodes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from vibe_hooks.settings import SpiralSettings
    from vibe_hooks.signals.events import AgentEvent
    from vibe_hooks.signals.failures.checks import RunResult
    from vibe_hooks.signals.failures.episodes import Episode
    from vibe_hooks.signals.spirals import Spiral

_MAX_OPEN = 24
_MAX_LISTED = 12
_USER = ""  # in the place of a check's name


class FailureWatch:
    """One session's episodes. A subagent has its own, which only its own changes bear on."""

    def __init__(self, state: dict[str, Any], rule: SpiralSettings) -> None:
        self._state, self._rule = state, rule
        self.open: list[Episode] = state.setdefault("open", [])
        #: The episodes, of those warned of, that the last event added to or ended.
        self.updated: list[Episode] = []

    @property
    def failing(self) -> list[str] | None:
        """The main agent's checks that failed and were not seen to pass; None if none has run."""
        return self._state.get("failing")

    @property
    def edited(self) -> list[str]:
        """The files changed last, the latest last."""
        return list(self._state.get("edited", ()))

    @property
    def spirals(self) -> list[Spiral]:
        """The latest that were warned of, as they stand now."""
        from vibe_hooks.signals.failures.episodes import spiral_of

        known = [*self._state.get("ended", ()), *self.open]
        return [spiral_of(episode) for episode in known if episode["warned_at"]]

    def see(
        self, event: AgentEvent, changed: list[str], result: RunResult | None
    ) -> Episode | None:
        """The episode to warn of now. The event `changed` files, and then came to a `result`."""
        self.updated = []
        now = int(event.time)
        for episode in list(self.open):
            if now - episode["rounds"][-1][0] > self._rule.window_minutes * MINUTE:
                self._end(episode, episodes.LEFT)
        if changed:
            self._changed(event.subagent, changed)
        if event.kind == events.PROMPT:
            return self._prompted(event.text, now)
        if (
            result
            and result.is_check
            and not event.subagent
            and (result.failures or not result.failed)
        ):
            ended = [result.name] if result.failed else result.names
            others = [name for name in self.failing or () if name not in ended]
            self._state["failing"] = (others + ended if result.failed else others)[-_MAX_LISTED:]
        if result and result.failures:
            return self._failed(event.subagent, result, now)
        if result and not result.failed:
            self._passed(event.subagent, result, now)
        return None

    def _changed(self, subagent: str, paths: list[str]) -> None:
        others = [path for path in self.edited if path not in paths]
        self._state["edited"] = [*others, *filter(None, paths)][-_MAX_LISTED:]
        self._state["turn_has_changes"] = True
        code = [path for path in paths if not path.endswith(".md")]  # notes mend no check
        for episode in self.open:
            if episode["subagent"] in ("", subagent):
                episodes.add_change(episode, code if episode["check"] else paths)

    def _prompted(self, text: str, now: int) -> Episode | None:
        follows_change = self._state.pop("turn_has_changes", False)
        if not (follows_change or self.open):
            return None
        from vibe_hooks.signals.failures import prompts

        meaning, episode = prompts.meaning_of(text), self._find("", _USER)
        if meaning == prompts.REQUEST:
            # A failure that outlasts a new request is not what the changes are about.
            for each in list(self.open):
                if each is episode or not each["warned_at"]:
                    self._end(each, episodes.LEFT)
        elif meaning != prompts.GO_ON and not episode and follows_change:
            self._begin("", _USER, now)
        elif meaning != prompts.GO_ON and episode and episode["changed"]:
            episodes.add_round(episode, now)
            is_stuck = meaning == prompts.STILL_FAILS
            is_told = any(each["warned_at"] >= episode["rounds"][0][0] for each in self.open)
            return self._judged(episode, now, is_due=is_stuck and not is_told)
        return None

    def _failed(self, subagent: str, result: RunResult, now: int) -> Episode | None:
        episode = self._find(subagent, result.name) or self._begin(subagent, result.name, now)
        count = episode["count"]
        is_stuck = episodes.add_failed_run(episode, result, now, self._rule.attempts)
        if episode["count"] == count:
            return None
        # `make test` and `pytest` may be two ways to one failure.
        told = [each for each in self.open if each["warned_at"] and each["subagent"] == subagent]
        is_told = any(mark in each["survived"] for each in told for mark in result.failures)
        return self._judged(episode, now, is_due=is_stuck and not is_told)

    def _passed(self, subagent: str, result: RunResult, now: int) -> None:
        for name in result.names:
            episode = self._find(subagent, name)
            # One file's tests say nothing of another's.
            if episode and (
                0 in (result.scope, episode["scope"]) or result.scope == episode["scope"]
            ):
                if episode["changed"]:
                    episodes.add_round(episode, now)
                self._end(episode, episodes.PASSED)

    def _judged(self, episode: Episode, now: int, *, is_due: bool) -> Episode | None:
        is_news = is_due and not episode["warned_at"]
        if is_news:
            episode["warned_at"] = max(now, 1)
        if episode["warned_at"]:
            self.updated.append(episode)
        return episode if is_news else None

    def _find(self, subagent: str, check: str) -> Episode | None:
        for episode in self.open:
            if episode["subagent"] == subagent and episode["check"] == check:
                return episode
        return None

    def _begin(self, subagent: str, check: str, now: int) -> Episode:
        if len(self.open) >= _MAX_OPEN:
            self._end(min(self.open, key=lambda each: each["rounds"][-1][0]), episodes.LEFT)
        self.open.append(episodes.begin(subagent, check, now))
        return self.open[-1]

    def _end(self, episode: Episode, outcome: str) -> None:
        self.open.remove(episode)
        episode["outcome"] = outcome
        if episode["warned_at"]:
            self.updated.append(episode)
            episode["survived"] = {}
            self._state["ended"] = [*self._state.get("ended", ()), episode][-_MAX_LISTED:]
