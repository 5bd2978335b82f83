"""Cursor's file of hooks."""

from vibe_hooks.adapters.cursor.hook import FILE, KINDS
from vibe_hooks.adapters.setups import HookFile, Setup, shell_command

SETUP = Setup(
    "Cursor",
    (
        HookFile(
            FILE, {event: {"command": shell_command("cursor")} for event in KINDS}, {"version": 1}
        ),
    ),
    limit="This adapter follows Cursor's documentation, and has not been run with Cursor. "
    "It needs a trusted workspace.",
)
