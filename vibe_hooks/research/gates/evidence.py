"""The old name of `context`, until its last users have moved."""

from vibe_hooks.research.gates.context import GateContext

Evidence = GateContext
