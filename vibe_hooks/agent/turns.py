"""Journals each turn in which the agent worked, from which its sessions are later folded."""

from __future__ import annotations

from vibe_hooks import clock
from vibe_hooks.signals import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.context import HookContext

_MAX_PATHS = 50


def note_step(context: HookContext) -> None:
    """A prompt, an edit or a command's end."""
    has_worked = bool(context.files)
    if context.commands:
        from vibe_hooks.signals.failures.checks import name_of

        has_worked = any(map(name_of, context.commands))
    with context.memory as memory:
        turn = memory.session.get("turn")
        if not turn or (context.event.kind == events.PROMPT and not turn["has_worked"]):
            turn = {"started": context.event.time, "paths": [], "has_worked": False}
        paths = dict.fromkeys([*turn["paths"], *filter(None, map(context.relative, context.files))])
        turn["paths"] = list(paths)[:_MAX_PATHS]
        turn["has_worked"] |= has_worked
        memory.session["turn"] = turn


def record_turn(context: HookContext) -> None:
    """At a stop, or at the session's end."""
    event = context.event
    if event.subagent or not context.repo:
        return
    is_last = event.kind == events.END
    with context.memory as memory:
        turn = memory.session.pop("turn", {})
        is_due = turn.get("has_worked") or (is_last and memory.session.get("has_turns"))
        memory.session["has_turns"] = not is_last and (is_due or memory.session.get("has_turns"))
    if not is_due:
        return
    from vibe_hooks.agent.failures import detector_of
    from vibe_hooks.store.journal import Journal
    from vibe_hooks.store.kinds import AGENT_TURN

    detector, started = detector_of(context), turn.get("started", event.time)
    spirals = [
        {
            "path": spiral.path,
            "attempts": spiral.count,
            "minutes": spiral.minutes,
            "began": clock.iso(spiral.attempts[0].time),
        }
        for spiral in detector.spirals
        if spiral.attempts[-1].time >= int(started)
    ]
    fields = {
        "agent": event.client,
        "agent_session": event.session,
        "work_tree": context.repo.work_tree_name,
        "started": clock.iso(started),
        "paths": turn.get("paths", []),
        "spirals": spirals,
        "failing": None if detector.failing is None else bool(detector.failing),
        "ended": is_last,
    }
    Journal.of(context.repo).append(AGENT_TURN, fields, durable=False)
