"""Copilot CLI's file of hooks, and the user's trust in the folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from vibe_hooks.adapters.claude import setup as claude
from vibe_hooks.adapters.copilot.hook import FILE
from vibe_hooks.adapters.hook_command import plain_command
from vibe_hooks.adapters.layers import Layers, is_within, main_work_tree, switched_off, user_folder
from vibe_hooks.adapters.setups import TIMEOUT_SECONDS, HookFile, Obstacle, Program, Setup, Version

_TITLE = "Copilot CLI"
_EVENTS = "sessionStart userPromptSubmitted preToolUse postToolUse agentStop sessionEnd".split()
_COMMAND = plain_command("copilot")
_ENTRY = {
    "type": "command",
    "bash": _COMMAND,
    "powershell": _COMMAND,
    "timeoutSec": TIMEOUT_SECONDS,
}
_ENTRIES = dict.fromkeys(_EVENTS, _ENTRY)
_PROJECT_FILES = (
    claude.SHARED,
    claude.PERSONAL,
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
)


def _obstacles(root: str, _version: Version) -> Iterator[Obstacle]:
    home = user_folder("COPILOT_HOME", ".copilot")
    users = (home / "config.json", home / "settings.json")
    settings = Layers(*users, *(Path(root, name) for name in _PROJECT_FILES))
    for layers in (settings, Layers(Path(root, FILE))):
        if (setting := layers.get("disableAllHooks")).value:
            yield switched_off(_TITLE, "disableAllHooks", setting)
    if not any(_is_trusted(folder, Layers(*users)) for folder in (root, main_work_tree(root))):
        yield Obstacle(
            "Copilot CLI runs no hook of this folder until you trust it.",
            "Start copilot here, and let it remember the folder as trusted.",
        )


def _is_trusted(root: str, users: Layers) -> bool:
    if os.environ.get("COPILOT_ALLOW_ALL") == "true":
        return True
    for setting in users.every("trustedFolders") + users.every("trusted_folders"):
        if not isinstance(setting.value, list):
            continue
        if any(is_within(root, str(folder)) for folder in setting.value):
            return True
    return False


SETUP = Setup(
    _TITLE,
    (HookFile(FILE, _ENTRIES, {"version": 1}, allows_comments=False, allows_bom=False),),
    traces=(".github/copilot", ".github/copilot-instructions.md"),
    program=Program("copilot", (1, 0, 65), "does not pass all of our replies to the model", 1),
    obstacles=_obstacles,
)
