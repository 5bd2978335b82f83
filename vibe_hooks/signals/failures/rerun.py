"""A check as a command line that can be stored and printed: it runs, and it gives nothing away."""

from __future__ import annotations

from vibe_hooks.signals.failures.programs import is_known
from vibe_hooks.signals.shell import PLAIN_OPTIONS, program_named
from vibe_hooks.text import shell_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from vibe_hooks.signals.failures.programs import ProgramCall

_MAX_LENGTH = 200
_MAX_WORDS = 40
_SHELL_WORDS = ("!", "{", "if", "then", "else", "do", "while", "until", "time", "env")


def command_line(check: ProgramCall, folder: str, exists: Callable[[str], bool]) -> str:
    """From the top folder, of which `folder` is the one that it ran in; empty if that fails.

    Of its arguments, only options and the paths that `exists` knows are kept.
    """
    if check.command.words[-len(check.words) :] != check.words:
        return ""  # it was quoted within another command
    outer = check.wrappers[len(check.command.wrappers) :]
    if len(outer) > 1 and not is_known(program_named(outer[0])):
        return ""  # we cannot tell what an unknown wrapper's arguments are
    wrappers = _wrappers(check.wrappers, exists)
    if wrappers is None or not _is_harmless(check.words[0], exists):
        return ""
    arguments = _arguments(check, exists)
    if arguments is None:
        return ""
    line = " ".join(map(shell_word, [*wrappers, check.words[0], *arguments]))
    if folder != ".":
        line = "sh -c " + shell_word(f"cd {shell_word(folder)} && {line}")
    if len(line) > _MAX_LENGTH:
        return ""
    return line


def _wrappers(words: list[str], exists: Callable[[str], bool]) -> list[str] | None:
    kept: list[str] = []
    before = ""
    for word in words:
        name, is_assignment, value = word.partition("=")
        if is_assignment and name.isidentifier():
            if value in ("0", "1", "true", "false") or exists(value):
                kept += ["env", word]
        elif word not in _SHELL_WORDS:
            is_value = before.startswith("-") and before not in (*PLAIN_OPTIONS, "-m")
            if is_value and before not in ("--extra", "--group", "--filter") and not exists(word):
                return None
            if not _is_option(word) and not _is_number(word) and not _is_harmless(word, exists):
                return None
            kept.append(word)
        before = word
    return kept


def _arguments(check: ProgramCall, exists: Callable[[str], bool]) -> list[str] | None:
    kept: list[str] = []
    before = ""
    for word in check.words[1:_MAX_WORDS]:
        path = word.partition("::")[0].removesuffix("...")
        is_path = exists(path) and "[" not in word
        if word in check.subcommands or is_path or _is_option(word) or _is_number(word):
            kept.append(word)
        elif "::" in word and exists(path):
            kept.append(word.partition("[")[0])
        elif not check.is_check:
            return None  # without its argument it may do something else
        elif before.startswith("-") and not word.startswith("-") and kept[-1:] == [before]:
            kept.pop()  # an option goes with its value
        elif not word.startswith("-") and check.subcommands and check.subcommands[-1] not in kept:
            return None  # it says where the task runs
        elif word == "run":
            kept.append(word)  # or vitest would wait for changes
        before = word
    return kept


def _is_option(word: str) -> bool:
    name, has_value, value = word.partition("=")
    if has_value and not (_is_number(value) or name == "--tb"):
        return False
    if name.startswith("--"):
        return name == "--" or name.replace("-", "").isalpha()
    return name.startswith("-") and name[1:].isalpha() and len(name) <= 6


def _is_number(word: str) -> bool:
    return len(word) <= 3 and word.isdigit()


def _is_harmless(word: str, exists: Callable[[str], bool]) -> bool:
    if "/" in word:
        return exists(word)
    return is_known(word) or (word.replace("-", "").isalpha() and len(word) <= 20)
