"""Follows each failure through an agent's session, and tells when changes do not shift it.

It is pure, and its state is bounded. That holds the names of programs, files and failing tests,
and checksums: never a prompt, an argument's value or code.
"""

from __future__ import annotations

from vibe_hooks.clock import MINUTE
from vibe_hooks.signals import events
from vibe_hooks.signals.failures import episodes
from vibe_hooks.signals.failures.episodes import Episode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from vibe_hooks.settings import SpiralSettings
    from vibe_hooks.signals.events import AgentEvent
    from vibe_hooks.signals.failures.checks import RunResult
    from vibe_hooks.signals.spirals import Spiral

_MAX_OPEN = 12
_MAX_LISTED = 12
_USER = ""  # in the place of a check's name


class News:
    """What one event did to a session's spirals."""

    def __init__(self) -> None:
        self.warning: Spiral | None = None  # the one to tell of now
        self.updated: list[Spiral] = []  # those that were told of, and have now grown or ended


class FailureWatch:
    """One session's episodes. A subagent has its own, which only its own changes bear on."""

    def __init__(self, session: str = "") -> None:
        self.open: list[Episode] = []
        #: The main agent's checks that failed and were not seen to pass; None if none has run.
        self.failing: list[str] | None = None
        self.edited: list[str] = []  # the files changed last, the latest last
        self._session = session
        self._ended: list[Episode] = []  # the latest that were told of
        self._begun = 0
        self.turn_has_changes = False

    def stored(self) -> dict[str, Any]:
        """Plain values, from which `restored` makes it again."""
        return vars(self) | {
            "open": [each.stored() for each in self.open],
            "_ended": [each.stored() for each in self._ended],
        }

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> FailureWatch:
        watch = cls()
        vars(watch).update(stored)
        watch.open = list(map(Episode.restored, stored["open"]))
        watch._ended = list(map(Episode.restored, stored["_ended"]))
        return watch

    @property
    def spirals(self) -> list[Spiral]:
        """The latest that were told of, as they stand now."""
        return [each.spiral() for each in [*self._ended, *self.open] if each.warned_at]

    def forget_stale(self, now: float, rule: SpiralSettings) -> None:
        """Stop counting after a pause. A spiral that was told of stays open for the way out."""
        for episode in list(self.open):
            is_stale = now - episode.rounds[-1].time > rule.window_minutes * MINUTE
            if is_stale or len(episode.rounds) >= episodes.MAX_ROUNDS:
                self.end(episode, episodes.OPEN)

    def end(self, episode: Episode, outcome: str) -> None:
        self.open.remove(episode)
        episode.outcome = outcome
        if episode.warned_at:
            episode.survived = {}
            self._ended = [*self._ended, episode][-_MAX_LISTED:]

    def see(
        self,
        event: AgentEvent,
        changed: list[str],
        result: RunResult | None,
        rule: SpiralSettings,
        command: str = "",
    ) -> News:
        """The event `changed` files, and then came to a `result`, which `command` would repeat."""
        now = int(event.time)
        self.forget_stale(now, rule)
        before = [(each, len(each.rounds), each.warned_at) for each in self.open]
        if changed:
            self._changed(event.subagent, changed)
        if event.kind == events.PROMPT:
            self._prompted(event.text, now)
        elif result and result.failures:
            self._failed(event.subagent, result, now, rule.attempts, command)
        elif result and not result.failed:
            self._passed(event.subagent, result, now)
        if result and result.is_check and not event.subagent:
            self._note_failing(result)

        news = News()
        for episode, rounds, warned_at in before:
            if episode.warned_at and (len(episode.rounds) > rounds or episode.outcome):
                news.updated.append(episode.spiral())
                if not warned_at:
                    news.warning = news.updated[-1]
        return news

    def _note_failing(self, result: RunResult) -> None:
        if result.failed and not result.failures:
            return
        ran = [run.name for run in result.runs]
        self.failing = [name for name in self.failing or () if name not in ran]
        if result.failed:
            self.failing = [*self.failing, result.name][-_MAX_LISTED:]

    def _changed(self, subagent: str, paths: list[str]) -> None:
        others = [path for path in self.edited if path not in paths]
        self.edited = [*others, *filter(None, paths)][-_MAX_LISTED:]
        self.turn_has_changes = True
        code = [path for path in paths if not path.endswith(".md")]  # notes mend no check
        for episode in self.open:
            if episode.check:
                episode.add_change(episode.own_part(subagent, code))
            else:
                episode.add_change(episode.own_part(subagent, paths))

    def _prompted(self, text: str, now: int) -> None:
        follows_change, self.turn_has_changes = self.turn_has_changes, False
        if not follows_change and not self.open:
            return
        from vibe_hooks.signals.failures import prompts

        meaning, reports = prompts.meaning_of(text), self._find("", _USER)
        for episode in list(self.open):
            episode.is_sidelined = meaning == prompts.REQUEST
            # A failure that outlasts a new request is not what the changes are about.
            if episode.is_sidelined and (episode is reports or not episode.warned_at):
                self.end(episode, episodes.LEFT)
        if meaning in (prompts.REQUEST, prompts.GO_ON):
            return
        if reports is None and follows_change:
            self._begin("", _USER, now)
        elif reports and reports.changed:
            reports.add_round(now)
            is_told = any(each.warned_at >= reports.rounds[0].time for each in self.open)
            if meaning == prompts.STILL_FAILS and not is_told:
                reports.warned_at, reports.sure = max(now, 1), True

    def _failed(
        self, subagent: str, result: RunResult, now: int, needed: int, command: str
    ) -> None:
        episode = self._episode_for(subagent, result) or self._begin(subagent, result.name, now)
        if result.name == episode.check and (episode.changed or not episode.command):
            episode.command = command
        sign = episode.add_failed_run(result, now, needed)
        if sign == episodes.STUCK:
            episode.sure = True
        if sign == episodes.NO_SIGN or episode.warned_at:
            return
        if not any(each.warned_at for each in self._sharing_a_failure(subagent, result)):
            episode.warned_at = max(now, 1)

    def _episode_for(self, subagent: str, result: RunResult) -> Episode | None:
        """A check is known by what it prints, and else by what it runs."""
        named = self._find(subagent, result.name)
        sharing = self._sharing_a_failure(subagent, result)
        if sharing and named not in sharing:
            return sharing[0]
        return named

    def _sharing_a_failure(self, subagent: str, result: RunResult) -> list[Episode]:
        if not result.failures[0].name:
            return []  # many checks end in the same words
        own = [each for each in self.open if each.subagent == subagent]
        return [episode for episode in own if episode.is_repeated_by(result)]

    def _passed(self, subagent: str, result: RunResult, now: int) -> None:
        for episode in list(self.open):
            if episode.subagent == subagent and episode.is_settled_by(result):
                if episode.changed:
                    episode.add_round(now)
                    episode.rounds[-1].failures = 0
                self.end(episode, episodes.PASSED)

    def _find(self, subagent: str, check: str) -> Episode | None:
        for episode in self.open:
            if episode.subagent == subagent and check in episode.aliases:
                return episode
        return None

    def _begin(self, subagent: str, check: str, now: int) -> Episode:
        if len(self.open) >= _MAX_OPEN:
            self.end(min(self.open, key=lambda each: each.rounds[-1].time), episodes.OPEN)
        self._begun += 1
        self.open.append(Episode(f"{self._session}-{now}-{self._begun}", subagent, check, now))
        return self.open[-1]
