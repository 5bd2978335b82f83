"""Logs the agent's actions in a research project's SPINE.md: paths and programs, nothing more."""

from __future__ import annotations

import os

from vibe_hooks import clock
from vibe_hooks.agent import places
from vibe_hooks.disk import inside
from vibe_hooks.research.files.spine_log import MAX_ACTION_LENGTH, append_entry, format_entry
from vibe_hooks.research.layout import SPINE
from vibe_hooks.text import shortened

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.scene import Scene


def log_tool(scene: Scene) -> None:
    name = scene.file and scene.relative(scene.file)
    if name and places.in_project(name) != ["spine.md"]:
        log(scene, "TOOL_USE", f"Edited {name}")
    elif scene.commands:
        _log_command(scene)


def _log_command(scene: Scene) -> None:
    from vibe_hooks.agent import commands, outcomes

    # An entry for `git commit` would leave the tree dirty after every commit.
    if not commands.has_outcome(scene) or any(each.program == "git" for each in scene.commands):
        return
    names = dict.fromkeys(filter(None, map(outcomes.name_of, scene.commands)))
    ran = [name for name in names if not name.startswith("vibe-hooks")]
    if ran:
        failed = commands.failure_in(scene)
        errors = f"{outcomes.name_of(failed)} failed" if failed else None
        log(scene, "TOOL_USE", f"Ran {', '.join(ran)}", errors)


def log(scene: Scene, kind: str, action: str, errors: str | None = None) -> None:
    """The same action twice in a row is one entry."""
    if not scene.project:
        return
    with scene.memory as memory:
        last, memory.session["logged"] = memory.session.get("logged"), (action, errors)
    if last != (action, errors):
        path = places.child_named(scene.project, "spine.md")
        path = inside(scene.project, os.path.basename(path or SPINE))
        inside(scene.top, path)
        entry = format_entry(kind, shortened(action, MAX_ACTION_LENGTH), clock.now(), errors=errors)
        append_entry(path, entry)
