"""Runs the detector over a log, as the hooks would have run it over the session."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from vibe_hooks.agent import events
from vibe_hooks.agent.adapters.log_format import Logged
from vibe_hooks.agent.events import AgentEvent
from vibe_hooks.agent.failures.changes import changed_paths
from vibe_hooks.agent.failures.checks import result_of
from vibe_hooks.agent.failures.detector import Detector
from vibe_hooks.agent.failures.wording import failure_of
from vibe_hooks.agent.logs.reading import Log
from vibe_hooks.agent.places import is_below
from vibe_hooks.agent.shell import split_commands
from vibe_hooks.settings import SpiralSettings

if TYPE_CHECKING:
    from vibe_hooks.agent.failures.episodes import Episode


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
        if first is None:
            continue
        top = _top_of(first.event.cwd, folders)
        if top is None:
            found.is_elsewhere = True
            continue
        found.sessions.add(first.event.session or str(main.path))
        ordered = heapq.merge(chain([first], session), _one_by_one(others), key=_time_of)
        for spiral in _Session(rule, top).spirals_in(ordered):
            spiral.agent = main.agent
            is_apart = [log for log in others if spiral.episode["subagent"] in log.path.stem]
            spiral.log = str(
                (is_apart[0] if spiral.episode["subagent"] and is_apart else main).path
            )
            found.spirals.append(spiral)
    return found


def _top_of(cwd: str, folders: Sequence[str]) -> str | None:
    """The work tree that a session began in; None if it is none of these."""
    if not (folders and cwd):
        return cwd or "".join(folders[:1])
    real = str(Path(cwd).resolve())
    top = max((each for each in folders if is_below(real, each)), key=len, default=None)
    return top and (top if real == cwd else cwd.removesuffix(real[len(top) :]))


def _time_of(logged: Logged) -> float:
    return logged.event.time


def _one_by_one(logs: list[Log]) -> Iterator[Logged]:
    """Subagents do not bear on each other, so their logs need not all be open at once."""
    for log in sorted(logs, key=_start_of):
        yield from chain.from_iterable(log.sessions())


def _start_of(log: Log) -> float:
    with closing(Log(log.path).sessions()) as sessions:
        return next(map(_time_of, chain.from_iterable(sessions)), 0)


class _Session:
    """Feeds a session's events to a detector, and counts what each episode takes."""

    def __init__(self, rule: SpiralSettings, top: str) -> None:
        self._rule, self._top = rule, top
        self._detector = Detector({}, rule)
        # So far, by subagent. The main agent's take in those of all.
        self._steps: Counter[str] = Counter()
        self._tokens: Counter[str] = Counter()
        self._began: dict[tuple[object, ...], tuple[int, int]] = {}
        self._found: dict[tuple[object, ...], LoggedSpiral] = {}

    def spirals_in(self, session: Iterable[Logged]) -> list[LoggedSpiral]:
        seen = set()
        for event_id, event in session:
            key = hash((event.kind, event_id or event.time))
            if key in seen:
                continue
            seen.add(key)
            if event.kind in (events.INTENT, events.USAGE):
                for agent in {"", event.subagent}:
                    self._steps[agent] += event.kind == events.INTENT
                    self._tokens[agent] += event.tokens
            elif not event.text.startswith("vibe-hooks:"):  # our own reply, handed back
                self._see(event_id, event)
        return list(self._found.values())

    def _see(self, event_id: str, event: AgentEvent) -> None:
        commands = (
            split_commands(event.command, powershell=event.powershell) if event.command else []
        )
        result = result_of(event, commands)
        changed = changed_paths(event, commands, self._top, self._rule.exclude)
        if episode := self._detector.see(event, changed, result):
            failure = failure_of(episode, result)
            spiral = LoggedSpiral(episode, event.session, event_id, event.time, failure)
            self._found[_key(episode)] = spiral
        for episode in self._detector.open:
            self._began.setdefault(_key(episode), self._spent(episode))
        for episode in self._detector.updated:
            if episode["rounds"][-1][0] == int(event.time):
                spiral = self._found[_key(episode)]
                (steps, tokens), before = self._spent(episode), self._began[_key(episode)]
                spiral.steps, spiral.tokens = steps - before[0], tokens - before[1]

    def _spent(self, episode: Episode) -> tuple[int, int]:
        return self._steps[episode["subagent"]], self._tokens[episode["subagent"]]


def _key(episode: Episode) -> tuple[object, ...]:
    return episode["subagent"], episode["check"], episode["rounds"][0][0]
