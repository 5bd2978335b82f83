"""Replays many logs side by side, and counts what several of them repeat once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from vibe_hooks.history.agent_logs.finding import LogFiles
from vibe_hooks.history.agent_logs.reading import Log
from vibe_hooks.history.agent_logs.replay import LogReplay, LogWarning, replay_log
from vibe_hooks.history.agent_logs.scope import LogScope
from vibe_hooks.history.agent_logs.workers import read_all
from vibe_hooks.settings import SpiralSettings


@dataclass
class LogSurvey:
    """What a set of logs came to. The warnings are in the order of their times."""

    logs: list[Log]
    sessions: int
    warnings: list[LogWarning]


def replay_all(
    groups: Sequence[LogFiles], rule: SpiralSettings, scope: LogScope
) -> Iterator[LogReplay]:
    """One for each group, in their order."""
    return read_all(partial(replay_log, rule=rule, scope=scope), groups)


def survey_of(replays: Iterable[LogReplay]) -> LogSurvey:
    logs, sessions, warnings = [], set(), []
    for replay in replays:
        if replay.sessions or not replay.is_elsewhere:
            logs += replay.logs
            sessions |= replay.sessions
            warnings += replay.warnings
    return LogSurvey(logs, len(sessions), each_once(warnings))


def each_once(warnings: Iterable[LogWarning]) -> list[LogWarning]:
    """Of a spiral in several logs, the longest telling.

    A resumed session repeats events at their old times, and a fork under the old session's id.
    """
    kept = []
    seen: set[tuple[str, object]] = set()
    for warning in sorted(warnings, key=lambda each: -each.steps):
        keys: set[tuple[str, object]] = {(warning.event_id, warning.time)}
        if warning.session:
            keys.add((warning.event_id, warning.session))
        if seen.isdisjoint(keys):
            kept.append(warning)
        seen |= keys
    return sorted(kept, key=lambda each: each.time)
