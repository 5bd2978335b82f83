"""Codex's file of hooks, and the user's trust in it."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from vibe_hooks.adapters.codex.hook import KINDS, TOOLS
from vibe_hooks.adapters.hook_command import plain_command
from vibe_hooks.adapters.layers import (
    Layers,
    is_same,
    main_work_tree,
    switched_off,
    system_folder,
    user_folder,
)
from vibe_hooks.adapters.payloads import fields_in, list_in, text_in
from vibe_hooks.adapters.setups import (
    SERVER_EDITS,
    HookFile,
    Obstacle,
    Program,
    Setup,
    Version,
    group,
)

_TITLE = "Codex"
_FILE = ".codex/hooks.json"
_COMMAND = plain_command("codex")
_TOOLS = TOOLS.editing + TOOLS.running + SERVER_EDITS
_ENTRIES = {
    **dict.fromkeys(KINDS, group(_COMMAND)),
    **dict.fromkeys(("PreToolUse", "PostToolUse"), group(_COMMAND, _TOOLS)),
    "SessionEnd": group(_COMMAND, timeout=3),  # of a longer one, it warns at every start
}
_REVIEW = "Start codex here, trust the folder, and review the hooks with /hooks."


def _obstacles(root: str, _version: Version) -> Iterator[Obstacle]:
    system = system_folder(
        linux="/etc/codex", macos="/etc/codex", windows="C:/ProgramData/OpenAI/Codex"
    )
    users = user_folder("CODEX_HOME", ".codex") / "config.toml"
    required = system / "requirements.toml"
    settings = Layers(
        system / "config.toml",
        users,
        Path(root, ".codex/config.toml"),
        system / "managed_config.toml",
        required,
    )
    for key in ("hooks", "codex_hooks"):
        if (setting := settings.get("features", key)).value is False:
            yield switched_off(_TITLE, f"features.{key}", setting)
    if (setting := Layers(required).get("allow_managed_hooks_only")).value:
        yield switched_off(_TITLE, "allow_managed_hooks_only", setting)
    yield from _check_trust(root, Layers(users))


def _check_trust(root: str, config: Layers) -> Iterator[Obstacle]:
    """In a linked work tree, Codex runs the hooks of the main one."""
    main = main_work_tree(root)
    path = Path(main, _FILE)
    ours = dict(_our_hooks(Layers(path).get("hooks").value))
    if not ours and main != root:
        message = f"In a linked work tree Codex runs the hooks of {path}, which lacks ours."
        yield Obstacle(message, f"Run `vibe-hooks install --agent codex` in {main}.")
        return
    states = _states_of(path, config)
    trusted = {place: text_in(states.get(place), "trusted_hash") for place in ours}
    if not all(trusted.values()) or not _is_trusted(config, root, main):
        yield Obstacle("Codex skips our hooks, without a word, until you trust them.", _REVIEW)
    elif any(fields_in(states, place).get("enabled") is False for place in ours):
        yield Obstacle("Some of our hooks are turned off in Codex.", "Turn them on with /hooks.")
    elif any(_is_stale(trusted[place], current) for place, current in ours.items()):
        message = "Our hooks have changed, and Codex skips them until you trust them again."
        yield Obstacle(message, _REVIEW)


def _our_hooks(events: object) -> Iterator[tuple[str, str]]:
    """Each one's place as Codex names it, `event:group:handler`, and the hash of what it runs."""
    for event in KINDS:
        label = re.sub(r"(?<=.)([A-Z])", r"_\1", event).lower()
        for group_number, entry in enumerate(list_in(events, event)):
            for number, handler in enumerate(list_in(entry, "hooks")):
                if "hook codex" in text_in(handler, "command"):
                    yield f"{label}:{group_number}:{number}", _hash_of(label, entry, handler)


def _hash_of(label: str, entry: dict[str, Any], handler: dict[str, Any]) -> str:
    """Empty for a handler with other fields than we write: Codex would fill in or drop some."""
    if handler.keys() != {"type", "command", "timeout"}:
        return ""
    identity = {"event_name": label, "hooks": [handler | {"async": False}]}
    if "matcher" in entry:
        identity["matcher"] = entry["matcher"]
    spelled = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(spelled.encode(errors="replace")).hexdigest()


def _is_stale(trusted: str, current: str) -> bool:
    """Hashes of different forms say nothing about each other."""
    return len(trusted) == len(current) and trusted != current


def _states_of(path: Path, config: Layers) -> dict[str, Any]:
    """What the user has decided about each place in this file. Codex's keys are `FILE:PLACE`."""
    states = {}
    for key, state in fields_in(config.get("hooks").value, "state").items():
        file, *place = key.rsplit(":", 3)
        if is_same(file, str(path)):
            states[":".join(place)] = state
    return states


def _is_trusted(config: Layers, *folders: str) -> bool:
    """The first of these folders that the user has decided about counts."""
    projects = config.get("projects").value
    if not isinstance(projects, dict):
        return False
    for folder in folders:
        for path, project in projects.items():
            if is_same(path, folder):
                return text_in(project, "trust_level") == "trusted"
    return False


SETUP = Setup(
    _TITLE,
    (HookFile(_FILE, _ENTRIES, allows_comments=False, allows_bom=False),),
    traces=(".codex",),
    program=Program("codex", (0, 124), "has its hooks turned off", 0),
    obstacles=_obstacles,
    limit="Codex's workspace-write sandbox makes .git read-only: the hooks work, but the agent's "
    "own `git commit` and `vibe-hooks session` need your approval to run outside it.",
)
