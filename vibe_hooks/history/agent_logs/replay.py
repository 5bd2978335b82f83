"""Runs the detector over a log, as the hooks would have run it over the session."""

from __future__ import annotations

import heapq
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from vibe_hooks.adapters.log_format import Logged, LogReader
from vibe_hooks.disk import is_below, usable
from vibe_hooks.history.agent_logs.reading import Log
from vibe_hooks.settings import SpiralSettings
from vibe_hooks.signals.events import AgentEvent
from vibe_hooks.signals.failures.changes import changed_paths
from vibe_hooks.signals.failures.checks import result_of
from vibe_hooks.signals.failures.episodes import LEFT, failure_of
from vibe_hooks.signals.failures.watch import FailureWatch
from vibe_hooks.signals.shell import split_commands

if TYPE_CHECKING:
    from vibe_hooks.signals.failures.episodes import Episode

_split = lru_cache(maxsize=64)(split_commands)  # agents run the same lines again and again


@dataclass
class LoggedSpiral:
    """An episode that the hook would have warned of, and what it took from its first failure on."""

    episode: Episode
    session: str
    event_id: str  # of the event on which the hook would have spoken
    time: float  # of that event
    failure: str
    log: str = ""
    agent: str = ""
    steps: int = 0  # tool calls
    tokens: int = 0  # read, from the cache too, and written


@dataclass
class LogReplay:
    """What one session's files, or one database, came to."""

    logs: list[Log]
    sessions: set[str] = field(default_factory=set)
    spirals: list[LoggedSpiral] = field(default_factory=list)
    is_elsewhere: bool = False  # it has a session of another folder


def replay_log(paths: Sequence[Path], rule: SpiralSettings, folders: Sequence[str]) -> LogReplay:
    """`paths` are a log and its subagents' logs. With `folders`, only sessions begun in those."""
    main, *others = logs = [Log(path) for path in paths]
    found = LogReplay(logs)
    for session in main.sessions():
        first = next(session, None)
        if first is None or main.reader is None:
            continue
        top = _top_of(main.reader, folders)
        if top is None:
            found.is_elsewhere = True
            continue
        found.sessions.add(main.reader.session or str(main.path))
        ordered: Iterable[Logged] = chain([first], session)
        if others:
            ordered = heapq.merge(ordered, _one_by_one(others), key=_time_of)
        for spiral in _Session(rule, top).spirals_in(ordered):
            spiral.agent = main.agent
            own = f"agent-{spiral.episode['subagent']}"
            spiral.log = str(next((log for log in others if log.path.stem == own), main).path)
            found.spirals.append(spiral)
    for log in logs:
        log.reader = None  # it need not travel to another process
    return found


def _top_of(reader: LogReader, folders: Sequence[str]) -> str | None:
    """The work tree that a session began in; None if it is none of these."""
    cwd = usable(reader.cwd)
    if not (folders and reader.names_its_folder):
        return cwd or "".join(folders[:1])
    real = os.path.realpath(cwd) if os.path.isabs(cwd) else ""
    top = max((each for each in folders if is_below(real, each)), key=len, default=None)
    return top and cwd.removesuffix(real[len(top) :])  # as the log spells it


def _time_of(logged: Logged) -> float:
    return logged.time


def _one_by_one(logs: list[Log]) -> Iterator[Logged]:
    """Subagents do not bear on each other, so their logs need not all be open at once."""
    for log in sorted(logs, key=_start_of):
        yield from chain.from_iterable(log.sessions())


def _start_of(log: Log) -> float:
    with closing(Log(log.path).sessions()) as sessions:
        return next(map(_time_of, chain.from_iterable(sessions)), 0)


class _Session:
    """Feeds a session's events to the detector, and counts what each episode takes."""

    def __init__(self, rule: SpiralSettings, top: str) -> None:
        self._rule, self._top = rule, top
        self._watch = FailureWatch({}, rule)
        # So far, by subagent. The main agent's take in those of all.
        self._steps: dict[str, int] = defaultdict(int)
        self._tokens: dict[str, int] = defaultdict(int)
        # By an episode's `id`. Each value holds its episode, so that no id is used again.
        self._starts: dict[int, _Start] = {}
        self._found: dict[int, LoggedSpiral] = {}

    def spirals_in(self, session: Iterable[Logged]) -> list[LoggedSpiral]:
        seen = set()
        for logged in session:
            if hash(logged.id) in seen:
                continue
            seen.add(hash(logged.id))
            if logged.event:
                self._see(logged.id, logged.event)
                continue
            for agent in ("", logged.subagent) if logged.subagent else ("",):
                self._steps[agent] += logged.steps
                self._tokens[agent] += logged.tokens
        return list(self._found.values())

    def _see(self, event_id: str, event: AgentEvent) -> None:
        commands = _split(event.command, powershell=event.powershell)
        result = result_of(event, commands)
        changed = changed_paths(event, commands, self._top, self._rule.exclude)
        if not (result or changed or event.text):
            return
        if episode := self._watch.see(event, changed, result):
            failure = failure_of(episode, result)
            spiral = LoggedSpiral(episode, event.session, event_id, event.time, failure)
            self._found[id(episode)] = spiral
        for episode in self._watch.updated:
            if episode["outcome"] != LEFT:
                spiral, start = self._found[id(episode)], self._starts[id(episode)]
                spiral.steps = self._steps[episode["subagent"]] - start.steps
                spiral.tokens = self._tokens[episode["subagent"]] - start.tokens
        self._starts = {
            id(each): self._starts.get(id(each)) or self._start(each) for each in self._watch.open
        }

    def _start(self, episode: Episode) -> _Start:
        return _Start(episode, self._steps[episode["subagent"]], self._tokens[episode["subagent"]])


@dataclass
class _Start:
    """What the session had taken when an episode began."""

    episode: Episode
    steps: int
    tokens: int
