"""Reads a client's settings, which come in layers, to tell whether it would run our hooks."""

import json
import os
import re
import sys
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from vibe_hooks.adapters.commented_json import without_comments
from vibe_hooks.adapters.setups import Obstacle
from vibe_hooks.disk import is_below, real_path
from vibe_hooks.errors import InputError
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.text import read_text

_TEXT_OR_LAST_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+")|,(?=\s*+[]}])')


class Setting(NamedTuple):
    """A value, and the file that gives it. Both are empty if no file does."""

    value: Any = None
    path: str = ""


class Layers:
    """Settings files in JSON or TOML, from the weakest to the strongest. Any may be missing."""

    def __init__(self, *paths: Path) -> None:
        self._files = [(str(path), _values_in(path)) for path in paths if os.path.isfile(path)]

    def every(self, *keys: str) -> list[Setting]:
        """What each file gives for these nested keys, the weakest first."""
        found = []
        for path, value in self._files:
            for key in keys:
                if not isinstance(value, dict):
                    value = None
                    break
                value = value.get(key)
            if value is not None:
                found.append(Setting(value, path))
        return found

    def get(self, *keys: str) -> Setting:
        """The value that wins."""
        found = self.every(*keys)
        if not found:
            return Setting()
        return found[-1]


def _values_in(path: Path) -> Any:
    """As the most lenient client reads it: with comments, and a comma after the last item."""
    text = read_text(str(path))
    try:
        if path.suffix == ".toml":
            return tomllib.loads(text)
        plain = _TEXT_OR_LAST_COMMA.sub(r"\1", without_comments(text))
        return json.loads(plain.rstrip() or "{}")
    except (ValueError, RecursionError) as error:
        raise InputError(str(path), None, f"cannot be read ({error})", "Correct it.") from None


def user_folder(variable: str, default: str) -> Path:
    """The folder that the variable names, or else `default` in the user's home."""
    return Path(os.environ.get(variable) or os.path.expanduser(f"~/{default}"))


def system_folder(*, linux: str, macos: str, windows: str) -> Path:
    """Where an administrator keeps settings for the whole machine."""
    return Path({"darwin": macos, "win32": windows}.get(sys.platform, linux))


def main_work_tree(root: str) -> str:
    """Some clients give a linked work tree the trust, or the hooks, of the main one."""
    common = Path(Repository.at(root).common_dir)
    if common.name == ".git" and Path(root, ".git").is_file():
        return str(common.parent)
    return root


def switched_off(title: str, key: str, setting: Setting) -> Obstacle:
    message = f"{key} in {setting.path} keeps {title} from running our hooks."
    return Obstacle(message, f"Remove {key} from {setting.path}.")


def switching_variables(title: str, names: Iterable[str]) -> Iterator[Obstacle]:
    """An obstacle for each of these environment variables that is turned on."""
    for name in names:
        if is_on(os.environ.get(name)):
            message = f"The variable {name} keeps {title} from running our hooks."
            yield Obstacle(message, f"unset {name}")


def is_on(variable: object) -> bool:
    return str(variable).lower() in ("1", "true", "yes", "on")


def is_within(path: str, top: str) -> bool:
    return is_below(os.path.normcase(real_path(path)), os.path.normcase(real_path(top)))


def is_same(path: str, other: str) -> bool:
    return is_within(path, other) and is_within(other, path)
