"""Cursor's hook events, and our replies to them. Written from its documentation, and not run."""

from __future__ import annotations

from vibe_hooks.adapters.payloads import Tools, fields_in, status_in, text_in
from vibe_hooks.disk import usable
from vibe_hooks.inputs.json_object import parse_object
from vibe_hooks.signals import events
from vibe_hooks.signals.events import AgentEvent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.adapters.payloads import Payload
    from vibe_hooks.signals.events import Reply

FILE = ".cursor/hooks.json"
TOOLS = Tools(
    editing=("Write", "Delete"),
    running=("Shell",),
    reading=("Read", "Grep"),
    path=("file_path", "path"),
)
KINDS = {
    "sessionStart": events.START,
    "beforeSubmitPrompt": events.PROMPT,
    "preToolUse": events.INTENT,
    "afterFileEdit": events.EDIT,
    "postToolUse": events.RUN,
    "postToolUseFailure": events.RUN,
    "stop": events.STOP,
    "sessionEnd": events.END,
}


def event_of(payload: Payload) -> AgentEvent | None:
    name, tool = text_in(payload, "hook_event_name"), text_in(payload, "tool_name")
    is_over = payload.get("loop_count") or payload.get("status", "completed") != "completed"
    if name not in KINDS or (name == "stop" and is_over):
        return None
    roots = payload.get("workspace_roots")
    root = str(roots[0]) if roots and isinstance(roots, list) else ""
    event = AgentEvent(KINDS[name], text_in(payload, "conversation_id"))
    event.cwd, event.text = usable(text_in(payload, "cwd") or root), text_in(payload, "prompt")
    event.client = "cursor"
    event.takes_reply = name not in ("beforeSubmitPrompt", "afterFileEdit")
    if name == "afterFileEdit":
        return TOOLS.call(event, "Write", payload)
    if name == "postToolUse":
        spelled = text_in(payload, "tool_output").encode(errors="replace")
        result = parse_object(spelled) or fields_in(payload, "tool_output")
        streams = (text_in(result, stream) for stream in ("output", "stdout", "stderr"))
        event.output = "\n".join(filter(None, streams))
        event.exit_status = status_in(result.get("exitCode")) if result else None
    elif name == "postToolUseFailure":
        cause = text_in(payload, "failure_type")
        if tool not in TOOLS.running or cause == "permission_denied" or payload.get("is_interrupt"):
            return None
        event.output, event.timed_out = text_in(payload, "error_message"), cause == "timeout"
        event.exit_status = None if event.timed_out else 1
    elif name != "preToolUse":
        return event
    return TOOLS.call(event, tool, payload.get("tool_input"))


def respond(reply: Reply, event: AgentEvent, payload: Payload) -> Payload:
    if reply.refuses:
        return {"permission": "deny", "user_message": reply.text, "agent_message": reply.text}
    return {"followup_message" if event.kind == events.STOP else "additional_context": reply.text}
