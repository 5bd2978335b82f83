"""The files that a command line plainly writes to. What a script does cannot be told."""

from __future__ import annotations

import os

from vibe_hooks.disk import usable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from vibe_hooks.signals.shell import Command

MAX_PATHS = 500

_CHANGE_ALL = frozenset(
    """
    rm rmdir unlink shred tee touch truncate mv sponge
    del remove-item move-item rename-item clear-content
    """.split()
)
_CHANGE_FIRST = ("set-content", "add-content", "out-file", "new-item", "tee-object")
_CHANGE_LAST = ("cp", "ln", "install", "rsync", "copy-item")
_CHANGE_DIRECTORY = ("cd", "pushd", "set-location")


def written_paths(commands: list[Command], cwd: str) -> list[str]:
    """Absolute paths. A variable stays as it is written."""
    paths: list[str] = []
    for command, folder in in_folders(commands, cwd):
        paths += (_joined(folder, word) for word in command.outputs + _targets(command, folder))
    return list(filter(usable, dict.fromkeys(paths)))[:MAX_PATHS]


def in_folders(commands: list[Command], cwd: str) -> Iterator[tuple[Command, str]]:
    """Each command with the folder that it works in, after any `cd` and git's `-C`."""
    for command in commands:
        if command.program in _CHANGE_DIRECTORY:
            cwd = usable(_joined(cwd, "".join(command.operands[:1]) or "~")) or cwd
        if command.program == "git" and command.words[1:2] == ["-C"]:
            yield command, _joined(cwd, usable("".join(command.words[2:3])))
        else:
            yield command, cwd


def _joined(folder: str, word: str) -> str:
    if word == "~" or word.startswith("~/"):
        word = os.path.expanduser(word)
    return os.path.normpath(os.path.join(folder, word))


def _targets(command: Command, cwd: str) -> list[str]:
    program, operands = command.program, command.operands
    if program in _CHANGE_LAST:
        return _copies(operands, cwd)
    if program == "mv":
        return _copies(operands, cwd) + operands[:-1]
    if program in _CHANGE_ALL:
        return operands
    if program in _CHANGE_FIRST:
        return operands[:1]
    if program in ("sed", "perl", "yq") and any(map(_is_in_place, command.words[1:])):
        return [word for word in operands if word][1:]  # the first is the script
    if program == "dd":
        return [word[3:] for word in operands if word.startswith("of=")]
    if program == "git" and command.subcommand[:1] in (["rm"], ["mv"]):
        return [word for word in command.subcommand[1:] if not word.startswith("-")]
    return []


def _copies(operands: list[str], cwd: str) -> list[str]:
    if len(operands) < 2:
        return []
    *sources, target = operands
    if not os.path.isdir(_joined(cwd, target)):
        return [target]
    return [os.path.join(target, os.path.basename(source.rstrip("/"))) for source in sources]


def _is_in_place(option: str) -> bool:
    if option.startswith("--"):
        return option.startswith(("--in-place", "--inplace"))
    return option.startswith("-") and option[1:].lstrip("0Enprsz").startswith("i")
