"""Keeps track of the commands that fail: in the journal, and until they pass, for the detector."""

from __future__ import annotations

from vibe_hooks.agent import outcomes
from vibe_hooks.store.journal import Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.scene import Scene
    from vibe_hooks.agent.shell import Command

    # The agent and the command's identity. Then the number of the session's last edit before
    # the command last passed, and before it failed.
    Failure = tuple[str, tuple[str, int], int, int]

KIND = "command-failure"
MAX_RECORDS = 200  # of one session
_MAX_KEPT = 200
# The shell could not start it, so its "name" may be any text that was pasted.
_NOT_STARTED = ("Exit code 126", "Exit code 127")


def has_outcome(scene: Scene) -> bool:
    """Whether a command ran to its end."""
    event = scene.event
    cut_short = event.fields.get("is_interrupt") is True or event.input.get("run_in_background")
    return bool(scene.commands) and not cut_short and not event.output.startswith(_NOT_STARTED)


def failure_in(scene: Scene) -> Command | None:
    exit_failed = scene.event.name == "PostToolUseFailure"
    return outcomes.failed_command(scene.commands, scene.event.output, exit_failed=exit_failed)


def after_command(scene: Scene) -> None:
    if not has_outcome(scene) or not any(map(outcomes.name_of, scene.commands)):
        return
    if failed := failure_in(scene):
        _failed(scene, outcomes.identity(failed))
    elif scene.event.name == "PostToolUse":
        _passed(scene)


def _passed(scene: Scene) -> None:
    passed = {(scene.event.agent, outcomes.identity(each)) for each in scene.commands}
    with scene.memory as memory:
        session = memory.session
        session["failures"] = [f for f in session.get("failures", ()) if f[:2] not in passed]
        earlier = [each for each in session.get("passes", ()) if each[0] not in passed]
        latest = [(key, session.get("edits", 0)) for key in passed]
        session["passes"] = (earlier + latest)[-_MAX_KEPT:]


def _failed(scene: Scene, identity: tuple[str, int]) -> None:
    with scene.memory as memory:
        key = scene.event.agent, identity
        passed = dict(memory.session.get("passes", ())).get(key, 0)
        failure: Failure = *key, passed, memory.session.get("edits", 0)
        memory.remember("failures", failure, _MAX_KEPT)
        count = memory.session["failed"] = memory.session.get("failed", 0) + 1
    if scene.repo and count <= MAX_RECORDS:
        fields = {"command": identity[0], "agent_session": scene.event.session or None}
        Journal.of(scene.repo).append(KIND, fields)
