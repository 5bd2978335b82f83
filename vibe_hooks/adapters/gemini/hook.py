"""Gemini CLI's hook events, and our replies to them."""

from __future__ import annotations

import os

from vibe_hooks.adapters import payloads
from vibe_hooks.adapters.payloads import Tools, fields_in, status_in, text_in
from vibe_hooks.disk import usable
from vibe_hooks.signals import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.adapters.payloads import Payload, Response
    from vibe_hooks.signals.events import AgentEvent, Reply

TOOLS = Tools(
    editing=("replace", "write_file"),
    running=("run_shell_command",),
    reading=("read_file", "grep_search", "glob"),
    everywhere="allow_multiple",
)
# Not PreCompress: it comes before every request, whether anything is compacted or not.
KINDS = {
    "SessionStart": events.START,
    "BeforeAgent": events.PROMPT,
    "BeforeTool": events.INTENT,
    "AfterTool": events.RUN,
    "AfterAgent": events.STOP,
    "SessionEnd": events.END,
}
_TRAILERS = ("Exit Code", "Signal", "Background PIDs", "Process Group PGID")


def users_words(prompt: str) -> str:
    """Without what hooks have put before them."""
    while prompt.startswith("<hook_context>"):
        prompt = prompt.partition("</hook_context>")[2].lstrip()
    return prompt


def event_of(payload: Payload) -> AgentEvent | None:
    name, tool = text_in(payload, "hook_event_name"), text_in(payload, "tool_name")
    if name not in KINDS:
        return None
    event = payloads.event_in(payload, KINDS[name])
    if event is None:
        return None
    if event.kind not in (events.INTENT, events.RUN):
        event.text = users_words(event.text)
        return event
    arguments, response = payload.get("tool_input"), fields_in(payload, "tool_response")
    if tool in TOOLS.running:
        event.git_hooks_are_off = True
        event.cwd = os.path.join(event.cwd, usable(text_in(arguments, "dir_path")))
        add_result(event, text_in(response, "llmContent"))
    elif response.get("error"):
        return None
    return TOOLS.call(event, tool, arguments)


def add_result(event: AgentEvent, text: str) -> None:
    """From what the model is told of a command. Only a failure names its exit status."""
    text = text.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    if not text.startswith("Output: "):  # it was cancelled, or goes on in the background
        event.timed_out = "exceeded the timeout" in text.partition("\n")[0]
        event.output = text.partition("\n")[2]
        return
    lines = text.removeprefix("Output: ").split("\n")
    trailers = {}
    while lines[1:] and lines[-1].partition(": ")[0] in _TRAILERS:
        name, _, value = lines.pop().partition(": ")
        trailers[name] = value
    event.output = "\n".join(lines)
    if "Exit Code" in trailers:
        event.exit_status = status_in(trailers["Exit Code"])
    elif "Signal" not in trailers:
        event.exit_status = 0


def respond(reply: Reply, event: AgentEvent, payload: Payload) -> Response:
    if not reply.text:
        fields = {}
    elif reply.refuses or event.kind == events.STOP:
        fields = {"decision": "deny", "reason": reply.text}
    else:
        fields = payloads.context(payload, reply.text)
    return payloads.with_notice(fields, reply.notice)
