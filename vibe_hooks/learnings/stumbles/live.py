"""Records stumbles from an agent's hook, so that they outlive the client's logs."""

from __future__ import annotations

from vibe_hooks.learnings.stumbles import reading
from vibe_hooks.learnings.stumbles.reading import Stumble
from vibe_hooks.learnings.stumbles.watch import StumbleWatch
from vibe_hooks.store.derived import derived

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from vibe_hooks.git.repository import Repository
    from vibe_hooks.learnings.stumbles.watch import Unsolved
    from vibe_hooks.signals.events import AgentEvent
    from vibe_hooks.signals.shell import Command

    #: Of a session: its unsolved stumbles, and a mark for each record that it has made.
    _Kept = tuple[list[Unsolved], list[tuple[str, str, bool]]]

_SESSIONS_KEPT = 16
_MAX_RECORDS = 40  # of one session


def record_stumbles(repo: Repository, event: AgentEvent, commands: Sequence[Command]) -> None:
    """Note what a command stumbled over or mended, and which known stumble it did not meet."""
    if not commands:
        return
    sessions = derived(repo, "stumbling-sessions", most=_SESSIONS_KEPT)
    kept: _Kept = sessions.get(event.session) or ([], [])
    unsolved, recorded = kept
    watch = StumbleWatch(unsolved)
    seen = watch.see(event, commands)
    found = [(stumble, remedy, False) for stumble, remedy in seen]
    if all(remedy for _, remedy in seen):
        found += [(stumble, "", True) for stumble in _known_that_worked(repo, event, commands)]
    records = []
    for stumble, remedy, worked in found:
        mark = (stumble.key, remedy, worked)
        if mark not in recorded and len(recorded) < _MAX_RECORDS:
            recorded.append(mark)
            about = {"what": stumble.kind, "command": stumble.command, "name": stumble.name}
            records.append(about | {"remedy": remedy, "worked": worked, "session": event.session})
    if records:
        from vibe_hooks.store.journal import Journal
        from vibe_hooks.store.kinds import STUMBLE

        Journal.of(repo).extend(STUMBLE, records, durable=False)
    if records or watch.unsolved != unsolved:
        sessions.put(event.session, (watch.unsolved, recorded))


def keep_known(repo: Repository, stumbles: Iterable[Stumble]) -> None:
    """Tell the hook which stumbles to look out for, since it reads no journal."""
    known = sorted({(each.kind, each.command, each.name) for each in stumbles})
    table = derived(repo, "known-stumbles")
    if known != (table.get() or []):
        table.put("", known)


def _known_that_worked(
    repo: Repository, event: AgentEvent, commands: Sequence[Command]
) -> list[Stumble]:
    known = derived(repo, "known-stumbles").get()
    if not known or not reading.surely_worked(event):
        return []
    used = reading.things_used(event, commands)
    stumbles = [Stumble(*fields) for fields in known]
    return [stumble for stumble in stumbles if stumble.key in used]
