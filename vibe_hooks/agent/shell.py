"""Splits a command line into simple commands. It expands nothing and runs nothing."""

from __future__ import annotations

import re

MAX_LENGTH = 100_000
_MAX_DEPTH = 2

_TOKEN = re.compile(
    r"""(?P<skip>[ \t\r]+|\\\n|\#[^\n]*)
    |(?P<redirect>\d{0,2}(?:<<<|<<-?|>>|>\||>&|<&|>|<)|&>>?)
    |(?P<joint>&&|\|\||\|&?|[;&\n()`])
    |(?P<word>(?:[^ \t\r\n;&|<>()`'"\\]++|\\.?|'[^']*+'?|"(?:[^"\\]++|\\.?)*+"?)++)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(r"""'([^']*+)'?|"((?:[^"\\]++|\\.?)*+)"?|\\(.?)""", re.DOTALL)

# Words that only introduce the command that matters.
_KEYWORDS = ("!", "{", "}", "if", "then", "elif", "else", "fi", "do", "done", "while", "until")
_WRAPPERS = (
    "env",
    "sudo",
    "time",
    "timeout",
    "nice",
    "nohup",
    "exec",
    "xargs",
    "npx",
    "bunx",
    "uvx",
)
_RUNNERS = (
    *((tool, "run") for tool in ("uv", "poetry", "pipenv", "pdm", "hatch", "pixi")),
    *((tool, "exec") for tool in ("bundle", "pnpm", "npm")),
)
_VALUED_OPTIONS = ("-u", "-g", "-n", "-s", "-k", "-p", "-I", "--with", "--python", "--project")
_SHELLS = ("sh", "bash", "zsh", "dash")


class Command:
    """`words` start at the program. `joint` is what follows: `&&`, `|`, `;` and the like."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.outputs: list[str] = []
        self.joint = ""

    @property
    def program(self) -> str:
        return _program(self.words[0]) if self.words else ""

    @property
    def operands(self) -> list[str]:
        return [word for word in self.words[1:] if not word.startswith("-")]

    @property
    def subcommand(self) -> list[str]:
        """The words from the first operand on, past options such as `-C PATH`."""
        words = self.words[1:]
        at = 0
        while at < len(words) and words[at].startswith("-"):
            at += 2 if words[at] in ("-C", "-c") else 1
        return words[at:]


def _program(word: str) -> str:
    return word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")


def split_commands(line: str, *, powershell: bool = False, depth: int = 0) -> list[Command]:
    """The commands in the first `MAX_LENGTH` characters, those of `sh -c` included."""
    line = line[:MAX_LENGTH].replace("\\", "/") if powershell else line[:MAX_LENGTH]
    commands = []
    for command in _scan(line):
        command.words = _unwrapped(command.words)
        flags = "".join(word for word in command.words[1:2] if word.startswith("-"))
        if command.program in _SHELLS and "c" in flags and command.operands and depth < _MAX_DEPTH:
            commands += split_commands(command.operands[0], depth=depth + 1) or [Command()]
            commands[-1].joint = command.joint
            commands[-1].outputs += command.outputs
        elif command.words or command.outputs:
            commands.append(command)
        elif commands and commands[-1].joint == ")":
            commands[-1].joint = command.joint
    return commands


def _scan(line: str) -> list[Command]:
    commands = [Command()]
    documents: list[str] = []  # the end marks of the here-documents that this line opens
    redirect = ""
    at = 0
    while token := _TOKEN.match(line, at):
        at = token.end()
        if token.lastgroup == "redirect":
            redirect = token[0].lstrip("0123456789")
        elif token.lastgroup == "joint":
            commands[-1].joint, redirect = token[0], ""
            commands.append(Command())
            if token[0] == "\n":
                at, documents = _past_documents(line, at, documents), []
        elif token.lastgroup == "word":
            word = _QUOTED.sub(lambda part: part[part.lastindex or 0], token[0])
            if not redirect:
                commands[-1].words.append(word)
            elif redirect in ("<<", "<<-"):
                documents.append(word)
            elif ">" in redirect and not (redirect == ">&" and (word.isdigit() or word == "-")):
                commands[-1].outputs.append(word)
            redirect = ""
    return commands


def _past_documents(line: str, at: int, marks: list[str]) -> int:
    for mark in marks:
        while at < len(line):
            end = line.find("\n", at) + 1 or len(line)
            text, at = line[at:end], end
            if text.strip() == mark:
                break
    return at


def _unwrapped(words: list[str]) -> list[str]:
    """`CI=1 timeout 60 uv run python -m pytest -x` is `pytest -x`."""
    at, wrapped = 0, False
    while at < len(words):
        word, program = words[at], _program(words[at])
        following = "".join(words[at + 1 : at + 2])
        is_python = program.rstrip("0123456789.") in ("python", "py")
        if (program, following) in _RUNNERS or (is_python and following == "-m"):
            at, wrapped = at + 2, True
        elif wrapped and (word.startswith("-") or word[:1].isdigit()):
            at += 2 if word in _VALUED_OPTIONS else 1
        elif word in _KEYWORDS or program in _WRAPPERS or _is_assignment(word):
            at, wrapped = at + 1, wrapped or program in _WRAPPERS
        else:
            break
    return words[at:]


def _is_assignment(word: str) -> bool:
    name, sign, _ = word.partition("=")
    return bool(sign) and name.isidentifier()
