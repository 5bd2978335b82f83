"""Tells this agent's changes from everybody else's, and files them under each open episode.

A change is the agent's if one of its tools named the file, or if it was made while one of its
commands that can edit was running. Where neither explains a round, the work tree decides.
"""

from __future__ import annotations

import os
import time

from vibe_hooks.agent import edit_marks
from vibe_hooks.history.checkpoint_recorder import Recorder
from vibe_hooks.signals import events
from vibe_hooks.signals.failures.changes import UNNAMED, brings_other_changes, is_scratch, may_edit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from vibe_hooks.agent.context import HookContext
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.history.checkpoint_recorder import Change
    from vibe_hooks.signals.failures.episodes import Episode

    #: From when to when, and which agent was editing; None if a change then was nobody's attempt.
    Period = tuple[float, float, str | None]

_MAX_PERIODS = 100
_MAX_OWN = 200
_CLOCK_SLACK = 0.005  # a file's time comes from a clock that ticks every few milliseconds


class AttemptLog:
    """One session's changes since a check began to fail. `stored` is from an earlier hook."""

    def __init__(self, context: HookContext, repo: Repository, stored: dict[str, Any]) -> None:
        self._context = context
        self._repo = repo
        self._subagent = context.event.subagent
        self._now = time.time_ns() / 1e9
        self._recorder = Recorder(repo, context.settings.checkpoints, stored.get("recorder"))
        self._scanned_at: float = stored.get("scanned_at", 0.0)
        self._last_event: float = stored.get("last_event", self._now)
        #: By subagent: the files that its running tool names, if they were looked at before it.
        self._running: dict[str, list[str]] = stored.get("running", {})
        self._periods: list[Period] = stored.get("periods", [])
        self._named: list[str] = stored.get("named", [])  # the files that its tools have changed
        self._has_named: bool = stored.get("has_named", False)  # since the last scan
        #: By episode: the changes of each attempt, and last those since its last round.
        self._changes: dict[str, list[list[Change]]] = stored.get("changes", {})

    def stored(self) -> dict[str, Any]:
        return {
            "recorder": self._recorder.stored(),
            "scanned_at": self._scanned_at,
            "last_event": self._now,
            "running": self._running,
            "periods": self._periods[-_MAX_PERIODS:],
            "named": self._named[-_MAX_OWN:],
            "has_named": self._has_named,
            "changes": self._changes,
        }

    def before_tool(self, episodes: list[Episode]) -> None:
        """What has changed up to now was not changed by this tool."""
        paths = self._paths_of_tool()
        self._file_by_time(episodes, self._recorder.look_at(paths + self._named))
        self._running[self._subagent] = paths

    def after_event(self, episodes: list[Episode]) -> list[str]:
        """File what the event is seen to have changed, and return those paths."""
        event = self._context.event
        if event.kind == events.PROMPT:
            self._periods.append((self._last_event, self._now, None))  # the agent was waiting
            return []
        paths = self._paths_of_tool()
        seen_before = self._running.pop(self._subagent, [])
        if event.command and seen_before:
            paths = seen_before  # afterwards, a client names the folder in which the shell ended
        changes = self._recorder.look_at(paths)
        if event.edits:
            changes = [self._as_edited(change) for change in changes]
        self._file(episodes, self._subagent, changes)
        self._has_named |= bool(changes)
        if self._note_period(paths):
            changes += self._file_by_time(episodes, self._recorder.look_at(self._named))
        changed = [path for path, _, _ in changes]
        self._named = list(dict.fromkeys(self._named + changed))
        return changed

    def _note_period(self, paths: list[str]) -> bool:
        """Say whose the changes during this tool are. Returns whether they are the agent's."""
        context = self._context
        started = None
        if context.commands:
            started = edit_marks.take_start(self._repo, context.event)
        period = started or self._last_event, self._now
        failing = ""
        if context.result and context.result.failures:
            failing = context.result.name
        # A folder, a pattern, or a tool that does not say which file it edits.
        is_vague = UNNAMED in context.event.paths or not all(map(self._recorder.stamp, paths))
        if any(map(brings_other_changes, context.commands)):
            self._periods.append((*period, None))
        elif is_vague or any(may_edit(command, failing) for command in context.commands):
            self._periods.append((*period, self._subagent))
            return True
        elif started and not paths:
            self._periods.append((*period, None))  # a check's own output, or a person's edit
        return False

    def scan(self, episodes: list[Episode]) -> list[str]:
        """Take the checkpoint. Returns the agent's changed files that none of its tools named."""
        changes = self._recorder.scan()
        found: list[str] = []
        if self._scanned_at and changes:
            found = self._attribute(episodes, changes)
        self._scanned_at, self._periods, self._has_named = self._now, [], False
        return found

    def close_rounds(self, episodes: list[Episode]) -> None:
        """Give each episode a list of changes for each of its rounds, and one for the next."""
        for episode in episodes:
            attempts = self._changes.setdefault(episode.id, [])
            while len(attempts) <= len(episode.rounds):
                attempts.append([])

    def forget_others(self, episodes: list[Episode]) -> None:
        self._changes = {each.id: self._changes[each.id] for each in episodes}

    def keep(self, episode_id: str) -> str:
        """The id under which `history.checkpoints` finds an episode's changes."""
        if not self._context.settings.checkpoints.enabled or episode_id not in self._changes:
            return ""
        from vibe_hooks.inputs.json_object import spell
        from vibe_hooks.store.kept_contents import keep_content

        return keep_content(self._repo, spell({"attempts": self._changes[episode_id]}).encode())

    def earlier_twin(self, episode_id: str) -> int | None:
        """The number of an earlier attempt whose code is that of the latest one."""
        attempts = self._changes.get(episode_id, [])[:-1]
        latest = {path: after for attempt in attempts for path, _, after in attempt}
        state = dict(latest)
        for number in range(len(attempts) - 1, 0, -1):
            for path, before, _ in reversed(attempts[number]):
                state[path] = before
            if state == latest and attempts[-1]:
                return number - 1
        return None

    def _paths_of_tool(self) -> list[str]:
        context = self._context
        named = context.files
        if context.commands:
            named = [path for path in context.written if "$" not in path]
        return [path for path in map(context.relative, named) if path and not is_scratch(path)]

    def _as_edited(self, change: Change) -> Change:
        """An edit's own replacements tell what the file was, whoever else has changed it."""
        context = self._context
        edits = []
        for edit in context.event.edits:
            if os.path.basename(edit.path) == os.path.basename(change[0]):
                edits.append((edit.old or "", edit.new))
        # A script may have changed it since the last scan, and then that was this agent too.
        has_scripted = any(who is not None for _, _, who in self._periods)
        if not edits or (has_scripted and change[0] not in self._named):
            return change
        return self._recorder.content_before(change, edits)

    def _editors_of(self, path: str) -> list[str | None]:
        """Who was at work when the file was last changed."""
        at = self._recorder.changed_at(path)
        return [who for start, end, who in self._periods if start - _CLOCK_SLACK <= at <= end]

    def _file_by_time(self, episodes: list[Episode], changes: list[Change]) -> list[Change]:
        """File those that were made while one of the agent's commands was editing."""
        own = []
        for change in self._not_by_others(changes):
            editors = self._editors_of(change[0])
            if editors and editors[-1] is not None:
                self._file(episodes, editors[-1], [change])
                own.append(change)
        return own

    def _not_by_others(self, changes: list[Change]) -> list[Change]:
        if not changes:
            return []
        stamps = {path: self._recorder.stamp(path) for path, _, _ in changes}
        taken = edit_marks.edited_by_others(self._repo, self._context.event.session, stamps)
        return [each for each in changes if each[0] not in taken and not is_scratch(each[0])]

    def _attribute(self, episodes: list[Episode], changes: list[Change]) -> list[str]:
        from vibe_hooks.signals.paths import is_lock

        since = self._scanned_at - _CLOCK_SLACK
        changes = [each for each in changes if self._recorder.changed_at(each[0]) >= since]
        own = self._file_by_time(episodes, changes)
        found = [path for path, _, _ in own if self._is_code(path)]
        for change in self._not_by_others([each for each in changes if each not in own]):
            path = change[0]
            if is_lock(path) and self._has_named and path not in self._recorder.clean:
                self._file(episodes, self._subagent, [change])  # a check brought it up to date
            elif self._is_code(path) and not self._has_named and not self._editors_of(path):
                found += self._guess(episodes, change)
        return found

    def _is_code(self, path: str) -> bool:
        """What a program writes as it runs makes no round."""
        from vibe_hooks.signals.paths import is_generated, is_source

        if is_generated(path):
            return False
        return is_source(path) or path not in self._recorder.untracked

    def _guess(self, episodes: list[Episode], change: Change) -> list[str]:
        """Some tool of which we hear nothing made this round's change, or else a person did."""
        path = change[0]
        if path.endswith(".md") or (path in self._recorder.clean and path not in self._named):
            return []  # notes, or somebody's commit
        if self._named and path not in self._named:
            # This agent's tools do name their files, so the change is not for us to take back.
            return [UNNAMED]
        self._file(episodes, self._subagent, [change])
        return [path]

    def _file(self, episodes: list[Episode], subagent: str, changes: list[Change]) -> None:
        self.close_rounds(episodes)
        for episode in episodes:
            pending = self._changes[episode.id][-1]
            for path, before, after in changes:
                if not episode.own_part(subagent, [path]):
                    continue
                earlier = [each for each in pending if each[0] == path]
                if earlier and earlier[-1][2] == before:
                    pending.remove(earlier[-1])
                    before = earlier[-1][1]
                pending.append((path, before, after))
