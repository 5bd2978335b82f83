"""Runs the user's check on each state of a spiral, in place, and puts the work tree back."""

import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from vibe_hooks.errors import VibeError
from vibe_hooks.git.listings import uncommitted_paths
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.attempt_edits import numbered
from vibe_hooks.history.earlier_states import EarlierStates, OverlapError, UnknownStateError
from vibe_hooks.history.mutes import PASSED, Mutes
from vibe_hooks.history.open_spiral import end_spiral
from vibe_hooks.history.results import CheckResults, known_results, record_comparison
from vibe_hooks.history.rewind import before_rewind
from vibe_hooks.history.work_tree import COMPARE, guarded
from vibe_hooks.inputs.secrets import redact_arguments, redact_output
from vibe_hooks.installation import own_command
from vibe_hooks.signals.failures.output import ReadOutput
from vibe_hooks.signals.results import CheckResult, shows_a_spiral
from vibe_hooks.signals.spirals import AGENT, Spiral
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.kept_copies import Kept
from vibe_hooks.store.kept_files import UNFINISHED, KeptFiles, Versions, fingerprint_at
from vibe_hooks.text import listed, printable, shortened

_READ_BYTES = 2 << 20  # of the end of the check's output
_MOST_NAMES = 20
_NOT_FOUND = 127  # a shell's exit status


@dataclass(frozen=True)
class UserCheck:
    """The command, and how to run it."""

    argv: Sequence[str]
    environment: Mapping[str, str]
    timeout: float | None = None

    def run(self, number: int) -> CheckResult:
        program = shutil.which(self.argv[0], path=self.environment.get("PATH"))
        if program is None:  # one of the attempts made it
            return CheckResult(number, None, remark=f"there is no {self.argv[0]}")
        with tempfile.TemporaryFile() as log:
            try:
                status = subprocess.run(
                    [program, *self.argv[1:]],
                    env=self.environment,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=subprocess.STDOUT,
                    timeout=self.timeout,
                ).returncode
            except subprocess.TimeoutExpired:
                return CheckResult(number, False, remark=f"stopped after {self.timeout:g} s")
            log.seek(max(0, log.seek(0, os.SEEK_END) - _READ_BYTES))
            output = log.read().decode("utf-8", "replace")
        if status == 0:
            return CheckResult(number, True, 0)
        return self._failure(number, status, output)

    def _failure(self, number: int, status: int, output: str) -> CheckResult:
        last_line = output.strip().rpartition("\n")[2][:1000]
        remark = shortened(redact_output(last_line, self.argv), 100) or f"exit status {status}"
        if status == _NOT_FOUND:
            return CheckResult(number, None, remark=remark)
        said = ReadOutput(output, self.argv)
        names = tuple(redact_output(name, self.argv) for name in said.names[:_MOST_NAMES])
        if names:
            remark = ""
        if not said.ran_tests:
            return CheckResult(number, False, None, names, remark)
        return CheckResult(number, False, said.count, names, remark)


def compare(
    repo: Repository, spiral: Spiral, check: UserCheck, tell: Callable[[str], None]
) -> tuple[CheckResults, bool]:
    """Return the results, and whether they end the spiral. `tell` is given progress and warnings.

    Hold the work tree meanwhile.
    """
    if shutil.which(check.argv[0], path=check.environment.get("PATH")) is None:
        raise VibeError(
            f"cannot run {check.argv[0]!r}. Give a program and its arguments, or for a line of "
            f"shell: {own_command()} compare -- sh -c 'LINE'"
        )
    states, results = _states(repo, spiral)
    unsaved = set(uncommitted_paths(repo))
    results += _run_all(repo, states, check, tell)
    if others := [path for path in uncommitted_paths(repo) if path not in unsaved]:
        tell(f"These changed while the check ran, and are left so: {printable(listed(others))}")
    results.sort(key=lambda result: result.number)
    if all(result.passed is None for result in results):
        raise VibeError(f"the check could not run: {results[-1].remark}")
    shown = shlex.join(redact_arguments(check.argv))
    command = ""
    if shown == shlex.join(check.argv) and os.path.samefile(".", repo.root):
        command = shown
    comparison = CheckResults(shown, command, tuple(results))
    is_solved = _is_solved(comparison, known_results(repo, spiral), states)
    record_comparison(repo, spiral, comparison)
    verdict = shows_a_spiral(results)
    if verdict is not None and not spiral.sure:
        Mutes(Journal.of(repo), recent=True).settle(spiral, is_spiral=verdict, by="compare")
    if is_solved:
        end_spiral(repo, spiral, PASSED)
    return comparison, is_solved


def _is_solved(
    comparison: CheckResults, earlier: CheckResults, states: dict[int, Versions]
) -> bool:
    """Whether the work tree passes. A check that was never seen to fail proves nothing."""
    results = comparison.results
    if not any(result.passed and not states[result.number] for result in results):
        return False
    if comparison.check in (earlier.check, earlier.command):
        results += earlier.results
    return any(result.passed is False for result in results)


def _states(repo: Repository, spiral: Spiral) -> tuple[dict[int, Versions], list[CheckResult]]:
    """Each state's differences from the work tree, and a result for those that cannot be made.

    Changes to the attempts' lines since the last of them count as one more state.
    """
    earlier = EarlierStates(repo, spiral, before_rewind(repo, spiral))
    numbers = sorted({0, *(number for number, _ in numbered(spiral))})
    states: dict[int, Versions] = {}
    skipped = []
    has_more = False
    for number in numbers:
        try:
            try:
                states[number] = earlier.at(number)
            except OverlapError as conflict:
                if conflict.number is not None and spiral.source != AGENT:
                    raise
                states[number] = earlier.at(number, with_uncommitted=True)
                has_more = True
        except (OverlapError, UnknownStateError) as error:
            skipped.append(CheckResult(number, None, remark=str(error)))
    if has_more and spiral.source != AGENT:
        states[numbers[-1]] = earlier.last_committed()
    if has_more or {} not in states.values():
        states[numbers[-1] + 1] = {}
    return states, skipped


def _run_all(
    repo: Repository, states: dict[int, Versions], check: UserCheck, tell: Callable[[str], None]
) -> list[CheckResult]:
    files = KeptFiles.of(repo)
    paths = sorted({path for state in states.values() for path in state})
    if paths:
        tell(f"Do not edit {printable(listed(paths))} until this ends.")
    results: list[CheckResult] = []
    with guarded(repo):
        kept = files.keep(COMPARE, paths, {UNFINISHED: True})
        try:
            for number, state in states.items():
                same = [result for result in results if states[result.number] == state]
                if same:
                    results.append(replace(same[0], number=number))
                    continue
                tell(f"Running the check on state {number} of {max(states)}...")
                _set_aside_changes(files, kept, tell)
                wanted = {path: state.get(path, kept.version(path)) for path in paths}
                files.write(kept, {p: v for p, v in wanted.items() if v != files.read(p)})
                results.append(check.run(number))
        finally:
            _set_aside_changes(files, kept, tell)
            files.give_back(kept)
    return results


def _set_aside_changes(files: KeptFiles, kept: Kept, tell: Callable[[str], None]) -> None:
    """The check or the user has changed a state that we wrote. It must go, but is not lost."""
    if moved := files.moved_on(kept):
        copy = files.keep("changed", moved)
        files.expect(kept, {path: fingerprint_at(copy.place(path)) for path in moved})
        tell(
            f"{printable(listed(moved))} changed while the check ran. That version is kept: "
            f"{own_command()} restore {copy.id}"
        )
