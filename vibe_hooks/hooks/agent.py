"""A coding agent's hook: one event on stdin, and the reply, if there is one, on stdout."""

from __future__ import annotations

import os
import sys

from vibe_hooks.adapters.catalog import hook_of
from vibe_hooks.adapters.payloads import empty_response
from vibe_hooks.agent.lifecycle import answer
from vibe_hooks.hooks.dispatch import complain, say
from vibe_hooks.inputs.json_object import parse_object, spell
from vibe_hooks.signals.events import Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.adapters.payloads import Payload, Response

MAX_EVENT_BYTES = 32 << 20


def run(agent: str) -> int:
    payload = _read_event()
    if payload is None:
        return 0
    response = _respond(agent, payload) or empty_response(payload)
    if isinstance(response, str):
        say(response)
        return 2
    # Past the buffer: if nobody listens, Python would fail to flush it at exit, and exit 120.
    rest = b"".join(spell(line).encode() + b"\n" for line in response)
    while rest:
        written = os.write(sys.stdout.fileno(), rest)
        rest = rest[written:]
    return 0


def _read_event() -> Payload | None:
    if sys.stdin.isatty():
        say("vibe-hooks: this hook reads an event from a coding agent on stdin.")
        return None
    content = sys.stdin.buffer.read(MAX_EVENT_BYTES + 1)
    while sys.stdin.buffer.read(1 << 20):  # or the agent would be writing to a closed pipe
        continue
    if len(content) > MAX_EVENT_BYTES:
        say("vibe-hooks: the event was not checked: it is over 32 MB.")
        return None
    payload = parse_object(content)
    if payload is None:
        say("vibe-hooks: the event was not checked: it is no JSON object.")
    return payload


def _respond(agent: str, payload: Payload) -> Response:
    adapter = hook_of(agent)
    event = adapter.event_of(payload)
    if event is None:
        return []
    if not event.client:  # one client may run another's hooks
        event.client = agent
    replies = []
    for folder in [event.cwd, *event.other_folders]:
        event.cwd = folder
        if reply := answer(event, lambda error: complain("a check of this event", error)):
            replies.append(reply)
    if not replies:
        return []
    text = "\n\n".join(reply.text for reply in replies if reply.text)
    notice = "\n\n".join(reply.notice for reply in replies if reply.notice)
    return adapter.respond(Reply(text, refuses=replies[0].refuses, notice=notice), event, payload)
