"""Reads what a command stumbled over from its output, and what it used without stumbling."""

from __future__ import annotations

import re

from vibe_hooks.learnings.stumbles import names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from vibe_hooks.signals.events import AgentEvent
    from vibe_hooks.signals.shell import Command

PROGRAM = "program"
OPTION = "option"
SUBCOMMAND = "subcommand"
SCRIPT = "script"
FIELD = "field"
MODULE = "module"
PATTERN = "pattern"  # zsh stops at an unquoted word that it takes for a file pattern

_QUOTE = "['\"`\u2018]?"
_WORD = r"(?P<name>[-\w@][\w.:@/-]*\w|\w)"
_NAME = _QUOTE + _WORD
_REFUSED = "(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|no such)"

#: A text that spares most outputs the pattern, the kind of stumble, and the pattern of its line.
_MESSAGES = (
    ("command not found", PROGRAM, rf"command not found: {_WORD}$"),
    ("not found", PROGRAM, rf"(?:^|: ){_WORD}: (?:command )?not found$"),
    ("is not recognized", PROGRAM, rf"{_NAME}' is not recognized as"),
    ("fish: unknown command", PROGRAM, rf"fish: unknown command:? {_NAME}"),
    ("failed to spawn", PROGRAM, rf"failed to spawn: {_NAME}"),
    ("env: ", PROGRAM, rf"env: {_NAME}['\u2019]?: no such file"),
    (" option", OPTION, rf"{_REFUSED} option:? (?:-- )?{_NAME}"),
    (" flag", OPTION, rf"{_REFUSED} (?:shorthand )?flag:? {_NAME}"),
    (" argument", OPTION, rf"{_REFUSED} arguments?:? {_NAME}"),
    (" switch", OPTION, rf"{_REFUSED} switch:? {_NAME}"),
    ("but not defined", OPTION, rf"flag provided but not defined: {_NAME}"),
    ("unknown primary", OPTION, rf"find: {_WORD}: unknown primary"),
    ("command", SUBCOMMAND, rf"{_REFUSED} (?:sub)?command:? {_NAME}"),
    (" is not a ", SUBCOMMAND, rf"{_NAME}' is not a \w+ command"),
    ("script", SCRIPT, rf"(?:missing script:|script not found|find a script named) {_NAME}"),
    ('" not found', SCRIPT, rf'command {_NAME}" not found'),
    ("no rule to make", SCRIPT, rf"no rule to make target {_NAME}"),
    ("no task ", SCRIPT, rf"no task {_NAME}\S? found"),
    ("contain recipe", SCRIPT, rf"does not contain recipe {_NAME}"),
    ("unknown json field", FIELD, rf"unknown json field: {_NAME}"),
    ("no module named", MODULE, rf"no module named {_NAME}"),
    ("cannot find ", MODULE, rf"cannot find (?:module|package) {_NAME}"),
    ("no matches found", PATTERN, r"no matches found: (?P<name>\S+)"),
)
_IMPORT = r"""(?:\bimport +|\bfrom +['"]?|\b(?:require|import)\(['"]| -m +)([@\w][\w/., -]*)"""
_READ_AT_EACH_END = 6000  # characters of an output
_MAX_LEAD = 80  # characters of a line before its message

#: With these in a command line, its silence does not show that what it names is there.
_HIDING = ("/dev/null", "||", "source ", "activate", "PATH", "nvm ", "install", "grep -")


class Stumble:
    """Something that is not there: `name`, as `command` (such as `gh pr diff`) knows it."""

    __slots__ = ("command", "kind", "name")

    def __init__(self, kind: str, command: str, name: str) -> None:
        self.kind = kind
        self.command = command  # empty for a program and a pattern
        self.name = name

    @property
    def key(self) -> str:
        """As in `things_used`."""
        return f"{self.command} {self.name}"

    @property
    def is_plain(self) -> bool:
        """Whether it holds names only."""
        if not all(names.is_name(word) for word in self.command.split()):
            return False
        if self.kind == PATTERN:
            return self.name in ("[", "?") or names.is_option(self.name)
        if self.kind == OPTION:
            return bool(self.command) and names.is_option(self.name)
        if self.kind == PROGRAM:
            return names.is_name(self.name)
        is_known = self.kind in (SUBCOMMAND, SCRIPT, FIELD, MODULE)
        return is_known and bool(self.command) and names.is_name(self.name)


def stumbles_in(event: AgentEvent, commands: Sequence[Command]) -> list[tuple[Stumble, Command]]:
    """Each with the command that met it. Only what the command line itself names counts."""
    output = event.output
    if len(output) > 2 * _READ_AT_EACH_END:
        output = f"{output[:_READ_AT_EACH_END]}\n{output[-_READ_AT_EACH_END:]}"
    found = {}
    for kind, name in _complaints(output):
        for command in commands:
            stumble = _met_by(command, kind, name, event.command, output)
            if stumble and stumble.is_plain:
                found[stumble.key] = (stumble, command)
                break
    return list(found.values())


def _complaints(output: str) -> Iterator[tuple[str, str]]:
    lowered = output.lower()
    messages = [message for message in _MESSAGES if message[0] in lowered]
    if not messages:
        return
    for line in re.sub(r"\x1b\[[0-9;]*m", "", output).split("\n"):
        lowered = line.lower()
        for hint, kind, pattern in messages:
            if hint not in lowered:
                continue
            match = re.search(pattern, line.rstrip(), re.IGNORECASE)
            # A quote before the message shows that this is source code, and no complaint.
            if match and match.start() < _MAX_LEAD and '"' not in line[: match.start()]:
                yield kind, match["name"]


def _met_by(command: Command, kind: str, name: str, line: str, output: str) -> Stumble | None:
    if kind == PROGRAM:
        if name in (command.program, *names.starts_of(command)) and name not in ("and", "or"):
            return Stumble(kind, "", name)
    elif kind == PATTERN:
        if name in command.typed:
            return _pattern(name)
    elif kind == MODULE:
        return _module(command, name, line)
    elif kind in (SUBCOMMAND, SCRIPT):
        return _subcommand(command, kind, name)
    else:
        return _argument(command, kind, name, output)
    return None


def _pattern(word: str) -> Stumble | None:
    """A `*` in a path is meant as a pattern, and only says that there is no such file."""
    if word.startswith("--") and "=" in word:
        return Stumble(PATTERN, "", word.partition("=")[0])
    for character in "[?":
        if character in word and "*" not in word:
            return Stumble(PATTERN, "", character)
    return None


def _module(command: Command, name: str, line: str) -> Stumble | None:
    name = name.partition(".")[0]
    interpreter = _interpreter_of(command)
    if interpreter and name in _imports(line):
        return Stumble(MODULE, interpreter, name)
    return None


def _interpreter_of(command: Command) -> str:
    """Only one that is started by its bare name, as any other is a choice of environment."""
    first = "".join(names.typed_words(command)[:1])
    if first.rstrip("0123456789.") in ("python", "py", "node", "ruby"):
        return first
    return ""


def _imports(line: str) -> set[str]:
    found = set()
    for listed in re.findall(_IMPORT, line):
        for part in listed.split(","):
            found.add(re.split(r"[. ]", part.strip())[0])
    return found


def _subcommand(command: Command, kind: str, name: str) -> Stumble | None:
    words = names.typed_words(command)
    if name not in words[1:4]:
        return None
    before = words[: words.index(name, 1)]
    if not all(map(names.is_name, before)):
        before = before[:1]
    return Stumble(kind, " ".join(before), name)


def _argument(command: Command, kind: str, name: str, output: str) -> Stumble | None:
    if kind == OPTION and len(name) == 1:
        name = f"-{name}"
    if command.words[:2] in (["go", "run"], ["cargo", "run"]):
        return None  # the project's own program, whose options are what is being worked on
    if name not in _arguments_of(command):
        return None
    if command.program == "find":  # its options are words, which a wrapper may take for clusters
        name = next((each for each in names.options_of(command) if each.startswith(name)), name)
    # "cat: illegal option" is not about the `ls -A` in the same line.
    blamed = re.findall(r"(?m)^([a-z][\w-]+): (?:illegal|invalid|unrecognized) option", output)
    if blamed and command.program not in blamed:
        return None
    usage = " ".join(re.findall(r"(?i)usage:\s*(.*)", output))
    return Stumble(kind, names.label_of(command, f" {usage} "), name)


def _arguments_of(command: Command) -> set[str]:
    """Its options, each letter of a cluster such as `-rn`, and the fields after `--json`."""
    found = set(names.options_of(command))
    for option in list(found):
        if not option.startswith("--"):
            found.update(f"-{letter}" for letter in option[1:])
    if "--json" in command.words[:-1]:
        found.update(command.words[command.words.index("--json") + 1].split(","))
    return found


def surely_worked(event: AgentEvent) -> bool:
    """Given that it showed no stumble."""
    if event.exit_status or event.timed_out:
        return False
    return not any(text in event.command for text in _HIDING)


def things_used(event: AgentEvent, commands: Sequence[Command]) -> set[str]:
    """The key of each stumble that this command line would have met."""
    keys: set[str] = set()
    for command in commands:
        words = names.typed_words(command)
        keys.update(f" {first}" for first in words[:1])
        if interpreter := _interpreter_of(command):
            keys.update(f"{interpreter} {module}" for module in _imports(event.command))
        arguments = _arguments_of(command)
        for label in names.labels_of(command):
            keys.add(label)
            keys.update(f"{label} {argument}" for argument in arguments)
    return keys
