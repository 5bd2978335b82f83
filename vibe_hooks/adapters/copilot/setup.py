"""Copilot CLI's file of hooks, and the user's trust in the folder."""

import os
from collections.abc import Iterator

from vibe_hooks.adapters.copilot.hook import FILE
from vibe_hooks.adapters.setups import (
    TIMEOUT_SECONDS,
    HookFile,
    Obstacle,
    Setup,
    is_within,
    settings_in,
    shell_command,
)

_EVENTS = "sessionStart userPromptSubmitted preToolUse postToolUse agentStop sessionEnd".split()
_ENTRY = {"type": "command", "bash": shell_command("copilot"), "timeoutSec": TIMEOUT_SECONDS}


def _obstacles(root: str) -> Iterator[Obstacle]:
    home = os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
    settings = settings_in(home, "config.json") | settings_in(home, "settings.json")
    if settings.get("disableAllHooks"):
        yield Obstacle(
            "disableAllHooks turns off Copilot CLI's hooks.", "Remove it from its settings.json."
        )
    folders = settings.get("trustedFolders", settings.get("trusted_folders"))
    trusted = map(str, folders) if isinstance(folders, list) else ()
    if os.environ.get("COPILOT_ALLOW_ALL") != "true" and not any(
        is_within(root, top) for top in trusted
    ):
        yield Obstacle(
            "Copilot CLI runs no hook of this folder until you trust it.",
            "Start copilot here, and let it remember the folder as trusted.",
        )


SETUP = Setup(
    "Copilot CLI", (HookFile(FILE, dict.fromkeys(_EVENTS, _ENTRY), {"version": 1}),), _obstacles
)
