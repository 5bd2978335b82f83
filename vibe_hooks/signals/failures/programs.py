"""What a command runs, seen through its wrappers, under a name that holds no argument's value.

The tables only help to find the name. A program that is in none of them is still a check if its
output names failing tests.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise

from vibe_hooks.signals.shell import program_named, split_commands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.signals.shell import Command

_READERS = frozenset("cat diff fd find grep head jq ls rg tail tree wc".split())
# Their exit status is an answer, or says nothing about the work.
_LOOKUPS = _READERS | frozenset(
    """
    [ [[ : . awk basename break case cd chmod cmp command comm continue cp cut date df dirname du
    echo egrep esac exit export false fgrep file for kill less ln lsof man mkdir mv nl pgrep pkill
    popd printenv printf ps pushd pwd read readlink realpath rm rmdir sed set sleep sort source stat
    tee test touch tr true type uniq unset wait where which dir get-childitem get-content
    select-object select-string set-location test-path
    """.split()
)
_CHECKERS = frozenset(
    """
    bats biome black cc clang ctest eslint flake8 g++ gcc ghc golangci-lint gotestsum javac jest
    mocha mypy ninja nox pest phpstan phpunit playwright pre-commit prek prettier pylint pyright
    pytest rspec rubocop ruff rustc shellcheck swiftc tox tsc tsgo ty unittest vitest xcodebuild
    """.split()
)
_BUILD_TOOLS = frozenset("gradle gradlew make mvn mvnw rake".split())
# Their tasks are their own, so what follows is never another program.
_TASK_TOOLS = _BUILD_TOOLS | frozenset(
    """
    bazel cabal cargo cmake dart deno dotnet flutter gh git go just mix nx pip pip3 rails sbt swift
    task terraform turbo vibe-hooks zig
    """.split()
)
_LAUNCHERS = frozenset(
    """
    bun bundle composer conda docker docker-compose hatch kubectl mise npm pdm pnpm podman poetry
    stack uv yarn
    """.split()
)
_INTERPRETERS = frozenset("python py node tsx ruby perl php rscript julia bash sh zsh".split())
# The first operand of any other program may be anything, a password too.
_WITH_SUBCOMMANDS = _TASK_TOOLS | _LAUNCHERS | {"pre-commit", "ruff"}

_WITH_NAMED_TASKS = ("npm", "pnpm", "yarn", "bun", "mise", "turbo", "nx")

_GIT_ACTIONS = ("commit", "push", "pull", "merge", "rebase", "cherry-pick", "apply", "am")
_CONNECTORS = ("run", "exec", "compose", "task", "run-many", "affected")
# A program or a task that follows one of these is only mentioned.
_MENTIONING = frozenset(
    "add help i info init install list logs ls remove show uninstall update upgrade use why".split()
)
_QUESTIONS = frozenset(("--help", "--version", "--collect-only", "--co", "--dry-run"))
_VALUED_OPTIONS = "-C -c -F -f -p --cwd --dir --filter --prefix --workspace".split()
_LINE_OPTIONS = ("-c", "-lc", "--run", "--command")
# A check has one of the first in its name, or one of the second as a word of it.
_CHECK_PARTS = ("test", "lint", "check", "build", "compile", "valid", "verify")
_CHECK_WORDS = frozenset("analyze ci clippy e2e insta quality spec vet".split())
_PUNCTUATION = str.maketrans(".+-", "___")
_MAX_WORDS = 40


class ProgramCall:
    """A program that a command runs. `name` is `pytest`, `cargo test` or `python app.py`."""

    def __init__(self, command: Command, words: list[str], start: int) -> None:
        self.command = command
        self.program = program_named(words[start]).replace("vibe_hooks", "vibe-hooks")
        #: The words before the program, the command's own wrappers included.
        self.wrappers = command.wrappers + words[:start]
        self.words = words[start:]
        #: The arguments that belong to the name.
        self.subcommands = _subcommands(self.program, self.words)
        self.name = " ".join([self.program, *map(_base_name, self.subcommands)])
        self.is_check = self._is_check()

    def _is_check(self) -> bool:
        if self.program in ("git", "gh", "vibe-hooks"):
            return False
        if self.program in _CHECKERS or self.program in _BUILD_TOOLS:
            return True
        return _names_a_check(self.name)


@lru_cache(maxsize=256)
def invocation_of(command: Command) -> ProgramCall | None:
    """None for a command that only looks around, or whose program cannot be told."""
    words = command.words
    if not words or not _QUESTIONS.isdisjoint(words):
        return None
    start = _innermost(words)
    if command.program not in _LOOKUPS and (inner := _quoted_check(words[start:])):
        return ProgramCall(command, inner.words, 0)
    found = ProgramCall(command, words, start)
    if found.program in _LOOKUPS or not _can_be_a_program(found.program):
        return None
    if start == 0 and command.may_be_a_value and not is_known(found.program):
        return None
    if found.program == "git" and "".join(found.subcommands) not in _GIT_ACTIONS:
        return None
    return found


def is_known(program: str) -> bool:
    return program in _CHECKERS or program in _WITH_SUBCOMMANDS or is_interpreter(program)


def is_interpreter(program: str) -> bool:
    return program.rstrip("0123456789.") in _INTERPRETERS


def _innermost(words: list[str]) -> int:
    """Where `pytest` stands in `docker compose exec web pytest`, or behind any other wrapper."""
    start = 0
    for at in range(1, min(len(words), _MAX_WORDS)):
        outer, word = program_named(words[start]), program_named(words[at])
        if outer in _CHECKERS or outer in _TASK_TOOLS or outer in _LOOKUPS or word in _MENTIONING:
            break
        if is_interpreter(outer):
            if word in _CHECKERS:  # `python -m pytest`, `php vendor/bin/phpunit`
                return at
            if not word.startswith("-"):
                break
        elif " " in words[at] or (outer in _LAUNCHERS and words[at - 1] in _VALUED_OPTIONS):
            continue
        elif is_known(word) or (at == start + 1 and word in _READERS):
            start = at
    return start


def _quoted_check(words: list[str]) -> ProgramCall | None:
    """The last check in a line that is handed on, as by `docker exec web sh -c "pytest -q"`."""
    program = program_named(words[0])
    if program.startswith("py") or program in _TASK_TOOLS or program in _CHECKERS:
        return None
    for option, line in pairwise(words[:_MAX_WORDS]):
        if " " in line and (option in _LINE_OPTIONS or program == "ssh"):
            for command in reversed(split_commands(line)):
                if command.words:
                    inner = ProgramCall(command, command.words, _innermost(command.words))
                    if inner.is_check and is_known(inner.program):
                        return inner
    return None


def _subcommands(program: str, words: list[str]) -> list[str]:
    operands = []
    for before, word in pairwise(words[:_MAX_WORDS]):
        if word[:1] not in "-+" and before not in _VALUED_OPTIONS:
            operands.append(word)
    if not operands:
        return []
    if program in _WITH_SUBCOMMANDS and not _is_script(operands[0]):
        return _task_words(program, operands)
    if program in _CHECKERS:
        return []
    named = []
    if is_interpreter(program) or program in _WITH_SUBCOMMANDS:
        if not _is_script(operands[0]):
            return []
        named.append(operands.pop(0))
    if operands and (operands[0] in _CHECK_PARTS or operands[0] in _CHECK_WORDS):
        named.append(operands[0])
    return named


def _task_words(program: str, operands: list[str]) -> list[str]:
    """`run test` of `turbo run test --force`; `test` of `yarn workspace web test`."""
    if program in ("git", "gh", "vibe-hooks") or operands[0] in _MENTIONING:
        return list(filter(_is_plain_word, operands[:1]))
    connectors = []
    while len(operands) > 1 and operands[0] in _CONNECTORS:
        connectors.append(operands.pop(0))
    checks: list[str] = []
    for word in operands[:3]:
        if word in _MENTIONING or (checks and program not in _BUILD_TOOLS):
            break
        if _is_plain_word(word) and _names_a_check(word):
            checks.append(word)
    if checks:
        return connectors + checks  # `make lint test` has two
    if connectors not in ([], ["compose"]) and program not in _WITH_NAMED_TASKS:
        return connectors  # what `cargo run` is given is the argument of a program
    return [*connectors, *filter(_is_plain_word, operands[:1])]


def _names_a_check(name: str) -> bool:
    words = name.replace(":", " ").replace("-", " ").split()
    if any(part in name for part in _CHECK_PARTS):
        return True
    return not _CHECK_WORDS.isdisjoint(words) or not _CHECKERS.isdisjoint(words)


def _base_name(word: str) -> str:
    return word.replace("\\", "/").rpartition("/")[2]


def _is_script(word: str) -> bool:
    name = _base_name(word)
    if not _can_be_a_program(name):
        return False
    return name == "artisan" or name.lower().endswith(
        (".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".r", ".jl", ".sh")
    )


def _can_be_a_program(word: str) -> bool:
    return len(word) <= 40 and word.translate(_PUNCTUATION).isidentifier() and word[0] not in ".+-"


def _is_plain_word(word: str) -> bool:
    parts = word.replace(":", "-").replace("_", "-").replace("e2e", "end").split("-")
    if len(parts) > 3:
        return False
    return all(part.isalpha() and part.islower() and len(part) <= 15 for part in parts)
