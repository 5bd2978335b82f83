"""Which program a command line's failure or success speaks of, named without its arguments."""

from __future__ import annotations

import re

from vibe_hooks.agent.failures.output import failures_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.events import AgentEvent
    from vibe_hooks.agent.shell import Command

# Their exit status is an answer, or says nothing about the work.
_LOOKUPS = frozenset(
    """
    [ [[ : . awk basename case cat cd chmod cmp command comm cp cut date df diff dirname du echo
    egrep esac exit export false fd fgrep file find for grep head jq kill less ln ls lsof mkdir mv
    nl pgrep pkill popd printenv printf ps pushd pwd read readlink realpath rg rm rmdir sed set
    sleep sort source stat tail tee test touch tr tree true type uniq unset wait wc where which
    dir get-childitem get-content select-object select-string set-location test-path
    """.split()
)
_GIT_ACTIONS = ("commit", "push", "pull", "merge", "rebase", "cherry-pick", "apply", "am")
# Any other program's first argument may be anything, a password too.
_WITH_SUBCOMMANDS = frozenset(
    """
    bazel bun bundle cabal cargo cmake composer conda dart deno docker dotnet flutter gh git go
    gradle gradlew hatch just kubectl make mix mvn mvnw npm pdm pip pip3 pnpm podman poetry
    pre-commit rails rake ruff sbt stack swift terraform uv vibe-hooks yarn zig
    """.split()
)
_SCRIPT_RUNNERS = ("npm", "pnpm", "yarn", "bun")
_INTERPRETERS = ("python", "py", "node", "ruby", "perl", "php", "rscript", "julia", "bash", "sh")
_PROGRAM = r"[a-z_][\w.+-]{0,29}"
_SUBCOMMAND = r"[a-z]{1,15}(?:[:_-][a-z]{1,12}){0,2}"
_QUESTIONS = frozenset(("--help", "--version", "--collect-only", "--co", "--dry-run"))
# The shell could not start it, so its "name" may be any text that was pasted.
_NOT_STARTED = (126, 127)


class RunResult:
    """How a command line ended: the program that it speaks of, and what that said had failed."""

    def __init__(self, name: str, failures: list[str], *, failed: bool) -> None:
        self.name = name
        self.failures = failures
        self.failed = failed


def result_of(event: AgentEvent, commands: list[Command]) -> RunResult | None:
    """None if it only looked around, or did not run to its end."""
    if event.timed_out or event.exit_status in (None, *_NOT_STARTED):
        return None
    named = [
        each for each in (_deciding(commands) if event.exit_status else commands) if name_of(each)
    ]
    if not named:
        return None
    command = max(reversed(named), key=lambda command: command.program != "git")
    failures = failures_in(event.output)
    return RunResult(name_of(command) or "", failures, failed=bool(event.exit_status or failures))


def name_of(command: Command) -> str | None:
    """`pytest`, `cargo test`, `npm run build`; None for a command that only looks around."""
    program = command.program.replace("vibe_hooks", "vibe-hooks")
    words = command.subcommand if program in _WITH_SUBCOMMANDS else []
    if program in _LOOKUPS or not re.fullmatch(_PROGRAM, program):
        return None
    if not _QUESTIONS.isdisjoint(command.words):
        return None
    if program == "git" and "".join(words[:1]) not in _GIT_ACTIONS:
        return None
    words = words[: 2 if program in _SCRIPT_RUNNERS and words[:1] == ["run"] else 1]
    return " ".join([program, *(word for word in words if re.fullmatch(_SUBCOMMAND, word))])


def _deciding(commands: list[Command]) -> list[Command]:
    """Those that may have given the line its exit status."""
    found = commands[-1:]
    for command in reversed(commands[:-1]):
        if command.joint == "&&":
            found.append(command)
        elif command.joint not in ("|", "|&"):
            break
    return found[::-1]
