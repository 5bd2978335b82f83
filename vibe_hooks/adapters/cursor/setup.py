"""Cursor's file of hooks."""

from vibe_hooks.adapters.cursor.hook import FILE, KINDS
from vibe_hooks.adapters.hook_command import DISCARD_EVENT, call_if_installed, hook_command
from vibe_hooks.adapters.setups import HookFile, Setup

# Some releases block a tool whose hook prints no JSON, so whatever goes wrong, it gets some.
_COMMAND = hook_command(
    f"reply=$({call_if_installed('cursor')}; {DISCARD_EVENT}); "
    "[ ${#reply} != 0 ] || reply={}; printf %s $reply"
)

SETUP = Setup(
    "Cursor",
    (HookFile(FILE, {event: {"command": _COMMAND} for event in KINDS}, {"version": 1}),),
    traces=(".cursor", ".cursorrules"),
    limit="This adapter follows Cursor's documentation, and has not been run with Cursor. "
    "It needs a trusted workspace.",
)
