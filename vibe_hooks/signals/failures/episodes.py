"""An episode: a check's failing rounds, or the user's reports, with changes between them."""

from __future__ import annotations

from vibe_hooks.signals.spirals import AGENT, Attempt, Sign, Spiral

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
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
        self.ran_tests = False
        self.selection = ""  # counts can be compared only between runs of the same tests


class Episode:
    """It holds plain values only, so that a hook can store it between two events."""

    def __init__(self, name: str, subagent: str, check: str, time: int) -> None:
        self.id = name
        self.subagent = subagent  # its id; empty for the main agent
        self.check = check  # its name; empty for the user's reports
        self.aliases = [check]  # `make test` and `pytest` may be two ways to one failure
        self.command = ""
        self.scope: list[int] = []  # what the check last ran on
        self.rounds = [Round(time, [])]
        self.changed: list[str] = []  # since the last round
        self.survived: dict[Mark, int] = {}  # the rounds in a row that had each failure
        self.fewest = 0  # failures in a round
        self.passing = 0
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
        """Whether the check is now stuck, which takes a round that brought no progress.

        It is `STUCK` when one failure has lasted `needed` rounds. It is `SUSPECTED` when it has
        failed for more than that, and a failure has come back or a change has made things worse.
        """
        before, previous = self.survived, self.rounds[-1]
        names = {self.known_as(each.mark) or each.mark: each.name for each in result.failures}
        count = result.count or 0
        is_progress = 0 < count < self.fewest or 0 < self.passing < result.passing
        is_worse = 0 < (previous.failures or 0) < count
        is_round = bool(self.changed)
        self.scope = result.run.scope
        if result.name not in self.aliases:
            self.aliases.append(result.name)

        if is_round:
            self.add_round(time)
            survived = dict.fromkeys(before, 0)
            for mark in names:
                survived[mark] = 1
                if not is_progress:
                    survived[mark] += before.get(mark, 0)
        else:
            survived = before | {mark: before.get(mark) or 1 for mark in names}
        self.survived = dict(list(survived.items())[-_MAX_MARKS:])
        if is_round or not before:  # a run in between is mostly a closer look at a part
            longest_first = sorted(names, key=lambda mark: -survived[mark])
            self._note_result(result, [names[mark] for mark in longest_first])

        if not is_round or is_progress:
            return NO_SIGN
        if any(name and survived[mark] >= needed for mark, name in names.items()):
            return STUCK
        is_repeat = any(mark in before for mark in names)
        if result.is_check and len(self.rounds) > needed and (is_repeat or is_worse):
            return SUSPECTED
        return NO_SIGN

    def _note_result(self, result: RunResult, names: list[str]) -> None:
        latest = self.rounds[-1]
        latest.failures, latest.ran_tests = result.count, result.ran_tests
        latest.failing = list(dict.fromkeys(filter(None, names)))[:_MAX_NAMES]
        latest.selection = f"{result.run.scope} {result.run.stops_early}"
        self.passing = result.passing
        if result.count and (result.count < self.fewest or not self.fewest):
            self.fewest = result.count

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
