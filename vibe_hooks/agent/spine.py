"""Journals the agent's steps for a research project's spine: paths and programs, nothing more."""

from __future__ import annotations

from vibe_hooks.agent import places
from vibe_hooks.research.files.spine_steps import record_step
from vibe_hooks.signals import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.context import HookContext


def log_step(context: HookContext) -> None:
    if context.event.kind == events.COMPACTING:
        _log(context, "COMPACT_SNAPSHOT", "The agent's context was compacted.")
    elif context.commands:
        _log_command(context)
    for name in filter(None, map(context.relative, context.files)):
        if places.in_project(name) != ["spine.md"]:
            _log(context, "TOOL_USE", f"Edited {name}")


def _log_command(context: HookContext) -> None:
    from vibe_hooks.signals.failures.checks import name_of, result_of

    names = dict.fromkeys(filter(None, map(name_of, context.commands)))
    ran = [name for name in names if not name.startswith(("vibe-hooks", "git "))]
    if ran and (result := result_of(context.event, context.commands)):
        errors = f"{result.name} failed" if result.failed else None
        _log(context, "TOOL_USE", f"Ran {', '.join(ran)}", errors)


def _log(context: HookContext, kind: str, action: str, errors: str | None = None) -> None:
    """The same action twice in a row is one entry."""
    if not (context.repo and context.project):
        return
    with context.memory as memory:
        last, memory.session["logged"] = memory.session.get("logged"), (action, errors)
    if last != (action, errors):
        record_step(context.repo, context.project, kind, action, errors)
