"""Which program a command line's failure or success speaks of, named without its arguments."""

from __future__ import annotations

import re

from vibe_hooks.agent.memory import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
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
_FILE = r"[\w-][\w.-]{0,99}\.[A-Za-z]{1,5}"
_FAILURE_REPORT = r"(?m)(?<![\w.])[1-9]\d{0,5} (?:failed|failing)\b|^(?:FAILED|FAIL|--- FAIL:)\s"
# Tests that pass may print errors too, so these count only if no report of success follows.
_ERROR = (
    r"(?m)^Traceback \(most recent call last\)|^error(?:\[E\d+\])?: |\berror TS\d+:"
    r"|(?<![\w.])[1-9]\d{0,5} errors? in \d"
)
_SUCCESS_REPORT = r"(?m)\d (?:passed|passing)\b|^(?:OK|ok|PASS)\b"

#: A command's name, and a number for the one file that it was run on; 0 for any other run.
Identity = tuple[str, int]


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


def identity(command: Command) -> Identity:
    """The number has too few bits to give the file's name away."""
    name = name_of(command) or ""
    files = [word.partition("::")[0].rpartition("/")[2] for word in command.operands]
    if name.rstrip("0123456789.") in _INTERPRETERS:
        named = {"".join(files[:1])}
    else:
        named = {file for file in files if re.fullmatch(_FILE, file)}
    return name, 1 + digest(*named) % 1024 if len(named) == 1 else 0


def overlap(one: Identity, other: Identity) -> bool:
    """Whether a pass of one ends a failure of the other. One file says nothing of another."""
    return one[0] == other[0] and (one[1] == other[1] or 0 in (one[1], other[1]))


def _deciding(commands: list[Command]) -> list[Command]:
    """Those that may have given the line its exit status."""
    found = commands[-1:]
    for command in reversed(commands[:-1]):
        if command.joint == "&&":
            found.append(command)
        elif command.joint not in ("|", "|&"):
            break
    return found[::-1]


def failed_command(commands: list[Command], output: str, *, exit_failed: bool) -> Command | None:
    """Of several that could have failed, the last but for git.

    `pytest | tail` hides the exit status, so there a runner's own report of failure decides.
    """
    deciding = _deciding(commands)
    named = [command for command in deciding if name_of(command)] if exit_failed else []
    if named:
        return max(reversed(named), key=lambda command: command.program != "git")
    others = set(commands).difference(deciding)
    hidden = [c for c in commands if c in others and name_of(c) and c.program not in ("git", "gh")]
    return hidden[-1] if hidden and _reports_failure(output[-20_000:]) else None


def _reports_failure(output: str) -> bool:
    *before_errors, rest = re.split(_ERROR, output)
    stands = bool(before_errors) and not re.search(_SUCCESS_REPORT, rest)
    return stands or bool(re.search(_FAILURE_REPORT, output))
