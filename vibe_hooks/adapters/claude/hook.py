"""Claude Code's hook events, and our replies to them."""

from __future__ import annotations

import os

from vibe_hooks.adapters import payloads
from vibe_hooks.adapters.payloads import Tools, fields_in, status_in, text_in
from vibe_hooks.signals import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from vibe_hooks.adapters.catalog import HookAdapter
    from vibe_hooks.adapters.payloads import Payload, Response
    from vibe_hooks.signals.events import AgentEvent, Reply

    class Guest(HookAdapter, Protocol):
        """The adapter of a client that also runs Claude Code's hooks."""

        FILE: str


TOOLS = Tools(
    editing=("Edit", "Write", "MultiEdit", "NotebookEdit"),
    running=("Bash", "PowerShell"),
    reading=("Read", "Grep", "Glob"),
    path=("file_path", "notebook_path"),
)
# Not SubagentStop: whatever a subagent answers to a reply there takes the place of its report.
KINDS = {
    "SessionStart": events.START,
    "UserPromptSubmit": events.PROMPT,
    "PreToolUse": events.INTENT,
    "PostToolUse": events.RUN,
    "PostToolUseFailure": events.RUN,
    "Stop": events.STOP,
    "PreCompact": events.COMPACTING,
    "SessionEnd": events.END,
    "TaskCompleted": events.TASK_DONE,
    "TeammateIdle": events.STOP,
}


TEAM_EVENTS = ("TaskCompleted", "TeammateIdle")  # their answer is an exit status


def is_notice(prompt: str) -> bool:
    """Whether it tells of a background task's end, in the place of the user's words."""
    return prompt.lstrip().startswith("<task-notification>")


def event_of(payload: Payload) -> AgentEvent | None:
    if guest := _guest(payload):
        if _has_own_hooks(guest.FILE):
            return None
        return guest.event_of(payload)
    name = text_in(payload, "hook_event_name")
    if name not in KINDS:
        return None
    event = payloads.event_in(payload, KINDS[name])
    if event is None or is_notice(event.text):
        return None
    if name in TEAM_EVENTS:
        event.subagent = text_in(payload, "teammate_name") or event.subagent
    if event.kind not in (events.INTENT, events.RUN):
        return event
    tool = text_in(payload, "tool_name")
    if name == "PostToolUse":
        add_response(event, payload)
    elif name == "PostToolUseFailure":
        if tool not in TOOLS.running or payload.get("is_interrupt"):
            return None
        add_error(event, text_in(payload, "error"))
    return TOOLS.call(event, tool, payload.get("tool_input"))


def _guest(payload: Payload) -> Guest | None:
    """The adapter of another client that has loaded Claude Code's settings."""
    if payloads.is_from_cursor(payload):
        from vibe_hooks.adapters.cursor import hook as cursor

        return cursor
    if "timestamp" in payload and ("transcript_path" not in payload or "stop_reason" in payload):
        from vibe_hooks.adapters.copilot import hook as copilot

        return copilot
    return None


def _has_own_hooks(name: str) -> bool:
    """Whether a guest calls us from a file of its own too. Then that call answers alone."""
    folder = os.path.abspath(os.environ.get("CLAUDE_PROJECT_DIR", "."))
    while not os.path.exists(os.path.join(folder, ".git")) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    try:
        with open(os.path.join(folder, name), "rb") as file:
            return b"vibe-hooks hook" in file.read(1 << 20)
    except OSError:
        return False


def add_response(event: AgentEvent, payload: Payload) -> None:
    response = fields_in(payload, "tool_response", "tool_result")
    streams = text_in(response, "stdout"), text_in(response, "stderr")
    event.output = "\n".join(filter(None, streams)) or text_in(payload, "tool_response")
    # A command that passes its timeout is moved to the background, and reported as a success.
    event.timed_out = "timedOutAfterMs" in response
    arguments = fields_in(payload, "tool_input")
    goes_on = "backgroundTaskId" in response or arguments.get("run_in_background")
    if not (event.timed_out or goes_on or response.get("interrupted")):
        event.exit_status = 0


def add_error(event: AgentEvent, error: str) -> None:
    heading, _, output = error.partition("\n")
    status = status_in(heading.removeprefix("Exit code "))
    event.output = output
    if status is None:
        event.output = error
    event.timed_out = event.output.startswith("Command timed out")
    if not event.timed_out:
        event.exit_status = status or 1


def respond(reply: Reply, event: AgentEvent, payload: Payload) -> Response:
    """At a stop too, context keeps the agent working, and unlike a block it reads as no error."""
    if guest := _guest(payload):
        return guest.respond(reply, event, payload)
    if not reply.text:
        fields = {}
    elif payload["hook_event_name"] in TEAM_EVENTS:
        return reply.text
    elif reply.refuses:
        fields = payloads.denial(payload, reply.text)
    else:
        fields = payloads.context(payload, reply.text)
    return payloads.with_notice(fields, reply.notice)
