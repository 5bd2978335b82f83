"""opencode's events as our plugin passes them on: `{hook, input, output}`.

The plugin gives those of opencode 2 the names and the form that opencode 1 has for them.
"""

from __future__ import annotations

import os

from vibe_hooks.adapters.payloads import Tools, fields_in, list_in, status_in, text_in
from vibe_hooks.disk import usable
from vibe_hooks.signals import events
from vibe_hooks.signals.events import AgentEvent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from vibe_hooks.adapters.payloads import Payload, Response
    from vibe_hooks.signals.events import Reply

TOOLS = Tools(
    editing=("edit", "multiedit", "write", "apply_patch", "patch"),
    running=("bash", "shell"),
    reading=("read", "grep", "glob"),
    path=("filePath", "path"),
    old="oldString",
    new="newString",
    everywhere="replaceAll",
    patch=("patchText",),
)
_KINDS = {
    "session.created": events.START,
    "chat.message": events.PROMPT,
    "tool.execute.before": events.INTENT,
    "tool.execute.after": events.RUN,
    "session.idle": events.STOP,
    "experimental.session.compacting": events.COMPACTING,
    "session.compacted": events.COMPACTED,
}


def event_of(payload: Payload) -> AgentEvent | None:
    name = text_in(payload, "hook")
    given, output = fields_in(payload, "input"), fields_in(payload, "output")
    if name == "event":
        name, given = text_in(given, "type"), fields_in(given, "properties")
    if name not in _KINDS:
        return None
    session, parent = text_in(given, "sessionID"), text_in(payload, "parent")
    event = AgentEvent(_KINDS[name], parent or session, cwd=usable(text_in(payload, "cwd")))
    if parent:
        event.subagent = session
    if event.kind not in (events.INTENT, events.RUN):
        if parent:
            return None  # a subagent's prompt is the main agent's
        event.text = users_words(list_in(output, "parts"))
        return event
    arguments = fields_in(given, "args") or fields_in(output, "args")
    event.cwd = os.path.join(event.cwd, usable(text_in(arguments, "workdir")))
    event.output = text_in(output, "output")
    metadata = fields_in(output, "metadata")
    event.exit_status = status_in(metadata.get("exit"))
    if event.exit_status is None:
        says_so = "exceeding timeout" in event.output[-500:]
        event.timed_out = says_so or metadata.get("timeout") is True
    return TOOLS.call(event, text_in(given, "tool"), arguments)


def users_words(parts: Iterable[object]) -> str:
    typed = [part for part in parts if isinstance(part, dict) and not part.get("synthetic")]
    return "\n".join(text_in(part, "text") for part in typed)


def respond(reply: Reply, event: AgentEvent, payload: Payload) -> Response:
    return [{"text": reply.text, "refuses": reply.refuses, "notice": reply.notice}]
