"""A coding agent's hook: one event on stdin, and one JSON reply or nothing on stdout."""

import os
import sys

from vibe_hooks.adapters.catalog import hook_of
from vibe_hooks.agent.lifecycle import answer
from vibe_hooks.hooks.dispatch import complain, say
from vibe_hooks.inputs.json_object import parse_object, spell

MAX_EVENT_BYTES = 32 << 20


def run(agent: str) -> int:
    if sys.stdin.isatty():
        say("vibe-hooks: this hook reads an event from a coding agent on stdin.")
        return 0
    content = sys.stdin.buffer.read(MAX_EVENT_BYTES + 1)
    while sys.stdin.buffer.read(1 << 20):  # or the agent would be writing to a closed pipe
        continue
    if len(content) > MAX_EVENT_BYTES:
        say("vibe-hooks: the event was not checked: it is over 32 MB.")
        return 0
    payload = parse_object(content)
    if payload is None:
        say("vibe-hooks: the event was not checked: it is no JSON object.")
        return 0
    adapter = hook_of(agent)
    event = adapter.event_of(payload)
    if event is None:
        return 0
    event.client = event.client or agent  # one client may run another's hooks
    reply = answer(event, lambda error: complain("a check of this event", error))
    if reply is None:
        return 0
    response = adapter.respond(reply, event, payload)
    if isinstance(response, str):
        say(response)
        return 2
    # Past the buffer: if nobody listens, Python would fail to flush it at exit, and exit 120.
    rest = spell(response).encode() + b"\n"
    while rest:
        rest = rest[os.write(sys.stdout.fileno(), rest) :]
    return 0
