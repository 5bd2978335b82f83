"""Journals the agent's steps for a research project's spine: paths and programs, nothing more."""

from __future__ import annotations

from vibe_hooks.agent import places
from vibe_hooks.research.files.spine_steps import record_step
from vibe_hooks.signals import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.scene import Scene


def log_step(scene: Scene) -> None:
    if scene.event.kind == events.COMPACTING:
        _log(scene, "COMPACT_SNAPSHOT", "The agent's context was compacted.")
    elif scene.commands:
        _log_command(scene)
    for name in filter(None, map(scene.relative, scene.files)):
        if places.in_project(name) != ["spine.md"]:
            _log(scene, "TOOL_USE", f"Edited {name}")


def _log_command(scene: Scene) -> None:
    from vibe_hooks.signals.failures.checks import name_of, result_of

    names = dict.fromkeys(filter(None, map(name_of, scene.commands)))
    ran = [name for name in names if not name.startswith(("vibe-hooks", "git "))]
    if ran and (result := result_of(scene.event, scene.commands)):
        errors = f"{result.name} failed" if result.failed else None
        _log(scene, "TOOL_USE", f"Ran {', '.join(ran)}", errors)


def _log(scene: Scene, kind: str, action: str, errors: str | None = None) -> None:
    """The same action twice in a row is one entry."""
    if not (scene.repo and scene.project):
        return
    with scene.memory as memory:
        last, memory.session["logged"] = memory.session.get("logged"), (action, errors)
    if last != (action, errors):
        record_step(scene.repo, scene.project, kind, action, errors)
