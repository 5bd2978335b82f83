"""How an adapter describes its client's set-up, which `install/agents/` then makes and checks."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from vibe_hooks.disk import is_below, real_path
from vibe_hooks.inputs.json_object import parse_object
from vibe_hooks.inputs.text import read_text

TIMEOUT_SECONDS = 30


class HookFile(NamedTuple):
    """A JSON file with a list of entries for each event under `hooks`, and our entry in each."""

    path: str
    entries: Mapping[str, Mapping[str, Any]]
    #: What the file must hold beside `hooks`.
    frame: Mapping[str, Any] = {}
    #: It is for this clone alone, so git is told to ignore it.
    is_personal: bool = False


class Obstacle(NamedTuple):
    """Why a client will not run our hooks, and the step that only the user may take."""

    message: str
    fix: str


class Setup(NamedTuple):
    """All that `install --agent NAME` writes, beside the files of `templates/NAME/`."""

    title: str
    files: tuple[HookFile, ...]
    #: It gets the top of the work tree, and only reads.
    obstacles: Callable[[str], Iterable[Obstacle]] = lambda _root: ()
    #: What cannot be done in this client.
    limit: str = ""


def shell_command(agent: str, folder: str = ".", *, may_refuse: bool = False) -> str:
    """Starts the copy that `install` ran from, else the one on PATH, else nothing, in silence.

    Exit status 2 would deny a tool or erase a prompt, so it passes only if `may_refuse`.
    """
    ask = f'git -C "{folder}" rev-parse --path-format=absolute --git-common-dir 2>/dev/null'
    return (
        f'vibe="{folder}/.git"; [ -d "$vibe" ] || vibe=$({ask}); '
        'vibe="$vibe/vibe-hooks/bin/"; [ -d "$vibe" ] || vibe=; '
        'command -v "$vibe"vibe-hooks >/dev/null || exit 0; '
        f'"$vibe"vibe-hooks hook {agent}{"" if may_refuse else " || true"}'
    )


def group(
    command: str, tools: Iterable[str] = (), timeout: int = TIMEOUT_SECONDS
) -> dict[str, Any]:
    """An entry in the form that Claude Code began: a handler, for the tools that match."""
    matcher = {"matcher": "|".join(tools)} if tools else {}
    return matcher | {"hooks": [{"type": "command", "command": command, "timeout": timeout}]}


def settings_in(folder: str, name: str) -> dict[str, Any]:
    """A client's JSON settings, which may have lines of comment; empty if they cannot be read."""
    lines = text_of(folder, name).split("\n")
    text = "\n".join(line for line in lines if not line.lstrip().startswith("//"))
    return parse_object(text.encode()) or {}


def text_of(folder: str, name: str) -> str:
    """Empty if there is no such file."""
    path = os.path.join(folder, name)
    return read_text(path) if os.path.isfile(path) else ""


def is_within(path: str, top: str) -> bool:
    return is_below(real_path(path), real_path(top))
