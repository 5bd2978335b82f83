"""The former name of `HookContext`."""

from vibe_hooks.agent.context import HookContext

Scene = HookContext
