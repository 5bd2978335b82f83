"""Gemini CLI's settings, and the user's trust in the folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from vibe_hooks.adapters.gemini.hook import KINDS, TOOLS
from vibe_hooks.adapters.hook_command import plain_command
from vibe_hooks.adapters.layers import (
    Layers,
    is_within,
    switched_off,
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

_TITLE = "Gemini CLI"
_FILE = ".gemini/settings.json"
_TOOLS = {
    "BeforeTool": TOOLS.editing + TOOLS.running + TOOLS.reading + SERVER_EDITS,
    "AfterTool": TOOLS.editing + TOOLS.running + SERVER_EDITS,
}
_TIMEOUT_MS = 600_000  # a push whose check timed out would go through
_NAME = "vibe-hooks"  # without one, it shows the whole command while a hook runs
_COMMAND = plain_command("gemini")
_ENTRIES = {
    event: group(_COMMAND, _TOOLS.get(event, ()), _TIMEOUT_MS, name=_NAME) for event in KINDS
}
#: Each variable, with the value that takes the trust from every folder.
_DISTRUSTING = {"GEMINI_RESTRICTED_MODE": "true", "GEMINI_CLI_TRUST_WORKSPACE": "false"}


def _file(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default)


def _obstacles(root: str, _version: Version) -> Iterator[Obstacle]:
    home = user_folder("GEMINI_CLI_HOME", "") / ".gemini"
    folder = system_folder(
        linux="/etc/gemini-cli",
        macos="/Library/Application Support/GeminiCli",
        windows="C:/ProgramData/gemini-cli",
    )
    system = _file("GEMINI_CLI_SYSTEM_SETTINGS_PATH", folder / "settings.json")
    defaults = _file("GEMINI_CLI_SYSTEM_DEFAULTS_PATH", system.parent / "system-defaults.json")
    settings = Layers(defaults, home / "settings.json", Path(root, _FILE), system)
    if (setting := settings.get("hooksConfig", "enabled")).value is False:
        yield switched_off(_TITLE, "hooksConfig.enabled", setting)
    for setting in settings.every("hooksConfig", "disabled"):
        if isinstance(setting.value, list) and _NAME in setting.value:
            yield switched_off(_TITLE, f'"{_NAME}" under hooksConfig.disabled', setting)
    # A folder's own settings have no say in whether it is trusted.
    yield from _check_trust(root, home, Layers(defaults, home / "settings.json", system))


def _check_trust(root: str, home: Path, settings: Layers) -> Iterator[Obstacle]:
    for name, value in _DISTRUSTING.items():
        if os.environ.get(name) == value:
            message = f"With {name}={value}, Gemini CLI trusts no folder and skips its hooks."
            yield Obstacle(message, f"unset {name}")
    if os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
        return
    if settings.get("security", "folderTrust", "enabled").value is False:
        return
    rules = Layers(_file("GEMINI_CLI_TRUSTED_FOLDERS_PATH", home / "trustedFolders.json"))
    if not _is_trusted(root, rules.get().value):
        yield Obstacle(
            "Gemini CLI runs no hook of this folder until you trust it.",
            "Start gemini here and trust the folder, or use /permissions.",
        )


def _is_trusted(root: str, rules: object) -> bool:
    """Of the rules that cover the folder, the one with the longest path decides."""
    if not isinstance(rules, dict):
        return False
    for path in sorted(rules, key=len, reverse=True):
        covered = path
        if rules[path] == "TRUST_PARENT":
            covered = os.path.dirname(path)
        if is_within(root, covered):
            return rules[path] in ("TRUST_FOLDER", "TRUST_PARENT")
    return False


SETUP = Setup(
    _TITLE,
    (HookFile(_FILE, _ENTRIES, allows_bom=False),),
    traces=(".gemini/settings.json", "GEMINI.md"),
    program=Program("gemini", (0, 26), "has its hooks turned off", 0),
    obstacles=_obstacles,
    limit="Gemini CLI loads no hook if it starts in a subfolder. With a git older than 2.54 it "
    "also switches git's hooks off, so a commit or push inside a script goes unchecked.",
)
