"""Gemini CLI's settings, and the user's trust in the folder."""

import os
from collections.abc import Iterator

from vibe_hooks.agent.adapters.gemini.hook import KINDS, TOOLS
from vibe_hooks.agent.adapters.payloads import fields_in
from vibe_hooks.agent.adapters.setups import (
    TIMEOUT_SECONDS,
    HookFile,
    Obstacle,
    Setup,
    group,
    is_within,
    settings_in,
    shell_command,
)

_FILE = ".gemini/settings.json"
_TOOLS = {
    "BeforeTool": TOOLS.editing + TOOLS.running + TOOLS.reading,
    "AfterTool": TOOLS.editing + TOOLS.running,
}
_ENTRIES = {
    event: group(shell_command("gemini"), _TOOLS.get(event, ()), TIMEOUT_SECONDS * 1000)
    for event in KINDS
}


def _obstacles(root: str) -> Iterator[Obstacle]:
    home = os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")
    users = settings_in(home, "settings.json")
    switches = fields_in(users, "hooksConfig") | fields_in(settings_in(root, _FILE), "hooksConfig")
    if switches.get("enabled") is False:
        yield Obstacle("hooksConfig.enabled is off.", "Remove that from its settings.json.")
    asks = fields_in(fields_in(users, "security"), "folderTrust").get("enabled") is not False
    if asks and os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") != "true":
        rules = settings_in(home, "trustedFolders.json")
        trusted = [path for path, rule in rules.items() if rule == "TRUST_FOLDER"]
        trusted += [os.path.dirname(path) for path, rule in rules.items() if rule == "TRUST_PARENT"]
        if rules.get(root) == "DO_NOT_TRUST" or not any(is_within(root, top) for top in trusted):
            yield Obstacle(
                "it runs no hook of this folder until you trust it.",
                "Start gemini here and trust the folder, or use /permissions.",
            )


SETUP = Setup(
    "Gemini CLI",
    (HookFile(_FILE, _ENTRIES),),
    _obstacles,
    "Gemini CLI switches git's hooks off, so its own hook checks each `git commit` and `git push` "
    "in a command line, but none inside a script. It loads no hook if it starts in a subfolder.",
)
