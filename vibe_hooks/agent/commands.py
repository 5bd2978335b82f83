"""Keeps track of the commands that fail: in the journal, and until they pass, for the detector."""

from __future__ import annotations

from vibe_hooks.agent import outcomes
from vibe_hooks.store.journal import Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.outcomes import Identity
    from vibe_hooks.agent.scene import Scene
    from vibe_hooks.agent.shell import Command

    # The agent and the command's identity. Then the number of the session's last edit before
    # the command last passed (-1 if it never did), and before it failed.
    Failure = tuple[str, Identity, int, int]

KIND = "command-failure"
MAX_RECORDS = 200  # of one session
_MAX_KEPT = 200
# The shell could not start it, so its "name" may be any text that was pasted.
_NOT_STARTED = (126, 127)


def has_outcome(scene: Scene) -> bool:
    """Whether a command ran to its end."""
    return scene.event.exit_status not in (None, *_NOT_STARTED)


def failure_in(scene: Scene) -> Command | None:
    exit_failed = bool(scene.event.exit_status)
    return outcomes.failed_command(scene.commands, scene.event.output, exit_failed=exit_failed)


def after_command(scene: Scene) -> None:
    if not has_outcome(scene) or not any(map(outcomes.name_of, scene.commands)):
        return
    if failed := failure_in(scene):
        _failed(scene, outcomes.identity(failed))
    elif scene.event.exit_status == 0:
        _passed(scene)


def _overlaps(record: tuple[str, Identity, *tuple[int, ...]], agent: str, run: Identity) -> bool:
    return record[0] == agent and outcomes.overlap(record[1], run)


def _passed(scene: Scene) -> None:
    agent = scene.event.subagent
    with scene.memory as memory:
        session = memory.session
        for run in map(outcomes.identity, filter(outcomes.name_of, scene.commands)):
            failures = session.get("failures", ())
            session["failures"] = [each for each in failures if not _overlaps(each, agent, run)]
            others = [each for each in session.get("passes", ()) if each[:2] != (agent, run)]
            session["passes"] = [*others, (agent, run, session.get("edits", 0))][-_MAX_KEPT:]


def _failed(scene: Scene, run: Identity) -> None:
    agent = scene.event.subagent
    with scene.memory as memory:
        passes = memory.session.get("passes", ())
        passed = max((each[2] for each in passes if _overlaps(each, agent, run)), default=-1)
        failure: Failure = agent, run, passed, memory.session.get("edits", 0)
        memory.remember("failures", failure, _MAX_KEPT)
        count = memory.session["failed"] = memory.session.get("failed", 0) + 1
    if scene.repo and count <= MAX_RECORDS:
        fields = {"command": run[0], "agent_session": scene.event.session or None}
        Journal.of(scene.repo).append(KIND, fields)
