"""The detector in an agent's hook: its state in the session's memory, its finds in the journal."""

from __future__ import annotations

from vibe_hooks.agent import events
from vibe_hooks.agent.failures.detector import Detector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.failures.checks import RunResult
    from vibe_hooks.agent.scene import Scene

MAX_RECORDS = 200  # of failed commands, for one session
_KEY = "detector"


def follow(scene: Scene) -> str | None:
    """The warning that a prompt, an edit or a command's end calls for, if any."""
    result = None
    if scene.event.kind == events.RUN:
        from vibe_hooks.agent.failures.checks import result_of

        result = result_of(scene.event, scene.commands)
    with scene.memory as memory:
        spiral = Detector(memory.session.setdefault(_KEY, {}), scene.top).see(scene.event, result)
    if result and result.failed:
        _record_failure(scene, result)
    if not spiral:
        return None
    from vibe_hooks.agent.failures.wording import warning

    return warning(spiral)


def detector_of(scene: Scene) -> Detector:
    """The session's detector as it stands, for reading. Not to be called while memory is open."""
    with scene.memory as memory:
        return Detector(memory.session.get(_KEY, {}), scene.top)


def _record_failure(scene: Scene, result: RunResult) -> None:
    from vibe_hooks.store.journal import Journal
    from vibe_hooks.store.kinds import COMMAND_FAILURE

    with scene.memory as memory:
        count = memory.session["failed"] = memory.session.get("failed", 0) + 1
    if scene.repo and count <= MAX_RECORDS:
        fields = {"command": result.name, "agent_session": scene.event.session or None}
        Journal.of(scene.repo).append(COMMAND_FAILURE, fields, durable=False)
