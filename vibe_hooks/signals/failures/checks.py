"""Which program a command line's failure or success speaks of, named without its arguments."""

from __future__ import annotations

from functools import lru_cache
from zlib import crc32

from vibe_hooks.signals.failures.changes import script_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.signals.events import AgentEvent
    from vibe_hooks.signals.failures.output import ReadOutput
    from vibe_hooks.signals.shell import Command

# Their exit status is an answer, or says nothing about the work.
_LOOKUPS = frozenset(
    """
    [ [[ : . awk basename break case cat cd chmod cmp command comm continue cp cut date df diff
    dirname du echo egrep esac exit export false fd fgrep file find for grep head jq kill less ln ls
    lsof mkdir mv nl pgrep pkill popd printenv printf ps pushd pwd read readlink realpath rg rm
    rmdir sed set sleep sort source stat tail tee test touch tr tree true type uniq unset wait wc
    where which dir get-childitem get-content select-object select-string set-location test-path
    """.split()
)
_GIT_ACTIONS = ("commit", "push", "pull", "merge", "rebase", "cherry-pick", "apply", "am")
_TASK_RUNNERS = ("npm", "pnpm", "yarn", "bun", "mise")
# Any other program's first argument may be anything, a password too.
_WITH_SUBCOMMANDS = frozenset(
    """
    bazel bun bundle cabal cargo cmake composer conda dart deno docker dotnet flutter gh git go
    gradle gradlew hatch just kubectl make mise mix mvn mvnw npm nx pdm pip pip3 pnpm podman poetry
    pre-commit rails rake ruff sbt stack swift task terraform turbo uv vibe-hooks yarn zig
    """.split()
)
_VALUED_OPTIONS = "-C -c -F -f -p --cwd --dir --filter --prefix --workspace".split()
_PUNCTUATION = str.maketrans(".+-", "___")
_QUESTIONS = frozenset(("--help", "--version", "--collect-only", "--co", "--dry-run"))
# A check has one of the first in its name, or one of the second as a word of it.
_CHECK_PARTS = ("test", "lint", "check", "build", "compile", "valid", "verify")
_CHECK_WORDS = frozenset(
    """
    analyze bats biome black cc ci clang clippy e2e flake8 g++ gcc ghc gradle gradlew insta javac
    jest make mocha mvn mvnw mypy ninja nox phpstan phpunit playwright pre prek prettier pyright
    quality rake rspec rubocop ruff rustc spec swiftc tox tsc tsgo ty vet
    """.split()
)
# The shell could not start it, so its "name" may be any text that was pasted.
_NOT_STARTED = (126, 127)
_SUMMARY_LENGTH = 300
_NOT_FOUND = (": command not found", ": no such file or directory: ")


class RunResult:
    """How a command line ended: the program that it speaks of, and what that said had failed."""

    def __init__(self, commands: list[Command], *, failed: bool) -> None:
        self.names = [name_of(command) or "" for command in commands]
        self.name = self.names[-1]
        self.is_check = is_check(commands[-1])
        self.scope = _scope(commands[-1])
        self.failed = failed
        #: By checksum, each failing test's name or error line; an empty text if it has none.
        self.failures: dict[int, str] = {}
        self.failing = self.passing = 0  # as counted in the output; 0 if they are not


def result_of(event: AgentEvent, commands: list[Command]) -> RunResult | None:
    """None if it only looked around, or did not run to its end.

    `pytest | tail` hides the exit status, so there the program's own words decide.
    """
    status = event.exit_status
    named = [command for command in commands if name_of(command)]
    if not named or event.timed_out or status in _NOT_STARTED:
        return None
    deciding = _deciding(commands)
    # What git and gh print is mostly of other runs: a diff, a message, a log of CI.
    suspects = [each for each in named if is_check(each)]
    suspects = suspects or [each for each in named if each.program not in ("git", "gh")]
    if status == 0 and all(each in deciding for each in suspects) and not _ends_badly(event, named):
        return RunResult(suspects or named, failed=False)

    from vibe_hooks.signals.failures.output import ReadOutput

    said = ReadOutput(event.output)
    blamed = [command for command in named if status and command in deciding]
    if said.reports_failure and suspects:
        return _failure(suspects, commands, said)
    if blamed:
        return _failure([each for each in blamed if each in suspects] or blamed, commands, said)
    if status or not suspects or any(text in event.output[:500] for text in _NOT_FOUND):
        return None
    may_be_cut_off = status is None or "timeout " in event.command
    if may_be_cut_off and not said.reports_success():
        return None
    return RunResult(suspects, failed=False)


def _ends_badly(event: AgentEvent, named: list[Command]) -> bool:
    """A script may swallow the exit status of the check that it runs, but not its summary."""
    ending = event.output[-_SUMMARY_LENGTH:]
    if not any(map(is_check, named)) or not ("fail" in ending.lower() or "error" in ending):
        return False
    from vibe_hooks.signals.failures.output import ReadOutput

    return ReadOutput(ending).has_verdict


def _failure(suspects: list[Command], commands: list[Command], said: ReadOutput) -> RunResult:
    """Of several that could have failed, the last; if tests did, the last that runs tests."""
    runners = [each for each in suspects if said.names_tests and "test" in (name_of(each) or "")]
    culprit = (runners or suspects)[-1]
    result = RunResult([culprit], failed=True)
    result.failing, result.passing = said.failing, said.passing
    if culprit.program == "gh" or any(map(_restores_files, commands[commands.index(culprit) :])):
        return result  # it is of other code: CI's, or code that was broken to try the tests
    if result.is_check:
        result.failures = said.failures or {said.ending_mark(): ""}
    else:
        # Any program gives up with `error: ...`, for reasons that are seldom in the code.
        named = said.failures.items()
        result.failures = {mark: text for mark, text in named if not text.startswith("error: ")}
    return result


@lru_cache(maxsize=256)
def name_of(command: Command) -> str | None:
    """`pytest`, `cargo test`, `npm run build`; None for a command that only looks around."""
    program = command.program.replace("vibe_hooks", "vibe-hooks")
    if program in _LOOKUPS or not _is_program(program):
        return None
    if not _QUESTIONS.isdisjoint(command.words):
        return None
    words = _operands(command) if program in _WITH_SUBCOMMANDS else []
    if program == "git" and "".join(words[:1]) not in _GIT_ACTIONS:
        return None
    words = words[: 2 if program in _TASK_RUNNERS and words[:1] in (["run"], ["exec"]) else 1]
    return " ".join([program, *filter(_is_subcommand, words)])


@lru_cache(maxsize=256)
def is_check(command: Command) -> bool:
    """Whether it is a test runner, a compiler or a linter, going by its name or its script's."""
    name = name_of(command) or ""
    if command.program in ("git", "gh"):
        return False
    if name == command.program:
        name = script_of(command) or name
    words = name.replace(":", " ").replace("-", " ").split()
    return any(part in name for part in _CHECK_PARTS) or not _CHECK_WORDS.isdisjoint(words)


def _is_program(word: str) -> bool:
    return len(word) <= 30 and word.translate(_PUNCTUATION).isidentifier() and word[0] not in ".+-"


def _is_subcommand(word: str) -> bool:
    parts = word.replace(":", "-").replace("_", "-").replace("e2e", "end").split("-")
    return len(parts) <= 3 and all(p.isalpha() and p.islower() and len(p) <= 15 for p in parts)


def _operands(command: Command) -> list[str]:
    pairs = zip(command.words, command.words[1:], strict=False)
    return [
        word for before, word in pairs if word[:1] not in "-+" and before not in _VALUED_OPTIONS
    ]


@lru_cache(maxsize=256)
def _scope(command: Command) -> int:
    """A number for the one file that it was run on, too short to give that away; else 0."""
    names = {word.partition("::")[0].rpartition("/")[2] for word in command.operands}
    files = [name for name in names if "." in name and name.rpartition(".")[2].isalpha()]
    return 1 + crc32(ascii(files).encode()) % 1024 if len(files) == 1 else 0


def _restores_files(command: Command) -> bool:
    if command.program == "git":
        return "".join(command.subcommand[:1]) in ("checkout", "restore", "stash")
    return command.program in ("cp", "mv")


def _deciding(commands: list[Command]) -> list[Command]:
    """Those that may have given the line its exit status."""
    found = commands[-1:]
    for command in reversed(commands[:-1]):
        if command.joint == "&&":
            found.append(command)
        elif command.joint not in ("|", "|&"):
            break
    return found[::-1]
