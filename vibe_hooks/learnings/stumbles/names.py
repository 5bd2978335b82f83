"""The only words of a command line that a stumble may keep: short, plain names.

A value, a path or a sentence has none of these shapes, so neither a secret nor an instruction
travels from one session to the next.
"""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.signals.shell import Command

_NAME = r"@?[A-Za-z]+(?:[-_.:/][A-Za-z]+){0,2}(?:[\d.]{1,4}[a-z]{0,3})?"
_MAX_NAME = 30

#: Words between a program that starts another and that one, as in `mise exec -- hk`.
_STARTING = ("run", "exec", "x", "dlx", "proxy", "--", "-m")
_STARTERS = ("npx", "bunx", "uvx", "sudo")
_LOCAL_FOLDERS = (".venv/bin/", "venv/bin/", "node_modules/.bin/")

#: How many words after these programs are subcommands. For others, only their usage line tells.
_SUBCOMMAND_DEPTH = dict.fromkeys("git cargo go npm pnpm yarn bun uv pip docker kubectl".split(), 1)
_SUBCOMMAND_DEPTH.update({"gh": 2, "az": 4, "aws": 2})
_MAX_LABEL = 5


def is_name(word: str) -> bool:
    """Of a program, subcommand, script, field or module."""
    return len(word) <= _MAX_NAME and re.fullmatch(_NAME, word) is not None


def is_option(word: str) -> bool:
    return word.startswith("-") and is_name(word.removeprefix("-").removeprefix("-"))


def options_of(command: Command) -> list[str]:
    """Without their values."""
    names = (word.partition("=")[0] for word in command.words[1:])
    return [name for name in names if is_option(name)]


def typed_words(command: Command) -> list[str]:
    """As typed, from the first program on: with `timeout` and `uv run`, without `CI=1`."""
    for index, word in enumerate(command.typed):
        if "=" not in word and word not in ("do", "then", "else", "if", "!", "{"):
            return command.typed[index:]
    return []


def label_of(command: Command, usage: str) -> str:
    """The program and its subcommands, such as `gh pr diff`; empty if it has no plain name."""
    if not is_name(command.program):
        return ""
    label = [command.program]
    depth = _SUBCOMMAND_DEPTH.get(command.program, 0)
    for word in command.words[1:_MAX_LABEL]:
        is_script = label[-1] == "run" and command.program in ("npm", "pnpm", "yarn", "bun")
        is_in_usage = f" {' '.join([*label, word])} " in usage
        if not is_name(word) or not (len(label) <= depth or is_script or is_in_usage):
            break
        label.append(word)
    # A wrapper that a client's hook puts in front shows only in the usage line.
    wrapper, _, rest = usage.lstrip().partition(" ")
    if is_name(wrapper) and rest.startswith(f"{command.program} "):
        label.insert(0, wrapper)
    return " ".join(label)


def labels_of(command: Command) -> set[str]:
    """All that `label_of` could give, and the same for the words as typed."""
    labels = set()
    for words in ([command.program, *command.words[1:]], typed_words(command)):
        for length in range(1, min(len(words), _MAX_LABEL) + 1):
            if not is_name(words[length - 1]):
                break
            labels.add(" ".join(words[:length]))
    return labels


def starts_of(command: Command) -> dict[str, str]:
    """Each program that the command starts, with how: `{"python": "uv run python", ...}`."""
    starts = {}
    words = typed_words(command)
    for index, word in enumerate(words[:5]):
        if index > 0 and word in _STARTING:
            continue
        if index > 0 and words[index - 1] not in (*_STARTING, *_STARTERS):
            break
        name = word.removeprefix("./")
        for folder in _LOCAL_FOLDERS:
            name = name.removeprefix(folder)
        if "/" in name or not is_name(name):
            break
        if words[index + 1 : index + 3] != ["--", name]:  # as in `mise x hk -- hk`
            starts[name] = " ".join(words[: index + 1])
    return starts
