"""All that is known of the agents' spirals in a repository, for reports. Never for a hook."""

from __future__ import annotations

import marshal
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from vibe_hooks import __version__
from vibe_hooks.clock import MINUTE
from vibe_hooks.disk import read_checked, write_checked
from vibe_hooks.git.hook_setup import work_trees
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.agent_logs.finding import LogFiles, logs_kept
from vibe_hooks.history.agent_logs.replay import LoggedSpiral
from vibe_hooks.history.agent_logs.survey import each_once, replay_all
from vibe_hooks.history.agent_spirals import recorded_spirals
from vibe_hooks.settings import load_settings
from vibe_hooks.signals.failures.episodes import spiral_of
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.store.journal import state_dir


def agent_spirals(repo: Repository, since: float, until: float | None = None) -> list[Spiral]:
    """Those that the hooks warned of or would have, each once, in the order of their warnings."""
    live = recorded_spirals(repo, since)
    logged = (spiral_of(each.episode) for each in _logged(repo, since))
    found = live + [each for each in logged if not any(_is_same(each, other) for other in live)]
    due = [each for each in found if since <= each.warned_at <= (until or each.warned_at)]
    return sorted(due, key=lambda each: each.warned_at)


def _is_same(one: Spiral, other: Spiral) -> bool:
    """A hook's clock and a log's differ by a moment, and a hook may have come late to a session."""
    starts = max(one.attempts[0].time, other.attempts[0].time)
    ends = min(one.last_attempt.time, other.last_attempt.time)
    return one.evidence[0].text == other.evidence[0].text and starts <= ends + MINUTE


def _logged(repo: Repository, since: float) -> list[LoggedSpiral]:
    """A log is read again only if it has changed."""
    rule, folders = load_settings(repo.root).spiral, list(map(str, work_trees(repo)))
    path = os.path.join(state_dir(repo), "agent-logs")
    made_under = (__version__, folders, rule.attempts, rule.window_minutes, tuple(rule.exclude))
    stored = read_checked(path)
    stamp, kept = marshal.loads(stored) if stored else (None, {})
    known: dict[object, list[dict[str, Any]]] = kept if stamp == made_under else {}
    states = {group: _state_of(group) for group in logs_kept(folders)}
    recent = [group for group, state in states.items() if state and max(state)[0] >= since]
    unknown = [group for group in recent if states[group] not in known]
    for group, replay in zip(unknown, replay_all(unknown, rule, folders), strict=True):
        # The failure's name is part of an output, which we never store.
        known[states[group]] = [vars(replace(each, failure="")) for each in replay.spirals]
    if unknown and os.path.isdir(state_dir(repo)):
        current = {state: known[state] for state in states.values() if state in known}
        write_checked(path, marshal.dumps((made_under, current), 4))
    return each_once(LoggedSpiral(**fields) for group in recent for fields in known[states[group]])


def _state_of(group: LogFiles) -> tuple[tuple[float, int, int], ...]:
    """Each file's time of change, size and number. A database changes in its `-wal` first."""
    found = []
    for path in (*group, Path(f"{group[0]}-wal")):
        with suppress(OSError):
            status = os.stat(path)
            found.append((status.st_mtime, status.st_size, status.st_ino))
    return tuple(found)
