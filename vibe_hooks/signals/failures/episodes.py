"""An episode: a check's failing rounds, or the user's reports, with changes between them."""

from __future__ import annotations

from vibe_hooks.signals.spirals import AGENT, Attempt, Sign, Spiral

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence
    from typing import Any

    from vibe_hooks.signals.failures.checks import RunResult
    from vibe_hooks.signals.failures.output import Mark

SAME_FAILURE = "same-failure"
USER_REPORT = "user-report"

# How a spiral ends.
OPEN = ""
PASSED = "passed"
LEFT = "left"  # the work moved on without a pass
REWOUND = "rewound"

# What a round shows.
NO_SIGN, SUSPECTED, STUCK = range(3)

MAX_ROUNDS = 50
_MAX_PATHS = 8
_MAX_NAMES = 5
_MAX_MARKS = 100


class Round:
    """A run of the check, and the files that were changed before it."""

    def __init__(self, time: int, paths: list[str]) -> None:
        self.time = time
        self.paths = paths
        self.failures: int | None = None
        self.failing: list[str] = []
        self.passing = 0
        self.ran_tests = False
        self.selection = ""  # counts can be compared only between runs of the same tests

    def note(self, result: RunResult, names: list[str]) -> None:
        self.failures, self.passing = result.count, result.passing
        self.failing = list(dict.fromkeys(filter(None, names)))[:_MAX_NAMES]
        self.ran_tests = result.ran_tests
        self.selection = f"{result.run.scope} {result.run.stops_early}"

    def improves_on(self, earlier: list[Round]) -> bool:
        """Whether fewer fail, or more pass, than in any earlier run of its kind."""
        kind = self.selection, self.ran_tests
        alike = [each for each in earlier if (each.selection, each.ran_tests) == kind]
        fewest = min((each.failures for each in alike if each.failures), default=0)
        most = max((each.passing for each in alike), default=0)
        return 0 < (self.failures or 0) < fewest or 0 < most < self.passing

    def is_worse_than(self, previous: Round) -> bool:
        if previous.ran_tests != self.ran_tests:
            return previous.ran_tests  # the tests no longer run
        return 0 < (previous.failures or 0) < (self.failures or 0)


class Episode:
    """It holds plain values only, so that a hook can store it between two events."""

    def __init__(self, name: str, subagent: str, check: str, time: int) -> None:
        self.id = name
        self.subagent = subagent  # its id; empty for the main agent
        self.check = check  # its name; empty for the user's reports
        self.aliases = [check]  # `make test` and `pytest` may be two ways to one failure
        self.command = ""
        self.scope: list[int] = []  # what the check last ran on
        self.place: list[int] = []  # and where
        self.rounds = [Round(time, [])]
        self.changed: list[str] = []  # since the last round
        self.survived: dict[Mark, int] = {}  # the rounds in a row that had each failure
        self.had_setback = False  # a failure stayed or came back, or more failed
        self.is_aimed_at = False  # the changes are meant for this failure
        self.warned_at = 0
        self.sure = False
        self.is_sidelined = False  # the user has asked for something else since
        self.outcome = OPEN

    def stored(self) -> dict[str, Any]:
        return vars(self) | {"rounds": [vars(each) for each in self.rounds]}

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> Episode:
        episode = cls("", "", "", 0)
        vars(episode).update(stored)
        episode.rounds = []
        for fields in stored["rounds"]:
            episode.rounds.append(Round(0, []))
            vars(episode.rounds[-1]).update(fields)
        return episode

    def own_part(self, subagent: str, paths: Sequence[str]) -> list[str]:
        """Those of an agent's changes that are attempts at this failure."""
        if self.subagent not in ("", subagent):
            return []
        if self.is_sidelined:
            tried = {path for each in self.rounds for path in each.paths}
            return [path for path in paths if path in tried]
        return list(paths)

    def add_change(self, paths: list[str]) -> None:
        self.changed = list(dict.fromkeys(self.changed + paths))[:_MAX_PATHS]

    def add_round(self, time: int) -> None:
        self.rounds.append(Round(time, self.changed))
        self.changed = []

    def known_as(self, mark: Mark) -> Mark | None:
        """The mark under which this failure was met before."""
        from vibe_hooks.signals.failures.output import is_same

        for other in self.survived:
            if other[0] == mark[0] and is_same(mark, other):
                return other
        return None

    def add_failed_run(self, result: RunResult, time: int, needed: int) -> int:
        """Whether the check is now stuck.

        It is `STUCK` when one failure has lasted `needed` rounds without progress. It is
        `SUSPECTED` when it has failed for more than that, and some change was a setback.
        """
        before = self.survived
        names = {self.known_as(each.mark) or each.mark: each.name for each in result.failures}
        self.scope, self.place = result.run.scope, result.place
        if result.name not in self.aliases:
            self.aliases.append(result.name)
        self.is_aimed_at = self.is_aimed_at or self._aims_at(result)
        if not self.changed:  # a run in between is mostly a closer look at a part
            self._remember(before | {mark: before.get(mark) or 1 for mark in names})
            if not before:
                self.rounds[0].note(result, list(names.values()))
            return NO_SIGN

        self.add_round(time)
        *earlier, latest = self.rounds
        longest_first = sorted(names, key=lambda mark: -before.get(mark, 0))
        latest.note(result, [names[mark] for mark in longest_first])
        is_worse = latest.is_worse_than(earlier[-1])
        is_progress = latest.improves_on(earlier) and not is_worse
        if not latest.ran_tests and not earlier[-1].ran_tests and _moves_on(before, names):
            is_progress = True  # in a refactoring that the compiler leads, each change meets others
        lasted = dict.fromkeys(names, 1)
        if not is_progress:
            lasted = {mark: before.get(mark, 0) + 1 for mark in names}
        self._remember(dict.fromkeys(before, 0) | lasted)
        if is_worse or (not is_progress and any(mark in before for mark in names)):
            self.had_setback = True

        longest = max((lasted[mark] for mark in names if names[mark]), default=0)
        if is_worse and self._has_outlasted(needed):
            longest = max(longest, needed)  # the progress in between has been lost again
        return self._sign(result, longest, max(lasted.values()), needed)

    def _sign(self, result: RunResult, longest: int, longest_unnamed: int, needed: int) -> int:
        """`longest` is the number of rounds that a named failure has lasted."""
        if not self.is_aimed_at:
            return NO_SIGN
        if not longest:  # nothing is named, so only the same last lines can tell
            if longest_unnamed > needed:
                return SUSPECTED
            return NO_SIGN
        if longest > needed or (longest == needed and not self._only_changed_tests()):
            return STUCK
        if not result.is_check or len(self.rounds) <= needed or not self.had_setback:
            return NO_SIGN
        if longest > 1 or any(each.ran_tests for each in self.rounds[-2:]):
            return SUSPECTED
        return NO_SIGN

    def _aims_at(self, result: RunResult) -> bool:
        """An old failure beside other work is never run alone, and each change is somewhere new."""
        if result.run.scope and self.is_repeated_by(result):
            return True
        tried = {path for each in self.rounds for path in each.paths}
        return any(path in tried or result.mentions(path) for path in self.changed)

    def is_settled_by(self, result: RunResult) -> bool:
        """`npm test` in one package says nothing of `npm test` in the package beside it."""
        if any(a != b for a, b in zip(self.place, result.place, strict=False)):
            return False
        runs = [run for run in result.runs if run.name in self.aliases]
        return any(run.covers(self.scope, self.rounds[-1].failing) for run in runs)

    def is_repeated_by(self, result: RunResult) -> bool:
        return any(self.known_as(each.mark) for each in result.failures)

    def _has_outlasted(self, count: int) -> bool:
        """Whether one test has failed in each of so many rounds, up to the latest."""
        rounds = self.rounds[-count:]
        if len(rounds) < count or not all(each.ran_tests for each in rounds):
            return False
        return any(all(name in each.failing for each in rounds) for name in rounds[0].failing)

    def _remember(self, survived: dict[Mark, int]) -> None:
        self.survived = dict(list(survived.items())[-_MAX_MARKS:])

    def _only_changed_tests(self) -> bool:
        """A test that is still being written often takes a few runs."""
        from vibe_hooks.signals.paths import is_test

        return all(is_test(path) for each in self.rounds for path in each.paths)

    def spiral(self) -> Spiral:
        attempts = [Attempt(each.time, list(filter(None, each.paths))) for each in self.rounds]
        comparable = self._comparable_rounds()
        for attempt, each in zip(attempts, self.rounds, strict=True):
            attempt.failing = each.failing
            if each in comparable or each.failures == 0:
                attempt.failures = each.failures
        spiral = agent_spiral(self.check, attempts, self.warned_at, self.outcome)
        spiral.id, spiral.command, spiral.sure = self.id, self.command, self.sure
        return spiral

    def _comparable_rounds(self) -> list[Round]:
        """One syntax error, or one test run alone, is no better than three failing tests."""
        rounds = [each for each in self.rounds if each.ran_tests] or self.rounds
        selections = [each.selection for each in reversed(rounds)]
        commonest = max(selections, key=selections.count)
        return [each for each in rounds if each.selection == commonest]


def _moves_on(before: dict[Mark, int], now: Collection[Mark]) -> bool:
    """Whether a failure of the last round has gone, and none that had gone has come back."""
    has_cleared = any(rounds and mark not in now for mark, rounds in before.items())
    return has_cleared and all(before.get(mark) != 0 for mark in now)


def agent_spiral(check: str, attempts: Sequence[Attempt], warned_at: int, outcome: str) -> Spiral:
    """`attempts[0]` is the state in which the failure was first seen."""
    tried = [path for attempt in attempts for path in attempt.paths]
    paths = sorted(dict.fromkeys(tried), key=tried.count, reverse=True)
    if check:
        sign = Sign(SAME_FAILURE, f"`{check}` kept failing")
    else:
        sign = Sign(USER_REPORT, "the user said again that it fails")
    spiral = Spiral(sign.name, "", attempts, [sign], paths, warned_at)
    spiral.source, spiral.check = AGENT, check
    spiral.outcome, spiral.is_open = outcome, outcome == OPEN
    spiral.went_back = outcome == REWOUND
    for attempt in attempts:
        if attempt.failing:
            spiral.failing = attempt.failing
    return spiral
