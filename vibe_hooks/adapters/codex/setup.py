"""Codex's file of hooks, and the user's trust in it."""

import os
import tomllib
from collections.abc import Iterator

from vibe_hooks.adapters.codex.hook import KINDS, TOOLS
from vibe_hooks.adapters.payloads import fields_in, text_in
from vibe_hooks.adapters.setups import (
    HookFile,
    Obstacle,
    Setup,
    group,
    is_within,
    shell_command,
    text_of,
)

_FILE = ".codex/hooks.json"
_COMMAND = shell_command("codex")
_ENTRIES = {
    **dict.fromkeys(KINDS, group(_COMMAND)),
    **dict.fromkeys(("PreToolUse", "PostToolUse"), group(_COMMAND, TOOLS.editing + TOOLS.running)),
    "SessionEnd": group(_COMMAND, timeout=3),  # of a longer one, it warns at every start
}


def _obstacles(root: str) -> Iterator[Obstacle]:
    home = os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")
    try:
        config = tomllib.loads(text_of(home, "config.toml"))
    except tomllib.TOMLDecodeError:
        config = {}
    if fields_in(config, "features").get("hooks") is False:
        yield Obstacle(
            "features.hooks turns off Codex's hooks.", "Remove that from its config.toml."
        )
    # A key is the file, the event, and the places of the group and the handler, with colons.
    states = fields_in(fields_in(config, "hooks"), "state")
    trusted = {
        key.rsplit(":", 3)[1].replace("_", "")
        for key, state in states.items()
        if key.count(":") >= 3
        and is_within(key.rsplit(":", 3)[0], os.path.join(root, _FILE))
        and text_in(state, "trusted_hash")
        and state.get("enabled") is not False
    }
    if not trusted >= {event.lower() for event in KINDS}:
        yield Obstacle(
            "Codex skips our hooks, without a word, until you trust them.",
            "Start codex here, trust the folder, and review the hooks with /hooks.",
        )


SETUP = Setup(
    "Codex",
    (HookFile(_FILE, _ENTRIES),),
    _obstacles,
    "Codex's workspace-write sandbox makes .git read-only: the hooks work, but the agent's own "
    "`git commit` and `vibe-hooks session` need your approval to run outside it.",
)
