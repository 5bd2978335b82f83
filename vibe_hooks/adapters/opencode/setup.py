"""opencode has no command hooks: `templates/opencode/` holds a plugin that starts ours."""

import os
from collections.abc import Iterator
from pathlib import Path

from vibe_hooks.adapters.layers import (
    Layers,
    Setting,
    switched_off,
    switching_variables,
    user_folder,
)
from vibe_hooks.adapters.setups import Obstacle, Program, Setup, Version

_TITLE = "opencode"
_PLUGIN_ID = "vibe-hooks"
_VARIABLES = ("OPENCODE_DISABLE_PROJECT_CONFIG", "OPENCODE_CONFIG_PROJECT_DISABLE")
_NAMES = ("opencode.json", "opencode.jsonc")


def _obstacles(root: str, version: Version) -> Iterator[Obstacle]:
    yield from switching_variables(_TITLE, _VARIABLES)
    if version < (2,):
        yield from switching_variables(_TITLE, ["OPENCODE_PURE"])
    users = user_folder("XDG_CONFIG_HOME", ".config") / "opencode"
    users = Path(os.environ.get("OPENCODE_CONFIG_DIR") or users)
    paths = [users / name for name in _NAMES]
    paths.append(Path(os.environ.get("OPENCODE_CONFIG", "")))
    for folder in (root, Path(root, ".opencode")):
        paths += [Path(folder, name) for name in _NAMES]
    if rule := _rule_against_us(Layers(*paths)):
        yield switched_off(_TITLE, f'the entry "{rule.value}" of plugins', rule)


def _rule_against_us(settings: Layers) -> Setting | None:
    """In opencode 2, `-PATTERN` among the plugins turns some off, and `PATTERN` on again."""
    against = None
    for setting in settings.every("plugins"):
        if not isinstance(setting.value, list):
            continue
        for rule in map(str, setting.value):
            if rule in (f"-{_PLUGIN_ID}", "-*"):
                against = Setting(rule, setting.path)
            elif rule in (_PLUGIN_ID, "*"):
                against = None
    return against


SETUP = Setup(
    _TITLE,
    (),
    traces=(".opencode", *_NAMES),
    program=Program("opencode", (1, 17), "may not load our plugin", 2),
    obstacles=_obstacles,
)
