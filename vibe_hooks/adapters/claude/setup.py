"""Claude Code's settings."""

from collections.abc import Iterator
from typing import Any

from vibe_hooks.adapters.claude.hook import KINDS, TEAM_EVENTS, TOOLS
from vibe_hooks.adapters.setups import (
    HookFile,
    Obstacle,
    Setup,
    group,
    settings_in,
    shell_command,
)

_SHARED, _PERSONAL = ".claude/settings.json", ".claude/settings.local.json"
_START = "${CLAUDE_PROJECT_DIR:-.}"  # the hook's own folder may be anywhere
_TOOLS = {
    "PreToolUse": TOOLS.editing + TOOLS.running + TOOLS.reading,  # a review's key is not to be read
    "PostToolUse": TOOLS.editing + TOOLS.running,
    "PostToolUseFailure": TOOLS.running,
}
# Started in a subfolder, it loads the personal file alone. Elsewhere that one must stand back.
_UNLESS_SHARED = f'grep -qs "hook claude" "{_START}/{_SHARED}" && exit 0; '


def _entries(prefix: str = "") -> dict[str, dict[str, Any]]:
    return {
        event: group(
            prefix + shell_command("claude", _START, may_refuse=event in TEAM_EVENTS),
            _TOOLS.get(event, ()),
        )
        for event in KINDS
    }


def _obstacles(root: str) -> Iterator[Obstacle]:
    shared, personal = settings_in(root, _SHARED), settings_in(root, _PERSONAL)
    if (shared | personal).get("disableAllHooks"):
        name = _PERSONAL if "disableAllHooks" in personal else _SHARED
        yield Obstacle("disableAllHooks turns off Claude Code's hooks.", f"Remove it from {name}.")


SETUP = Setup(
    "Claude Code",
    (
        HookFile(_SHARED, _entries()),
        HookFile(_PERSONAL, _entries(_UNLESS_SHARED), is_personal=True),
    ),
    _obstacles,
)
