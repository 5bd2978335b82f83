"""Claude Code's settings."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from vibe_hooks.adapters.claude.hook import KINDS, TEAM_EVENTS, TOOLS
from vibe_hooks.adapters.hook_command import DISCARD_EVENT, call_if_installed, hook_command
from vibe_hooks.adapters.layers import (
    Layers,
    is_on,
    switched_off,
    switching_variables,
    system_folder,
    user_folder,
)
from vibe_hooks.adapters.setups import (
    SERVER_EDITS,
    HookFile,
    Obstacle,
    Program,
    Setup,
    Version,
    group,
)
from vibe_hooks.installation import means_off

_TITLE = "Claude Code"
SHARED, PERSONAL = ".claude/settings.json", ".claude/settings.local.json"
_TOOLS = {
    # Reading too, as a review's key is not to be read.
    "PreToolUse": TOOLS.editing + TOOLS.running + TOOLS.reading + SERVER_EDITS,
    "PostToolUse": TOOLS.editing + TOOLS.running + SERVER_EDITS,
    "PostToolUseFailure": TOOLS.running,
}
_VARIABLES = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")

# The hook's own folder may be anywhere.
_GO_TO_START = "cd ${CLAUDE_PROJECT_DIR:-.} 2>/dev/null"
# Cursor runs these hooks too, and may block a tool whose hook prints no JSON.
_SAY_NOTHING = f"{DISCARD_EVENT}; [ -z $CURSOR_VERSION ] || echo {{}}"
_CALL = call_if_installed("claude")
_SHARED_SCRIPT = f"{_GO_TO_START}; {_CALL}; {_SAY_NOTHING}"
# Started in a subfolder, it loads the personal file alone. Elsewhere that one must stand back.
_PERSONAL_SCRIPT = (
    f"{_GO_TO_START}; if ! grep -qs hook.claude {SHARED}; then {_CALL}; fi; {_SAY_NOTHING}"
)


def _entries(script: str) -> dict[str, dict[str, Any]]:
    entries = {}
    for event in KINDS:
        command = hook_command(script, may_refuse=event in TEAM_EVENTS)
        entries[event] = group(command, _TOOLS.get(event, ()))
    return entries


def _managed_files() -> list[Path]:
    folder = system_folder(
        linux="/etc/claude-code",
        macos="/Library/Application Support/ClaudeCode",
        windows="C:/Program Files/ClaudeCode",
    )
    return [folder / "managed-settings.json", *sorted(folder.glob("managed-settings.d/*.json"))]


def _obstacles(root: str, _version: Version) -> Iterator[Obstacle]:
    users = user_folder("CLAUDE_CONFIG_DIR", ".claude") / "settings.json"
    settings = Layers(users, Path(root, SHARED), Path(root, PERSONAL), *_managed_files())
    # A project can switch the hooks off, but not on again where the user has switched them off.
    for layers in (settings, Layers(users, *_managed_files())):
        if (setting := layers.get("disableAllHooks")).value:
            yield switched_off(_TITLE, "disableAllHooks", setting)
            break
    managed = Layers(*_managed_files())
    if (setting := managed.get("allowManagedHooksOnly")).value:
        yield switched_off(_TITLE, "allowManagedHooksOnly", setting)
    setting = managed.get("strictPluginOnlyCustomization")
    if setting.value is True or "hooks" in str(setting.value):
        yield switched_off(_TITLE, "strictPluginOnlyCustomization", setting)
    yield from switching_variables(_TITLE, _VARIABLES)
    for name in _VARIABLES:
        if is_on((setting := settings.get("env", name)).value):
            yield switched_off(_TITLE, f"env.{name}", setting)
    if means_off(str((setting := settings.get("env", "VIBE_HOOKS")).value)):
        yield switched_off(_TITLE, "env.VIBE_HOOKS", setting)


SETUP = Setup(
    _TITLE,
    (
        HookFile(SHARED, _entries(_SHARED_SCRIPT), allows_comments=False),
        HookFile(PERSONAL, _entries(_PERSONAL_SCRIPT), is_personal=True, allows_comments=False),
    ),
    traces=(".claude", "CLAUDE.md", "CLAUDE.local.md"),
    program=Program("claude", (2, 1, 163), "does not pass on our advice at a stop", 2),
    obstacles=_obstacles,
)
