"""Copilot CLI's hook events, in its own form and in the one that it gives Claude Code's hooks."""

from __future__ import annotations

from vibe_hooks.adapters import payloads
from vibe_hooks.adapters.payloads import Tools, fields_in, status_in, text_in
from vibe_hooks.inputs.json_object import parse_object
from vibe_hooks.signals import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.adapters.payloads import Payload, Response
    from vibe_hooks.signals.events import AgentEvent, Reply

FILE = ".github/hooks/vibe-hooks.json"
TOOLS = Tools(
    editing=("edit", "create", "write", "apply_patch"),
    running=("bash", "powershell"),
    reading=("view", "read", "grep", "glob"),
    path=("path",),
    old="old_str",
    new="new_str",
    content="file_text",
)
# Its own form names no event, so in both the first of these fields that is there tells.
_KINDS = {
    "error": None,  # the tool itself failed, and did nothing
    "toolResult": events.RUN,
    "tool_result": events.RUN,
    "toolName": events.INTENT,
    "tool_name": events.INTENT,
    "prompt": events.PROMPT,
    "stopReason": events.STOP,
    "stop_reason": events.STOP,
    "source": events.START,
    "reason": events.END,
}


def event_of(payload: Payload) -> AgentEvent | None:
    kind = next((kind for field, kind in _KINDS.items() if field in payload), None)
    if kind is None:
        return None
    event = payloads.event_in(payload, kind)
    if event is None:
        return None
    event.client, event.session = "copilot", event.session or text_in(payload, "sessionId")
    if event.kind not in (events.INTENT, events.RUN):
        return event
    tool = text_in(payload, "toolName", "tool_name").lower()
    arguments = payload.get("toolArgs", payload.get("tool_input"))
    if isinstance(arguments, str):  # a patch, or in older releases the arguments as JSON
        arguments = parse_object(arguments.encode(errors="replace")) or arguments
    result = fields_in(payload, "toolResult", "tool_result")
    if text_in(result, "resultType", "result_type") not in ("success", ""):
        return None
    if tool in TOOLS.running:
        add_result(event, text_in(result, "textResultForLlm", "text_result_for_llm"))
    return TOOLS.call(event, tool, arguments)


def add_result(event: AgentEvent, text: str) -> None:
    """It ends `<shellId: 0 completed with exit code 1>`, unless the command is still running."""
    output, _, last_line = text.rstrip().rpartition("\n")
    event.exit_status = status_in(last_line.partition(" with exit code ")[2].removesuffix(">"))
    event.output = output
    if event.exit_status is None:
        event.output = text
        event.timed_out = "still running" in last_line


def respond(reply: Reply, event: AgentEvent, payload: Payload) -> Response:
    """A line of progress stays in the person's timeline, and is no part of the answer."""
    lines = []
    if reply.notice:
        lines.append({"type": "progress", "message": reply.notice})
    if reply.text:
        lines.append(_for_model(reply, event, payload))
    return lines


def _for_model(reply: Reply, event: AgentEvent, payload: Payload) -> Payload:
    """Context counts at the top alone, also where Claude Code has it further in."""
    if reply.refuses and "hook_event_name" in payload:
        return payloads.denial(payload, reply.text)
    if reply.refuses:
        return {"permissionDecision": "deny", "permissionDecisionReason": reply.text}
    if event.kind == events.STOP:
        return payloads.block(reply.text)
    return {"additionalContext": reply.text}
