"""Finds stumbles in agents' logs."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any
from zlib import crc32

from vibe_hooks.adapters.log_format import Logged
from vibe_hooks.history.agent_logs.finding import LogFiles
from vibe_hooks.history.agent_logs.reading import Log
from vibe_hooks.history.agent_logs.scope import LogScope
from vibe_hooks.history.agent_logs.workers import read_all
from vibe_hooks.learnings.stumbles import reading
from vibe_hooks.learnings.stumbles.evidence import StumbleSighting
from vibe_hooks.learnings.stumbles.watch import StumbleWatch
from vibe_hooks.signals.shell import split_commands
from vibe_hooks.store.records import read_as

#: In plain values, so that it can be cached: a session's id, its last time, its sightings, and
#: the checksums of all that it used without stumbling.
LoggedSession = tuple[str, float, list[dict[str, Any]], set[int]]


def read_logs(groups: list[LogFiles], scope: LogScope) -> Iterator[list[LoggedSession]]:
    """The sessions of each group."""
    return read_all(partial(_sessions_in, scope=scope), groups)


def sightings_in(sessions: Iterable[LoggedSession]) -> list[StumbleSighting]:
    """Each stumble once a session, and each session in which the same thing worked."""
    sessions = list(sessions)
    met: dict[tuple[str, str], StumbleSighting] = {}
    for _, _, stored, _ in sessions:
        for fields in stored:
            sighting = read_as(StumbleSighting, fields)
            place = (sighting.session, sighting.stumble.key)
            if sighting.remedy or place not in met:
                met[place] = sighting
    stumbles = {sighting.stumble.key: sighting.stumble for sighting in met.values()}
    worked = []
    for key, stumble in stumbles.items():
        checksum = _checksum(key)
        for session, time, _, used in sessions:
            if checksum in used:
                worked.append(StumbleSighting.of(stumble, session, time, worked=True))
    return [*met.values(), *worked]


def _checksum(key: str) -> int:
    return crc32(key.encode(errors="replace"))


def _sessions_in(group: LogFiles, scope: LogScope) -> list[LoggedSession]:
    main, *subagents = [Log(path) for path in group]
    found = []
    for session in main.sessions():
        first = next(session, None)
        if first is None or main.reader is None or scope.top_of(main.reader) is None:
            continue
        name = main.reader.session or str(main.path)
        others = (logged for log in subagents for each in log.sessions() for logged in each)
        found.append(_follow(name, chain([first], session, others)))
    return found


def _follow(name: str, session: Iterable[Logged]) -> LoggedSession:
    watch = StumbleWatch()
    sightings = []
    used: set[int] = set()
    last_time = 0.0
    for logged in session:
        last_time = max(last_time, logged.time)
        event = logged.event
        if event is None or not event.command:
            continue
        commands = split_commands(event.command, powershell=event.powershell)
        seen = watch.see(event, commands)
        for stumble, remedy in seen:
            sightings.append(vars(StumbleSighting.of(stumble, name, event.time, remedy=remedy)))
        if all(remedy for _, remedy in seen) and reading.surely_worked(event):
            used.update(map(_checksum, reading.things_used(event, commands)))
    return name, last_time, sightings, used
