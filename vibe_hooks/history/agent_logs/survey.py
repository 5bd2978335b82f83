"""Replays many logs side by side, and counts what several of them repeat once."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial

from vibe_hooks.history.agent_logs.finding import LogFiles
from vibe_hooks.history.agent_logs.reading import Log
from vibe_hooks.history.agent_logs.replay import LoggedSpiral, LogReplay, replay_log
from vibe_hooks.settings import SpiralSettings

_MAX_WORKERS = 4  # each takes some 35 MB
_BYTES_A_WORKER = 16 << 20  # less is read before another process has started


@dataclass
class LogSurvey:
    """What a set of logs came to. The spirals are in the order of their warnings."""

    logs: list[Log]
    sessions: int
    spirals: list[LoggedSpiral]


def replay_all(
    groups: Sequence[LogFiles], rule: SpiralSettings, folders: Sequence[str] = ()
) -> Iterator[LogReplay]:
    """One for each group, in their order."""
    replay = partial(replay_log, rule=rule, folders=folders)
    size = sum(os.path.getsize(path) for group in groups for path in group if path.exists())
    workers = min(_cores(), _MAX_WORKERS, len(groups), size // _BYTES_A_WORKER)
    if workers < 2:
        yield from map(replay, groups)
        return
    pool = ProcessPoolExecutor(workers)
    try:
        yield from pool.map(replay, groups, chunksize=1 + len(groups) // 200)
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def survey_of(replays: Iterable[LogReplay]) -> LogSurvey:
    logs, sessions, spirals = [], set(), []
    for replay in replays:
        if replay.sessions or not replay.is_elsewhere:
            logs += replay.logs
            sessions |= replay.sessions
            spirals += replay.spirals
    return LogSurvey(logs, len(sessions), each_once(spirals))


def each_once(spirals: Iterable[LoggedSpiral]) -> list[LoggedSpiral]:
    """Of a spiral in several logs, the longest telling.

    A resumed session repeats events at their old times, and a fork under the old session's id.
    """
    kept = []
    seen: set[tuple[str, object]] = set()
    for spiral in sorted(spirals, key=lambda each: -each.steps):
        keys: set[tuple[str, object]] = {(spiral.event_id, spiral.time)}
        if spiral.session:
            keys.add((spiral.event_id, spiral.session))
        if seen.isdisjoint(keys):
            kept.append(spiral)
        seen |= keys
    return sorted(kept, key=lambda each: each.time)
