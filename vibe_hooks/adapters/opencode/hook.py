"""The calls of opencode's plugin hooks, as our plugin passes them on: `{hook, input, output}`."""

from __future__ import annotations

import os

from vibe_hooks.adapters.payloads import Tools, fields_in, status_in, text_in
from vibe_hooks.disk import usable
from vibe_hooks.signals import events
from vibe_hooks.signals.events import AgentEvent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.adapters.payloads import Payload
    from vibe_hooks.signals.events import Reply

TOOLS = Tools(
    editing=("edit", "multiedit", "write", "apply_patch", "patch"),
    running=("bash",),
    reading=("read", "grep", "glob"),
    path=("filePath",),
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
    event.subagent = session if parent else ""
    if event.kind not in (events.INTENT, events.RUN):
        event.text = users_words(output.get("parts"))
        return None if parent else event  # a subagent's prompt is the main agent's
    arguments = fields_in(given, "args") or fields_in(output, "args")
    event.cwd = os.path.join(event.cwd, usable(text_in(arguments, "workdir")))
    event.output = text_in(output, "output")
    event.exit_status = status_in(fields_in(output, "metadata").get("exit"))
    event.timed_out = event.exit_status is None and "exceeding timeout" in event.output[-500:]
    return TOOLS.call(event, text_in(given, "tool"), arguments)


def users_words(parts: object) -> str:
    typed = [each for each in parts if isinstance(each, dict)] if isinstance(parts, list) else []
    return "\n".join(text_in(part, "text") for part in typed if not part.get("synthetic"))


def respond(reply: Reply, event: AgentEvent, payload: Payload) -> Payload:
    return {"text": reply.text, "refuses": reply.refuses}
