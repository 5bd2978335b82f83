"""What the clients' payloads have in common. A field of the wrong type counts as absent."""

from __future__ import annotations

from vibe_hooks.disk import usable
from vibe_hooks.signals import events
from vibe_hooks.signals.events import AgentEvent, Replacement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Payload = dict[str, Any]
    #: Objects go to stdout as lines of JSON. A text goes to stderr, with exit status 2.
    Response = list[Payload] | str

_MAX_ID = 100
#: Words by which the name of an MCP server's tool says that it changes a file.
WRITING_WORDS = ("write", "edit", "replace", "insert", "create", "rename", "patch")
_FILE_ARGUMENTS = ("relative_path", "file_path", "filePath", "pathInProject", "path")


def text_in(fields: object, *names: str) -> str:
    """The first of these fields that holds a text; empty if none does."""
    if isinstance(fields, dict):
        for name in names:
            if isinstance(value := fields.get(name), str):
                return value
    return ""


def fields_in(fields: object, *names: str) -> Payload:
    """The first of these fields that holds an object; empty if none does."""
    if isinstance(fields, dict):
        for name in names:
            if isinstance(value := fields.get(name), dict):
                return value
    return {}


def list_in(fields: object, name: str) -> list[Any]:
    """The list in this field; empty if it holds none."""
    if isinstance(fields, dict) and isinstance(value := fields.get(name), list):
        return value
    return []


def status_in(value: object) -> int | None:
    """An exit status, from a number or its digits."""
    if isinstance(value, str) and value.isdecimal() and len(value) <= 10:
        return int(value)
    if type(value) is int:
        return value
    return None


def is_from_cursor(payload: Payload) -> bool:
    return "conversation_id" in payload


def empty_response(payload: Payload) -> list[Payload]:
    """Some releases of Cursor block a tool whose hook prints no JSON. The others want silence."""
    if is_from_cursor(payload):
        return [{}]
    return []


def event_in(payload: Payload, kind: str) -> AgentEvent | None:
    """An event from the fields that Claude Code named, and that most clients took over."""
    if kind == events.STOP and payload.get("stop_hook_active"):
        return None  # it has just been kept working, and must not be again
    if kind == events.START and payload.get("source") == "compact":
        kind = events.COMPACTED
    return AgentEvent(
        kind,
        text_in(payload, "session_id")[:_MAX_ID],
        cwd=usable(text_in(payload, "cwd")),
        subagent=text_in(payload, "agent_id")[:_MAX_ID],
        role=text_in(payload, "agent_type"),
        text=text_in(payload, "prompt", "user_prompt"),
    )


def context(payload: Payload, text: str) -> Payload:
    return _for_event(payload, {"additionalContext": text})


def denial(payload: Payload, text: str) -> Payload:
    return _for_event(payload, {"permissionDecision": "deny", "permissionDecisionReason": text})


def block(text: str) -> Payload:
    return {"decision": "block", "reason": text}


def with_notice(fields: Payload, notice: str) -> list[Payload]:
    """Claude Code, Codex and Gemini CLI show `systemMessage` to the person, not to the model."""
    if notice:
        fields = fields | {"systemMessage": notice}
    if not fields:
        return []
    return [fields]


def _for_event(payload: Payload, fields: Payload) -> Payload:
    return {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], **fields}}


def server_edits(tool: str, arguments: object) -> list[Replacement]:
    """What a tool that we do not know, such as an MCP server's, writes, by its name and file."""
    path = usable(text_in(arguments, *_FILE_ARGUMENTS))
    words = tool.lower().replace("-", "_").split("_")
    if path and any(word in WRITING_WORDS for word in words):
        return [Replacement(path, None, "")]
    return []


class Tools:
    """A client's names for the tools that we follow, and for an editing tool's arguments."""

    def __init__(
        self,
        *,
        editing: tuple[str, ...],
        running: tuple[str, ...],
        reading: tuple[str, ...] = (),
        path: tuple[str, ...] = ("file_path",),
        old: str = "old_string",
        new: str = "new_string",
        everywhere: str = "replace_all",
        content: str = "content",
        patch: tuple[str, ...] = (),
    ) -> None:
        self.editing, self.running, self.reading = editing, running, reading
        self._path, self._content, self._patch = path, content, patch
        self._old, self._new, self._everywhere = old, new, everywhere

    def edits(self, tool: str, arguments: object) -> list[Replacement]:
        """What a call replaces. Its arguments may be a bare patch."""
        if tool.startswith("mcp_"):
            return server_edits(tool, arguments)
        if tool not in self.editing:
            return []
        patch = text_in(arguments, *self._patch)
        if isinstance(arguments, str):
            patch = arguments
        if patch:
            from vibe_hooks.adapters.apply_patch import replacements_in

            return [each for each in replacements_in(patch) if usable(each.path)]
        path = usable(text_in(arguments, *self._path))
        if not path or not isinstance(arguments, dict):
            return []
        if isinstance(arguments.get(self._content), str):
            return [Replacement(path, None, arguments[self._content])]
        parts = list_in(arguments, "edits") or [arguments]
        return [self._replacement(path, part) for part in parts]

    def _replacement(self, path: str, part: object) -> Replacement:
        if not isinstance(part, dict):
            return Replacement(path, "", "")
        old, new = text_in(part, self._old), text_in(part, self._new)
        return Replacement(path, old, new, part.get(self._everywhere) is True)

    def call(self, event: AgentEvent, tool: str, arguments: object) -> AgentEvent | None:
        """Add a tool's call to an `INTENT`, or to a `RUN`, which an edit turns into an `EDIT`."""
        if tool in self.running:
            event.command = text_in(arguments, "command")
            event.powershell = tool.lower() == "powershell"
        elif tool in self.reading and event.kind == events.INTENT:
            # What a search looks for is no path, but what it looks in is.
            pattern = "pattern"
            if "grep" in tool.lower():
                pattern = "glob"
            names = dict.fromkeys([*self._path, "path", "dir_path", pattern])
            event.reads = [text for name in names if (text := text_in(arguments, name))]
        else:
            event.edits = self.edits(tool, arguments)
            if event.kind == events.RUN:
                event.kind = events.EDIT
        if event.command or event.reads or event.edits:
            return event
        return None
