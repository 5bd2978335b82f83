"""Claude Code's events and our replies to them. A field of the wrong type counts as absent."""

from __future__ import annotations

import json
import os

from vibe_hooks.text import printable_lines, shortened

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Reply = dict[str, Any]

# Past 10,000 characters the agent gets a preview in place of the text.
MAX_REPLY_LENGTH = 9000
_MAX_PATH = 4096

EDIT_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
SHELL_TOOLS = ("Bash", "PowerShell")


def text_in(fields: object, *names: str) -> str | None:
    """The first of these fields that holds a text."""
    values = (fields.get(name) for name in names) if isinstance(fields, dict) else ()
    return next((value for value in values if isinstance(value, str)), None)


def usable(path: str | None) -> str:
    """The path, if the system could take it for one; otherwise an empty text."""
    try:
        return path if path and b"\0" not in os.fsencode(path) and len(path) <= _MAX_PATH else ""
    except UnicodeError:
        return ""


class Event:
    """`agent` is a subagent's id, and empty for the main agent."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = fields
        self.name = self.text("hook_event_name")
        self.session = self.text("session_id")[:100]
        self.cwd = usable(self.text("cwd")) or "."
        self.agent = self.text("agent_id")[:100]
        self.agent_type = self.text("agent_type")
        self.tool = self.text("tool_name")
        given = fields.get("tool_input")
        self.input: dict[str, Any] = given if isinstance(given, dict) else {}
        self.response = fields.get("tool_response", fields.get("tool_result"))

    def text(self, *names: str) -> str:
        return text_in(self.fields, *names) or ""

    @property
    def file(self) -> str:
        return usable(text_in(self.input, "file_path", "notebook_path"))

    @property
    def command(self) -> str:
        return text_in(self.input, "command") or ""

    @property
    def output(self) -> str:
        """What a command printed, where the event says."""
        streams = (text_in(self.response, name) or "" for name in ("stdout", "stderr"))
        whole = self.response if isinstance(self.response, str) else "\n".join(streams)
        return self.text("error") or whole


def parse_event(content: bytes) -> Event | None:
    """None for anything but a JSON object."""
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError):
        return None
    return Event(fields) if isinstance(fields, dict) else None


def _fit(text: str) -> str:
    return shortened(printable_lines(text[: MAX_REPLY_LENGTH + 1]), MAX_REPLY_LENGTH)


def context(event: Event, text: str) -> Reply:
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": _fit(text)}}


def denial(event: Event, reason: str) -> Reply:
    """There is no counterpart: to allow would skip the user's own permission prompt."""
    decision = {"permissionDecision": "deny", "permissionDecisionReason": _fit(reason)}
    return {"hookSpecificOutput": {"hookEventName": event.name, **decision}}


def block(_event: Event, reason: str) -> Reply:
    return {"decision": "block", "reason": _fit(reason)}


def spelled(reply: Reply) -> bytes:
    return json.dumps(reply).encode() + b"\n"
