"""Claude Code's settings."""

from collections.abc import Iterator

from vibe_hooks.agent.adapters.claude.hook import KINDS, TEAM_EVENTS, TOOLS
from vibe_hooks.agent.adapters.setups import (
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
_ENTRIES = {
    event: group(
        shell_command("claude", _START, may_refuse=event in TEAM_EVENTS), _TOOLS.get(event, ())
    )
    for event in KINDS
}


def _obstacles(root: str) -> Iterator[Obstacle]:
    shared, personal = settings_in(root, _SHARED), settings_in(root, _PERSONAL)
    if (shared | personal).get("disableAllHooks"):
        name = _PERSONAL if "disableAllHooks" in personal else _SHARED
        yield Obstacle("disableAllHooks turns off its hooks.", f"Remove it from {name}.")


# Started in a subfolder, it loads only the personal file. A handler that both name runs once.
SETUP = Setup(
    "Claude Code",
    (HookFile(_SHARED, _ENTRIES), HookFile(_PERSONAL, _ENTRIES, is_personal=True)),
    _obstacles,
)
