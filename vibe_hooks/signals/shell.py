"""Splits a command line into simple commands. It expands nothing and runs nothing."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import islice

MAX_LENGTH = 100_000
_MAX_TOKENS = 5000
_MAX_DEPTH = 2

# Every closing mark is optional and every repeat possessive, so nothing is scanned twice.
_GROUP = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\)?)*+\)?)*+\)?"
_QUOTED = r"""'([^']*+)'?|"((?:[^"\\]++|\\.?)*+)"?|\\(.?)"""
_DOCUMENT = r"""(?<!<)<<-?[ \t]*+['"\\]?([A-Za-z_][\w-]*+)"""

# Words that only introduce the command that matters.
_KEYWORDS = ("!", "{", "}", "if", "then", "elif", "else", "fi", "do", "done", "while", "until")
_WRAPPERS = frozenset(
    "env sudo time timeout gtimeout nice nohup exec xargs npx bunx uvx rtk stdbuf xvfb-run".split()
)
_RUNNERS = (
    *((tool, "run") for tool in ("uv", "poetry", "pipenv", "pdm", "hatch", "pixi", "conda")),
    *((tool, "exec") for tool in ("bundle", "pnpm", "npm")),
    *(("rtk", verb) for verb in ("proxy", "test", "err", "summary")),
)
_VALUED_OPTIONS = frozenset(
    """
    -u -g -n -s -k -p -e -w -C -I --with --with-requirements --python --project --extra --group
    --directory --package --env-file --from --name --user --index-url --index --filter
    """.split()
)
#: Options of wrappers that are known to take no value.
PLAIN_OPTIONS = frozenset(
    """
    -- -y -q -i -t -it -T -E -r -0 --yes --quiet --frozen --locked --no-sync --offline --isolated
    --all-extras --dev --no-project --no-install --rm --bun --silent
    """.split()
)
_SHELLS = ("sh", "bash", "zsh", "dash")


class Command:
    """One simple command. `words` start at the program; `joint` follows it: `&&`, `|` or so."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.wrappers: list[str] = []  # the words before the program, such as `CI=1 uv run`
        self.inputs: list[str] = []
        self.outputs: list[str] = []
        self.variables: dict[str, str] = {}  # those that are set before the program
        self.joint = ""

    @property
    def program(self) -> str:
        if not self.words:
            return ""
        return program_named(self.words[0])

    @property
    def typed(self) -> list[str]:
        """All of its words, wrappers included."""
        return self.wrappers + self.words

    @property
    def may_be_a_value(self) -> bool:
        """Whether the program's name follows an unknown option, and so may be its value."""
        if not self.wrappers:
            return False
        last = self.wrappers[-1]
        return last.startswith("-") and "=" not in last and last not in (*PLAIN_OPTIONS, "-m")

    @property
    def operands(self) -> list[str]:
        return [word for word in self.words[1:] if not word.startswith("-")]

    @property
    def subcommand(self) -> list[str]:
        """The words from the first operand on, past options such as `-C PATH`."""
        words = self.words[1:]
        at = 0
        while at < len(words) and words[at].startswith("-"):
            if words[at] in ("-C", "-c"):
                at += 1
            at += 1
        return words[at:]


@lru_cache(maxsize=256)
def program_named(word: str) -> str:
    """Without its folder, in lower case."""
    return word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")


def split_commands(line: str, *, powershell: bool = False, depth: int = 0) -> list[Command]:
    """Those of `sh -c` included. What lies past the limits is left out."""
    line = line[:MAX_LENGTH]
    if powershell:
        line = line.replace("\\", "/")
    commands = []
    for command in _scan(line):
        start = _program_start(command.words)
        command.wrappers, command.words = command.words[:start], command.words[start:]
        for word in filter(_is_assignment, command.wrappers):
            name, _, value = word.partition("=")
            command.variables[name] = value
        if _runs_a_line(command) and depth < _MAX_DEPTH:
            inner = split_commands(command.operands[0], depth=depth + 1) or [Command()]
            inner[0].wrappers = command.wrappers + inner[0].wrappers
            commands += inner
            commands[-1].joint = command.joint
            commands[-1].outputs += command.outputs
        elif command.words or command.outputs or not _WRAPPERS.isdisjoint(command.wrappers):
            commands.append(command)
        elif commands and commands[-1].joint == ")":
            commands[-1].joint = command.joint
    return commands


def _runs_a_line(command: Command) -> bool:
    if command.program not in _SHELLS or not command.operands:
        return False
    return command.words[1].startswith("-") and "c" in command.words[1]


@lru_cache(maxsize=2)
def _tokens(*, has_brackets: bool) -> re.Pattern[str]:
    """Brackets take the longest to compile, and most lines have none."""
    group = r"\("
    if has_brackets:
        group = _GROUP
    in_double_quotes = rf"""(?:[^"\\$]++|\\.?|\$(?:{group})?)*+"""
    part = rf"""[^ \t\r\n;&|<>()`'"\\]++|\\.?|'[^']*+'?|`[^`]*+`?|"{in_double_quotes}"?"""
    return re.compile(
        r"(?P<skip>[ \t\r]+|\\\n|#[^\n]*)"
        r"|(?P<redirect>\d{0,2}(?:<<<|<<-?|>>|>\||>&|<&|[<>](?!\())|&>>?)"
        r"|(?P<joint>&&|\|\||\|&?|[;&\n()])"
        rf"|(?P<word>(?:{part}|[<>]?{group})++)",
        re.DOTALL,
    )


def _unquoted(word: str) -> str:
    if "'" not in word and '"' not in word and "\\" not in word:
        return word
    return re.sub(_QUOTED, lambda part: part[part.lastindex or 0], word, flags=re.DOTALL)


def _scan(line: str) -> list[Command]:
    commands = [Command()]
    redirect = ""
    in_condition = False  # between `[[` and `]]`, where `&&` starts no command
    line = _without_documents(line)
    for token in islice(_tokens(has_brackets="(" in line).finditer(line), _MAX_TOKENS):
        if in_condition and token[0] != "\n":
            in_condition = token[0] != "]]"
            continue
        in_condition = token[0] == "[["
        if token.lastgroup == "redirect":
            redirect = token[0].lstrip("0123456789")
        elif token.lastgroup == "joint":
            commands[-1].joint, redirect = token[0], ""
            commands.append(Command())
        elif token.lastgroup == "word":
            word = _unquoted(token[0])
            if ">" in redirect and not (redirect == ">&" and (word.isdigit() or word == "-")):
                commands[-1].outputs.append(word)
            elif redirect == "<":
                commands[-1].inputs.append(word)
            # What follows a bracket may be an argument, and must never pass for a program.
            elif not redirect and not (commands[1:] and commands[-2].joint == ")"):
                commands[-1].words.append(word)
            redirect = ""
    return commands


def _without_documents(line: str) -> str:
    """A here-document is data, wherever it stands."""
    if "<<" not in line:
        return line
    kept = []
    marks: list[str] = []  # those that still have to come, the next one last
    for text in line.split("\n"):
        if not marks:
            kept.append(text)
            marks = re.findall(_DOCUMENT, text)[::-1]
        elif text.strip() == marks[-1]:
            marks.pop()
    return "\n".join(kept)


def _program_start(words: list[str]) -> int:
    """Where `pytest` stands in `CI=1 timeout 60 uv run python -m pytest -x`."""
    at, wrapped = 0, False
    while at < len(words):
        word, program = words[at], program_named(words[at])
        following = "".join(words[at + 1 : at + 2])
        is_python = program.rstrip("0123456789.") in ("python", "py") or word.startswith("$")
        if (program, following) in _RUNNERS or (is_python and following == "-m"):
            at, wrapped = at + 2, True
        elif wrapped and (word.startswith("-") or word[:1].isdigit()):
            if word in _VALUED_OPTIONS:
                at += 1
            at += 1
        elif word in _KEYWORDS or program in _WRAPPERS or _is_assignment(word):
            at, wrapped = at + 1, wrapped or program in _WRAPPERS
        else:
            break
    return at


def _is_assignment(word: str) -> bool:
    name, sign, _ = word.partition("=")
    return bool(sign) and name.isidentifier()
