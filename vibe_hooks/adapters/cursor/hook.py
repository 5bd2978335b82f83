"""Cursor's hook events, and our replies to them. Written from its documentation, and not run."""

from __future__ import annotations

import os

from vibe_hooks.adapters.payloads import Tools, fields_in, list_in, status_in, text_in
from vibe_hooks.disk import is_below, real_path, usable
from vibe_hooks.inputs.json_object import parse_object
from vibe_hooks.signals import events
from vibe_hooks.signals.events import AgentEvent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.adapters.payloads import Payload, Response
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
    event = AgentEvent(KINDS[name], text_in(payload, "conversation_id"))
    event.client = "cursor"
    event.cwd = _folder_of(payload)
    event.text = text_in(payload, "prompt")
    event.takes_reply = name not in ("beforeSubmitPrompt", "afterFileEdit")
    if event.kind in (events.PROMPT, events.STOP, events.END):  # these name no file or folder
        event.other_folders = [root for root in _roots(payload) if root != event.cwd]
    if name == "afterFileEdit":
        return TOOLS.call(event, "Write", payload)
    if name == "postToolUse":
        _add_output(event, payload)
    elif name == "postToolUseFailure":
        cause = text_in(payload, "failure_type")
        if tool not in TOOLS.running or cause == "permission_denied" or payload.get("is_interrupt"):
            return None
        event.output = text_in(payload, "error_message")
        event.timed_out = cause == "timeout"
        if not event.timed_out:
            event.exit_status = 1
    elif name != "preToolUse":
        return event
    return TOOLS.call(event, tool, payload.get("tool_input"))


def _add_output(event: AgentEvent, payload: Payload) -> None:
    spelled = text_in(payload, "tool_output").encode(errors="replace")
    result = parse_object(spelled) or fields_in(payload, "tool_output")
    streams = (text_in(result, stream) for stream in ("output", "stdout", "stderr"))
    event.output = "\n".join(filter(None, streams))
    event.exit_status = status_in(result.get("exitCode"))


def _folder_of(payload: Payload) -> str:
    """A workspace may have several roots: the event's file or its command tells which is meant."""
    roots = _roots(payload)
    arguments = fields_in(payload, "tool_input")
    file = _native(text_in(payload, "file_path") or text_in(arguments, "file_path", "path"))
    if os.path.isabs(file) and (root := _root_of(file, roots)):
        return root
    # Cursor starts a project's hooks at that project's root.
    root = _root_of(".", roots)
    if not root and roots:
        root = roots[0]
    folder = text_in(arguments, "working_directory", "cwd") or text_in(payload, "cwd")
    if not folder:
        return root
    return os.path.join(root, _native(folder))


def _roots(payload: Payload) -> list[str]:
    roots = [_native(root) for root in list_in(payload, "workspace_roots") if isinstance(root, str)]
    return [root for root in roots if root]


def _root_of(path: str, roots: list[str]) -> str:
    """The innermost root that holds the path; empty if none does."""
    holding = [root for root in roots if is_below(real_path(path), real_path(root))]
    return max(holding, key=len, default="")


def _native(path: str) -> str:
    """On Windows, Cursor spells a folder as in a URL: `/c:/project`."""
    if os.name == "nt" and path.startswith("/") and path[2:3] == ":":
        path = path[1:]
    return usable(path)


def respond(reply: Reply, event: AgentEvent, payload: Payload) -> Response:
    """Cursor shows the person a hook's words only with a refusal, so the model passes them on."""
    if reply.refuses:
        return [{"permission": "deny", "user_message": reply.text, "agent_message": reply.text}]
    if event.kind == events.STOP and not reply.text:
        return []  # any message would start another turn
    parts = [reply.text]
    if reply.notice:
        parts.append(f"The user cannot see this message, which is meant for them: {reply.notice}")
    text = "\n\n".join(parts).strip()
    if event.kind == events.STOP:
        return [{"followup_message": text}]
    return [{"additional_context": text}]
