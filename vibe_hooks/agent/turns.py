"""Journals each turn in which the agent worked, from which its sessions are later folded."""

from __future__ import annotations

from vibe_hooks import clock
from vibe_hooks.signals import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.context import HookContext
    from vibe_hooks.signals.spirals import Spiral

_MAX_PATHS = 50


def note_step(context: HookContext) -> None:
    """A prompt, an edit or a command's end."""
    has_worked = bool(context.files)
    if context.commands:
        from vibe_hooks.signals.failures.programs import invocation_of

        has_worked = any(map(invocation_of, context.commands))
    edited = list(filter(None, map(context.relative, context.files)))
    with context.memory as memory:
        is_new_turn = context.event.kind == events.PROMPT and not memory.turn_has_worked
        if is_new_turn or not memory.turn_started:
            memory.turn_started = context.event.time
        memory.turn_paths = list(dict.fromkeys(memory.turn_paths + edited))[:_MAX_PATHS]
        memory.turn_has_worked |= has_worked


def record_turn(context: HookContext) -> None:
    """At a stop, or at the session's end."""
    event = context.event
    if event.subagent or not context.repo:
        return
    is_last = event.kind == events.END
    with context.memory as memory:
        started, paths = memory.turn_started or event.time, memory.turn_paths
        is_due = memory.turn_has_worked or (is_last and memory.has_turns)
        memory.turn_started, memory.turn_paths, memory.turn_has_worked = 0.0, [], False
        memory.has_turns = not is_last and (is_due or memory.has_turns)
        if not is_due:
            return
        watch = memory.watch
    from vibe_hooks.store.journal import Journal
    from vibe_hooks.store.kinds import AGENT_TURN

    failing = None
    if watch.failing is not None:
        failing = bool(watch.failing)
    spirals = [each for each in watch.spirals if each.last_attempt.time >= int(started)]
    fields = {
        "agent": event.client,
        "agent_session": event.session,
        "work_tree": context.repo.work_tree_name,
        "started": clock.iso(started),
        "paths": paths,
        "spirals": [_summary(spiral) for spiral in spirals if spiral.sure],
        "failing": failing,
        "ended": is_last,
    }
    Journal.of(context.repo).append(AGENT_TURN, fields, durable=False)


def _summary(spiral: Spiral) -> dict[str, object]:
    return {
        "path": spiral.path,
        "attempts": spiral.count,
        "minutes": spiral.minutes,
        "began": clock.iso(spiral.attempts[0].time),
    }
