"""Runs the detector over a log, as the hooks would have run it over the session."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from pathlib import Path

from vibe_hooks.adapters.log_format import Logged
from vibe_hooks.history.agent_logs.reading import Log
from vibe_hooks.history.agent_logs.scope import LogScope
from vibe_hooks.settings import SpiralSettings
from vibe_hooks.signals.events import AgentEvent
from vibe_hooks.signals.failures.changes import changed_paths, without_excluded
from vibe_hooks.signals.failures.checks import result_of
from vibe_hooks.signals.failures.episodes import LEFT
from vibe_hooks.signals.failures.watch import FailureWatch
from vibe_hooks.signals.shell import split_commands
from vibe_hooks.signals.spirals import Spiral

_split = lru_cache(maxsize=64)(split_commands)  # agents run the same lines again and again


@dataclass
class LogWarning:
    """A warning that the hook would have given, and what its spiral took from the first failure."""

    spiral: Spiral  # as it stood in the end
    session: str
    event_id: str  # of the event on which the hook would have spoken
    time: float  # of that event
    failure: str
    subagent: str = ""
    log: str = ""
    agent: str = ""
    steps: int = 0  # tool calls
    tokens: int = 0  # read, from the cache too, and written


@dataclass
class LogReplay:
    """What one session's files, or one database, came to."""

    logs: list[Log]
    sessions: set[str] = field(default_factory=set)
    warnings: list[LogWarning] = field(default_factory=list)
    is_elsewhere: bool = False  # it has a session of another folder


def replay_log(paths: Sequence[Path], rule: SpiralSettings, scope: LogScope) -> LogReplay:
    """`paths` are a log and its subagents' logs. Only sessions within `scope` count."""
    main, *others = logs = [Log(path) for path in paths]
    found = LogReplay(logs)
    by_name = {log.path.stem: log for log in others}
    for session in main.sessions():
        first = next(session, None)
        if first is None or main.reader is None:
            continue
        top = scope.top_of(main.reader)
        if top is None and scope.may_have_been_ours(main.reader):
            main.problem = "its folder is gone, and it does not say which repository it was about"
            continue
        if top is None:
            found.is_elsewhere = True
            continue
        found.sessions.add(main.reader.session or str(main.path))
        ordered: Iterable[Logged] = chain([first], session)
        if others:
            ordered = heapq.merge(ordered, _one_by_one(others), key=_time_of)
        for warning in _Session(rule, top).warnings_in(ordered):
            log = by_name.get(f"agent-{warning.subagent}", main)
            found.warnings.append(replace(warning, agent=main.agent, log=str(log.path)))
    for log in logs:
        log.reader = None  # it need not travel to another process
    return found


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
        self._watch = FailureWatch()
        # So far, by subagent. The main agent's take in those of all.
        self._steps: dict[str, int] = defaultdict(int)
        self._tokens: dict[str, int] = defaultdict(int)
        # By a spiral's id: its subagent, and that one's steps and tokens when it began.
        self._starts: dict[str, tuple[str, int, int]] = {}
        self._found: dict[str, LogWarning] = {}

    def warnings_in(self, session: Iterable[Logged]) -> list[LogWarning]:
        seen = set()
        for logged in session:
            if hash(logged.id) in seen:
                continue
            seen.add(hash(logged.id))
            if logged.event:
                self._see(logged.id, logged.event)
                continue
            for agent in {"", logged.subagent}:
                self._steps[agent] += logged.steps
                self._tokens[agent] += logged.tokens
        return list(self._found.values())

    def _see(self, event_id: str, event: AgentEvent) -> None:
        commands = _split(event.command, powershell=event.powershell)
        result = result_of(event, commands)
        changed = without_excluded(changed_paths(event, commands, self._top), self._rule.exclude)
        if not (result or changed or event.text):
            return
        news = self._watch.see(event, changed, result, self._rule)
        if spiral := news.warning:
            failure = "".join(spiral.last_attempt.failing[:1])
            warning = LogWarning(spiral, event.session, event_id, event.time, failure)
            self._found[spiral.id] = warning
        for spiral in news.updated:
            subagent, steps, tokens = self._starts[spiral.id]
            warning = self._found[spiral.id]
            warning.subagent = subagent
            if spiral.outcome != LEFT:
                warning.steps = self._steps[subagent] - steps
                warning.tokens = self._tokens[subagent] - tokens
            # No hook follows it, so it is over unless its check passed.
            warning.spiral = spiral.replace(is_open=False, outcome=spiral.outcome or LEFT)
        for episode in self._watch.open:
            subagent = episode.subagent
            start = subagent, self._steps[subagent], self._tokens[subagent]
            self._starts.setdefault(episode.id, start)
