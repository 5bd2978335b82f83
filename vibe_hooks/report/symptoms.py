"""Signs of trouble between a person and their assistant. Words alone raise none."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from vibe_hooks.clock import MINUTE
from vibe_hooks.git.commits import CODE, Change, Commit
from vibe_hooks.sessions.model import FORGOTTEN_AFTER, MODIFY, Session
from vibe_hooks.sessions.plans.comparison import compare
from vibe_hooks.signals.lines import is_debug_output
from vibe_hooks.signals.paths import is_test
from vibe_hooks.signals.survival import Writing
from vibe_hooks.text import counted, duration

FALSE_SUCCESS = "false-success"
AMNESIA = "context-amnesia"
DRIFT = "instruction-drift"
LOGGING_LOOP = "logging-loop"

_SOON = 30 * MINUTE
_FEWEST_UNPLANNED = 3
_FEWEST_LOGGING = 3

Commits = Sequence[Commit]  # one author's stretch of work


class Failure(NamedTuple):
    """A check that failed: an agent's `command`, or without one an error noted in a session."""

    time: float
    command: str | None


@dataclass(frozen=True)
class Sighting:
    """One place in history where a sign shows."""

    time: float
    path: str | None
    fact: str
    commits: tuple[str, ...]


@dataclass(frozen=True)
class Symptom:
    """One of the four signs. `not_judged` says what was lacking to look for it."""

    kind: str
    sightings: list[Sighting]
    not_judged: str | None = None


def find_symptoms(
    runs: Sequence[Commits],
    writings: Sequence[Writing],
    sessions: Sequence[Session],
    failures: Sequence[Failure],
    *,
    own: bool = True,
) -> list[Symptom]:
    """`sessions` and `failures` are those of the period, and known only for one's `own` work."""

    commits = [commit for run in runs for commit in run]
    untrue = [*_still_failing(runs, writings, sorted(failures, key=_when)), *_ended_red(sessions)]
    planned = [session for session in sessions if session.planned_files]
    drifts = [sighting for session in planned for sighting in _drift(session, commits)]
    loops = [sighting for run in runs for sighting in _logging_loops(run)]
    no_failures = no_plan = None
    if not own:
        no_failures = no_plan = "only for your own commits"
    if own and not failures:
        no_failures = "no failure was recorded"
    if own and not planned:
        no_plan = "no session had a plan"
    return [
        Symptom(FALSE_SUCCESS, untrue, no_failures),
        Symptom(AMNESIA, [], "diffs cannot tell forgotten code from code brought back on purpose"),
        Symptom(DRIFT, drifts, no_plan),
        Symptom(LOGGING_LOOP, loops),
    ]


def _when(failure: Failure) -> float:
    return failure.time


def _code(commit: Commit) -> list[Change]:
    if commit.bulk:
        return []
    return [change for change in commit.changes if change.kind == CODE and change.hunks]


def _still_failing(
    runs: Sequence[Commits], writings: Sequence[Writing], failures: Sequence[Failure]
) -> Iterator[Sighting]:
    """A commit, a failure soon after it, and a next commit that rewrites its lines."""
    if not failures:
        return

    def between(start: float, end: float) -> Sequence[Failure]:
        first, last = (bisect_left(failures, time, key=_when) for time in (start, end))
        return failures[first:last]

    rewritten = {(w.commit.id, t): w.path for w in writings if w.kind == CODE for t in w.lost}
    for commit, following in (pair for run in runs for pair in pairwise(run)):
        if path := rewritten.get((commit.id, following.time)):
            # An agent's command may fail for the next task's sake, unless it failed before too.
            known = {None, *(each.command for each in between(commit.time - _SOON, commit.time))}
            after = between(commit.time, min(commit.time + _SOON, following.time + 1))
            if failure := next((each for each in after if each.command in known), None):
                fact = (
                    f"A check failed {duration(failure.time - commit.time)} after a commit, "
                    "and the next one rewrote its lines."
                )
                yield Sighting(failure.time, path, fact, (commit.id, following.id))


def _ended_red(sessions: Sequence[Session]) -> Iterator[Sighting]:
    for session in sessions:
        if session.tests_passing and session.work and session.work.times:
            last = max(session.work.times)
            unresolved = (e for e in session.errors if e.type == "test" and e.resolution is None)
            if error := next((error for error in unresolved if error.time > last), None):
                fact = "A session ended as passing, with no commit since its last test failure."
                yield Sighting(error.time, error.file, fact, session.work.commits[-1:])


def _gone(change: Change) -> set[int]:
    return {line for hunk in change.hunks or () for line in hunk.removed if line}


def _come(change: Change) -> set[int]:
    return {line for hunk in change.hunks or () for line in hunk.added if line}


def _drift(session: Session, commits: Sequence[Commit]) -> Iterator[Sighting]:
    """Most of a session's code went into files that neither its plan nor a reason covers."""
    if session.work:
        own = [commit for commit in commits if commit.time in session.work.times]
    else:
        end = session.ended or session.started + FORGOTTEN_AFTER
        own = [commit for commit in commits if int(session.started) <= commit.time <= end]
    lines: Counter[str] = Counter()
    for change in (change for commit in own for change in _code(commit)):
        lines[change.path] += change.added + change.deleted
    comparison = compare(session.plan, dict.fromkeys(lines, MODIFY))
    explained = {deviation.path for deviation in session.deviations if deviation.reason}
    if comparison is None:
        return
    unplanned = set(comparison.unplanned) - explained
    outside = Counter({p: n for p, n in lines.items() if p in unplanned and not is_test(p)})
    if len(outside) >= _FEWEST_UNPLANNED and outside.total() * 2 > lines.total():
        fact = (
            f"{outside.total() / lines.total():.0%} of a session's changed code was in "
            f"{counted(len(outside), 'file')} outside its plan."
        )
        astray = [commit for commit in own if any(c.path in outside for c in commit.changes)]
        ids = tuple(commit.id for commit in astray)
        yield Sighting(astray[-1].time, outside.most_common(1)[0][0], fact, ids)


def _logging_loops(run: Commits) -> Iterator[Sighting]:
    """Commit after commit adds little but debug output."""
    loops: list[list[tuple[Commit, Counter[str]]]] = []
    for commit in run:
        if output := _only_output(commit):
            if not loops or commit.time - loops[-1][-1][0].time > _SOON:
                loops.append([])
            loops[-1].append((commit, output))
    for loop in (loop for loop in loops if len(loop) >= _FEWEST_LOGGING):
        commits, outputs = zip(*loop, strict=True)
        span = duration(commits[-1].time - commits[0].time)
        fact = f"{len(commits)} commits in {span} added little but debug output."
        path = sum(outputs, Counter[str]()).most_common(1)[0][0]
        yield Sighting(commits[-1].time, path, fact, tuple(commit.id for commit in commits))


def _only_output(commit: Commit) -> Counter[str]:
    """The lines of debug output that each file gained, if the commit did little else.

    Rewording a message gains none.
    """
    output: Counter[str] = Counter()
    added = (hunk.added for change in _code(commit) for hunk in change.hunks or ())
    if not any(is_debug_output(min(lines)) for lines in added if lines):
        return output  # most commits, and a long history has many
    other = 0
    for change in _code(commit):
        gone, come = _gone(change), _come(change)
        printing = sum(map(is_debug_output, come - gone))
        other += len(come - gone) - printing
        gained = printing - sum(map(is_debug_output, gone - come))
        if gained > 0 and change.status != "A":
            output[change.path] = gained
    if output.total() < 2 * other:
        return Counter()
    return output
