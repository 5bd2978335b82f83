"""The agents that have an adapter: a folder here with `hook.py`, `setup.py` and maybe `log.py`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from vibe_hooks.adapters.payloads import Payload, Response
    from vibe_hooks.adapters.setups import Setup
    from vibe_hooks.signals.events import AgentEvent, Reply

    class HookAdapter(Protocol):
        """What a `hook.py` holds."""

        def event_of(self, payload: Payload) -> AgentEvent | None:
            """None for an event that is of no concern."""

        def respond(self, reply: Reply, event: AgentEvent, payload: Payload) -> Response:
            """The reply in the client's own form. Its text or its notice may be empty."""


AGENTS = ("claude", "codex", "gemini", "copilot", "opencode", "cursor")


def hook_of(agent: str) -> HookAdapter:
    adapter: HookAdapter = __import__(f"{__package__}.{agent}.hook", fromlist=["event_of"])
    return adapter


def setup_of(agent: str) -> Setup:
    setup: Setup = __import__(f"{__package__}.{agent}.setup", fromlist=["SETUP"]).SETUP
    return setup
