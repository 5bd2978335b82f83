"""Gemini CLI's settings, and the user's trust in the folder."""

import os
from collections.abc import Iterator

from vibe_hooks.adapters.gemini.hook import KINDS, TOOLS
from vibe_hooks.adapters.payloads import fields_in
from vibe_hooks.adapters.setups import (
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
_TIMEOUT_MS = 600_000  # a push whose check timed out would go through
_ENTRIES = {e: group(shell_command("gemini"), _TOOLS.get(e, ()), _TIMEOUT_MS) for e in KINDS}


def _obstacles(root: str) -> Iterator[Obstacle]:
    home = os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")
    users = settings_in(home, "settings.json")
    switches = fields_in(users, "hooksConfig") | fields_in(settings_in(root, _FILE), "hooksConfig")
    if switches.get("enabled") is False:
        yield Obstacle(
            "hooksConfig turns off Gemini CLI's hooks.", "Remove that from its settings.json."
        )
    asks = fields_in(fields_in(users, "security"), "folderTrust").get("enabled") is not False
    if asks and os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") != "true":
        rules = settings_in(home, "trustedFolders.json")
        trusted = [path for path, rule in rules.items() if rule == "TRUST_FOLDER"]
        trusted += [os.path.dirname(path) for path, rule in rules.items() if rule == "TRUST_PARENT"]
        if rules.get(root) == "DO_NOT_TRUST" or not any(is_within(root, top) for top in trusted):
            yield Obstacle(
                "Gemini CLI runs no hook of this folder until you trust it.",
                "Start gemini here and trust the folder, or use /permissions.",
            )


SETUP = Setup(
    "Gemini CLI",
    (HookFile(_FILE, _ENTRIES),),
    _obstacles,
    "Gemini CLI switches git's hooks off, so its own hook checks each `git commit` and `git push` "
    "in a command line, but none inside a script. It loads no hook if it starts in a subfolder.",
)
