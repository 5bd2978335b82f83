"""What each event sets off. Modules load on use, as the agent waits for every edit's hook."""

from __future__ import annotations

import os

from vibe_hooks.agent import places, protocol
from vibe_hooks.agent.scene import Scene

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from vibe_hooks.agent.protocol import Event, Reply

    Step = Callable[[Scene], str | None]


def answer(event: Event, report: Callable[[Exception], None]) -> Reply | None:
    """A step that fails goes to `report`, and does not keep the others from running."""
    if event.name not in _EVENTS:
        return None
    form, steps = _EVENTS[event.name]
    scene = Scene(event)
    texts = []
    for step in steps:
        try:
            texts.append(step(scene))
        except Exception as error:
            report(error)
    text = "\n\n".join(filter(None, texts))
    return form(event, text) if text else None


def _brief(scene: Scene) -> str | None:
    from vibe_hooks.agent.briefing import brief

    return brief(scene)


def _restore(scene: Scene) -> str | None:
    from vibe_hooks.agent.briefing import restored

    return restored(scene)


def _recall(scene: Scene) -> str | None:
    from vibe_hooks.agent.briefing import recalled

    return recalled(scene)


def _guard(scene: Scene) -> str | None:
    from vibe_hooks.agent.permissions import objection

    reason = objection(scene)
    if not reason and scene.file and places.is_ledger(scene.file):
        from vibe_hooks.agent.ledger_guard import missing_confounder_status

        reason = missing_confounder_status(scene, scene.file)
    return reason and f"vibe-hooks: {reason}"


def _is_commit(scene: Scene) -> bool:
    return any(c.program == "git" and c.subcommand[:1] == ["commit"] for c in scene.commands)


def _look_before(scene: Scene) -> None:
    if _is_commit(scene):
        from vibe_hooks.agent.commit_spirals import before_commit

        before_commit(scene)


def _follow_command(scene: Scene) -> None:
    if scene.commands:
        from vibe_hooks.agent.commands import after_command

        after_command(scene)


def _follow_commit(scene: Scene) -> str | None:
    if not _is_commit(scene):
        return None
    from vibe_hooks.agent.commit_spirals import after_commit

    return after_commit(scene)


def _check_ledger(scene: Scene) -> str | None:
    if not scene.project:
        return None
    # A script can change the ledger without naming it.
    ledger = places.ledger_in(scene.project)
    stamp = ledger and (os.lstat(ledger).st_mtime_ns, os.lstat(ledger).st_size)
    with scene.memory as memory:
        stamps = memory.session.setdefault("ledgers", {})
        changed, stamps[scene.project] = stamps.get(scene.project, stamp) != stamp, stamp
    if not (changed and scene.commands) and not any(map(places.bears_on_claims, scene.written)):
        return None
    from vibe_hooks.agent.claims import new_findings

    return new_findings(scene, scene.project)


def _log_tool(scene: Scene) -> None:
    if scene.project and (scene.commands or scene.event.name == "PostToolUse"):
        from vibe_hooks.agent.spine import log_tool

        log_tool(scene)


def _raise_loose_ends(scene: Scene) -> str | None:
    """Without a repository there is no memory, and every stop would be held up anew."""
    if scene.event.fields.get("stop_hook_active") or not scene.repo:
        return None
    from vibe_hooks.agent.claims import loose_ends

    return loose_ends(scene)


def _save_snapshot(scene: Scene) -> None:
    from vibe_hooks.agent.briefing import save_snapshot
    from vibe_hooks.agent.spine import log

    save_snapshot(scene)
    log(scene, "COMPACT_SNAPSHOT", "The agent's context was compacted.")


_AFTER_COMMAND = (_follow_command, _follow_commit, _check_ledger, _log_tool)
_EVENTS: dict[str, tuple[Callable[[Event, str], Reply], tuple[Step, ...]]] = {
    "SessionStart": (protocol.context, (_brief, _restore, _check_ledger)),
    "UserPromptSubmit": (protocol.context, (_recall,)),
    "PreToolUse": (protocol.denial, (_guard, _look_before)),
    "PostToolUse": (protocol.context, _AFTER_COMMAND),
    "PostToolUseFailure": (protocol.context, _AFTER_COMMAND),
    "Stop": (protocol.block, (_raise_loose_ends,)),
    "SubagentStop": (protocol.block, (_raise_loose_ends,)),
    "PreCompact": (protocol.context, (_save_snapshot,)),
}
