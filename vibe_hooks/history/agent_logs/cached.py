"""Keeps what was made of each log, so that a log is read again only once it has changed."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from vibe_hooks.git.repository import Repository
from vibe_hooks.history.agent_logs.finding import LogFiles, logs_kept
from vibe_hooks.history.agent_logs.scope import LogScope
from vibe_hooks.store.derived import derived


def from_each_log(
    repo: Repository,
    table: str,
    stamp: object,
    since: float,
    read: Callable[[list[LogFiles], LogScope], Iterable[Any]],
) -> list[Any]:
    """A plain value for each log written to since then. `read` gives one for each that it gets."""
    scope = LogScope.of(repo)
    cache = derived(repo, table, (stamp, scope.stamp))
    known: dict[object, Any] = cache.get() or {}
    states = {group: _state_of(group) for group in logs_kept(scope.folders)}
    recent = [group for group, state in states.items() if state and max(state)[0] >= since]
    unknown = [group for group in recent if states[group] not in known]
    if unknown:
        for group, value in zip(unknown, read(unknown, scope), strict=True):
            known[states[group]] = value
        cache.put("", {state: known[state] for state in states.values() if state in known})
    return [known[states[group]] for group in recent]


def _state_of(group: LogFiles) -> tuple[tuple[float, int, int], ...]:
    """Each file's time of change, size and number. A database changes in its `-wal` first."""
    found = []
    for path in (*group, Path(f"{group[0]}-wal")):
        with suppress(OSError):
            status = os.stat(path)
            found.append((status.st_mtime, status.st_size, status.st_ino))
    return tuple(found)
