"""Which program a command line's failure or success speaks of, and what that was run on."""

from __future__ import annotations

import os
from itertools import pairwise
from zlib import crc32

from vibe_hooks.signals.failures.programs import invocation_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from vibe_hooks.signals.events import AgentEvent
    from vibe_hooks.signals.failures.output import NamedFailure, ReadOutput
    from vibe_hooks.signals.failures.programs import ProgramCall
    from vibe_hooks.signals.shell import Command

# The shell could not start it, so its "name" may be any text that was pasted.
_NOT_STARTED = (126, 127)
_SUMMARY_LENGTH = 300
_NOT_FOUND = (": command not found", ": no such file or directory: ")
# What these print is mostly of other runs: a diff, a message, a log of CI, earlier attempts.
_REPORTERS = ("git", "gh", "vibe-hooks")
_SELECTING_OPTIONS = frozenset(
    "-k -m -t -g -p -e -s -run --grep --filter --test --lib --package --testNamePattern".split()
)
_EVERYTHING = (".", "./", "./...", "run", "test", "check")
_STOPS_EARLY = ("-x", "--maxfail", "--bail", "-failfast", "--fail-fast", "--exitfirst")


class CheckRun:
    """One program of a line, with the files and tests that it was limited to."""

    def __init__(self, invocation: ProgramCall) -> None:
        self.invocation = invocation
        self.name = invocation.name
        self.is_check = invocation.is_check
        self._targets = _targets(invocation)
        #: A number for each target, too short to give it away. Empty if it ran on everything.
        self.scope = sorted({crc32(ascii(each).encode()) % 4096 for each in self._targets})
        self.stops_early = any(word.startswith(_STOPS_EARLY) for word in invocation.words)

    def covers(self, scope: Sequence[int] | None, failing: Sequence[str]) -> bool:
        """Whether its pass settles an earlier run, as one file's tests say nothing of another's.

        `scope` is that of the earlier run, or None if it is not known.
        """
        if scope is not None and list(scope) == self.scope:
            return True
        if not self.is_check:
            return False
        if scope is not None and not failing:
            return True  # nothing says that another test had failed
        if not self.scope or (scope and set(self.scope) <= set(scope)):
            return True
        if scope and set(scope) <= set(self.scope):
            return True
        if any(target in name for target in self._targets for name in failing):
            return True
        return scope == [] and not any("/" in name or "::" in name for name in failing)

    def repeats(self, command: str, failing: Sequence[str]) -> bool:
        """Like `covers`, for an earlier run of which only the command line was stored."""
        if not self.scope:
            return True
        return all(target in command for target in self._targets) or self.covers(None, failing)


class RunResult:
    """How a command line ended: the programs that it speaks of, and what they said had failed."""

    def __init__(self, invocations: list[ProgramCall], *, failed: bool) -> None:
        self.runs = [CheckRun(each) for each in invocations]
        self.run = self.runs[-1]
        self.name = self.run.name
        self.is_check = self.run.is_check
        self.failed = failed
        self.folder = ""  # in which the last of them ran
        #: Empty if the failure says nothing of this work tree's code.
        self.failures: list[NamedFailure] = []
        self.count: int | None = None
        self.passing = 0  # as counted in the output; 0 if they are not
        self.ran_tests = False
        self.output = ""

    @property
    def place(self) -> list[int]:
        """Its folder, as a number for each part."""
        return [crc32(ascii(part).encode()) % 4096 for part in self.folder.split("/") if part]

    def mentions(self, path: str) -> bool:
        """Whether the output has the file's name, as `test_cart.py` has that of `src/cart.py`."""
        if not path:
            return True  # the change did not name its file
        stem, output = path.rpartition("/")[2].partition(".")[0].lower(), self.output.lower()
        spellings = f"{stem}.", f"{stem}::", f"{stem}_test", f"{stem}test", f"test_{stem}"
        return any(spelling in output for spelling in (*spellings, f"test{stem}"))


def result_of(event: AgentEvent, commands: list[Command]) -> RunResult | None:
    """None if it only looked around, or did not run to its end."""
    result = _outcome(event, commands)
    if result:
        result.folder = _folder_of(result.run.invocation.command, commands, event.cwd)
    return result


def _folder_of(command: Command, commands: list[Command], cwd: str) -> str:
    folder = cwd.replace("\\", "/")
    for earlier in commands[: commands.index(command)]:
        if earlier.program == "cd" and earlier.operands:
            target = earlier.operands[0].rstrip("/")
            if not folder.endswith(f"/{target}"):  # a client may name where the shell ended
                folder = os.path.normpath(os.path.join(folder, target)).replace("\\", "/")
    return folder


def _outcome(event: AgentEvent, commands: list[Command]) -> RunResult | None:
    """`pytest | tail` hides the exit status, so there the program's own words decide."""
    status = event.exit_status
    named = list(filter(None, map(invocation_of, commands)))
    if not named or event.timed_out or status in _NOT_STARTED:
        return None
    deciding = _deciding(commands)
    suspects = [each for each in named if each.is_check]
    if not suspects:
        suspects = [each for each in named if each.program not in _REPORTERS]
    shows_status = all(each.command in deciding for each in suspects)
    if status == 0 and shows_status and not _ends_badly(event, named):
        return RunResult(suspects or named, failed=False)

    from vibe_hooks.signals.failures.output import ReadOutput

    said = ReadOutput(event.output, [word for each in named for word in each.subcommands])
    if said.reports_failure and suspects:
        return _failure(suspects, commands, said)
    blamed = [each for each in named if each.command in deciding]
    if status and blamed:
        return _failure([each for each in blamed if each in suspects] or blamed, commands, said)
    if status or not suspects or any(text in event.output[:500] for text in _NOT_FOUND):
        return None
    may_be_cut_off = status is None or "timeout " in event.command
    if may_be_cut_off and not said.reports_success():
        return None
    return RunResult(suspects, failed=False)


def _ends_badly(event: AgentEvent, named: list[ProgramCall]) -> bool:
    """A script may swallow the exit status of the check that it runs, but not its summary."""
    ending = event.output[-_SUMMARY_LENGTH:]
    if not any(each.is_check for each in named):
        return False
    if "fail" not in ending.lower() and "error" not in ending:
        return False
    from vibe_hooks.signals.failures.output import ReadOutput

    return ReadOutput(ending).has_verdict


def _failure(suspects: list[ProgramCall], commands: list[Command], said: ReadOutput) -> RunResult:
    """Of several that could have failed, the last; if tests did, the last that runs tests."""
    runners = [each for each in suspects if "test" in each.name]
    culprit = suspects[-1]
    if said.names_tests and runners:
        culprit = runners[-1]
    result = RunResult([culprit], failed=True)
    at = commands.index(culprit.command)
    git_before = [each for each in commands[:at] if each.program == "git"]
    if git_before and _stashes(git_before[-1]):
        return result  # it is of the code without the agent's changes
    if culprit.program in ("gh", "vibe-hooks") or any(map(_restores_files, commands[at:])):
        return result  # it is of other code: CI's, or code that was broken to try the tests
    result.count, result.passing = said.count, said.passing
    result.ran_tests, result.output = said.ran_tests, said.text
    if said.names_tests and culprit.program != "git":
        result.is_check = True  # whatever its name
    if result.is_check:
        result.failures = said.failures or [said.ending()]
    else:
        # Any program gives up with `error: ...`, for reasons that are seldom in the code.
        result.failures = [each for each in said.failures if each.name != "error"]
    return result


def _targets(invocation: ProgramCall) -> list[str]:
    """The files, tests and packages among its arguments."""
    found = []
    words = invocation.words
    for before, word in pairwise(words):
        if word.startswith("-") or word in invocation.subcommands or word in _EVERYTHING:
            continue
        is_path = "/" in word or ("." in word and word.rpartition(".")[2][:1].isalpha())
        if is_path or before in _SELECTING_OPTIONS or before == "--" or before[:1] != "-":
            for part in word.removesuffix("...").rstrip("/").split("::"):
                found.append(part.rpartition("/")[2])
    return list(filter(None, found))


def _stashes(command: Command) -> bool:
    words = command.subcommand
    return words[:1] == ["stash"] and "pop" not in words and "apply" not in words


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
