"""Claude Code's hooks: one event on stdin, and one JSON reply or nothing on stdout."""

import os
import sys

from vibe_hooks.errors import VibeError
from vibe_hooks.hooks.dispatch import say
from vibe_hooks.text import printable

MAX_EVENT_BYTES = 32 << 20
_READS = (b'"tool_name":"read"', b'"tool_name":"grep"', b'"tool_name":"glob"')


def run(_args: list[str]) -> int:
    if sys.stdin.isatty():
        say("vibe-hooks: this hook reads an event from Claude Code on stdin.")
        return 0
    content = sys.stdin.buffer.read(MAX_EVENT_BYTES + 1)
    while sys.stdin.buffer.read(1 << 20):  # or the agent would be writing to a closed pipe
        continue
    if len(content) > MAX_EVENT_BYTES:
        say("vibe-hooks: the event was not checked: it is over 32 MB.")
    elif not _is_harmless_read(content):
        _reply_to(content)
    return 0


def _is_harmless_read(content: bytes) -> bool:
    """Most events are reads, and loading the JSON parser would double their wait.

    Only a review's key and the ledger are ever kept from a reader. Within a JSON string quotes
    are escaped, so no file's text can pass for the tool's name.
    """
    text = content.lower().replace(b" ", b"")
    return any(read in text for read in _READS) and b"reviews" not in text and b"ledger" not in text


def _reply_to(content: bytes) -> None:
    from vibe_hooks.agent.lifecycle import answer
    from vibe_hooks.agent.protocol import parse_event, spelled

    event = parse_event(content)
    if event is None:
        say("vibe-hooks: the event was not checked: it is no JSON object.")
    elif reply := answer(event, _report):
        # Past the buffer: if nobody listens, Python would fail to flush it at exit, and exit 120.
        rest = spelled(reply)
        while rest:
            rest = rest[os.write(sys.stdout.fileno(), rest) :]


def _report(error: Exception) -> None:
    if os.environ.get("VIBE_HOOKS_DEBUG"):
        import traceback

        say(traceback.format_exc())
    cause = str(error) if isinstance(error, VibeError) else f"{type(error).__name__}: {error}"
    say(f"vibe-hooks: a check of this event could not run: {printable(cause)}")
