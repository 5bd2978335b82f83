"""Codex's hook events, and our replies to them."""

from __future__ import annotations

import os

from vibe_hooks.adapters import payloads
from vibe_hooks.adapters.payloads import Tools, fields_in, status_in, text_in
from vibe_hooks.disk import usable
from vibe_hooks.inputs.json_object import parse_object
from vibe_hooks.signals import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.adapters.payloads import Payload, Response
    from vibe_hooks.signals.events import AgentEvent, Reply

TOOLS = Tools(editing=("apply_patch",), running=("Bash",), patch=("command",))
KINDS = {
    "SessionStart": events.START,
    "UserPromptSubmit": events.PROMPT,
    "PreToolUse": events.INTENT,
    "PostToolUse": events.RUN,
    "Stop": events.STOP,
    "SessionEnd": events.END,
    "PreCompact": events.COMPACTING,
}
_TAIL_BYTES = 2 << 20


def event_of(payload: Payload) -> AgentEvent | None:
    name, tool = text_in(payload, "hook_event_name"), text_in(payload, "tool_name")
    if name not in KINDS:
        return None
    event = payloads.event_in(payload, KINDS[name])
    if event is None or event.kind not in (events.INTENT, events.RUN):
        return event
    if event.kind == events.RUN and tool in TOOLS.running:
        event.output = text_in(payload, "tool_response")
        event.exit_status = _logged_status(payload)
    return TOOLS.call(event, tool, payload.get("tool_input"))


def _logged_status(payload: Payload) -> int | None:
    """The payload has no exit status, but the end of the session's log has it by now."""
    path, call = usable(text_in(payload, "transcript_path")), text_in(payload, "tool_use_id")
    if not (call and call.isascii() and os.path.isfile(path)):
        return None
    try:
        with open(path, "rb") as log:
            log.seek(max(0, os.path.getsize(path) - _TAIL_BYTES))
            tail = log.read(_TAIL_BYTES)
    except OSError:
        return None
    end = len(tail)
    while (found := tail.rfind(f'"{call}"'.encode(), 0, end)) >= 0:
        end = tail.rfind(b"\n", 0, found) + 1
        record = parse_object(tail[end:].partition(b"\n")[0])
        item = fields_in(fields_in(record, "payload"), "item")
        if item.get("id") == call:
            return status_in(item.get("exit_code"))
    return None


def respond(reply: Reply, event: AgentEvent, payload: Payload) -> Response:
    if not reply.text:
        fields = {}
    elif reply.refuses:
        fields = payloads.denial(payload, reply.text)
    elif event.kind == events.STOP:
        fields = payloads.block(reply.text)
    else:
        fields = payloads.context(payload, reply.text)
    return payloads.with_notice(fields, reply.notice)
