"""An episode: failures with changes between them, as plain values that a hook can store."""

from __future__ import annotations

from vibe_hooks.signals.spirals import AGENT, Attempt, Sign, Spiral
from vibe_hooks.text import printable, shortened

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, TypedDict

    from vibe_hooks.signals.failures.checks import RunResult

    class Episode(TypedDict):
        """A check's failing rounds, or the user's reports. A round has a change before it."""

        subagent: str  # its id; empty for the main agent
        check: str  # its name; empty for the user's reports
        scope: int  # what the check last ran on
        rounds: list[tuple[int, list[str]]]  # each one's time, and the files changed before it
        count: int  # of rounds, as not all are kept
        changed: list[str]  # since the last round
        survived: dict[int, int]  # by a failure's checksum: the rounds in a row that had it
        failing: int  # the number of failures at the last round; 0 if it did not tell
        fewest: int  # of those numbers
        passing: int
        warned_at: int  # 0 if nothing was said
        outcome: str  # empty while it is open


SAME_FAILURE = "same-failure"
USER_REPORT = "user-report"

PASSED = "passed"
LEFT = "left"  # the work moved on without a pass

_MAX_ROUNDS = 20
_MAX_FAILURE = 140
_MAX_PATHS = 8
_MAX_FAILURES = 200


def begin(subagent: str, check: str, time: int) -> Episode:
    return {
        "subagent": subagent,
        "check": check,
        "scope": 0,
        "rounds": [(time, [])],
        "count": 1,
        "changed": [],
        "survived": {},
        "failing": 0,
        "fewest": 0,
        "passing": 0,
        "warned_at": 0,
        "outcome": "",
    }


def add_change(episode: Episode, paths: list[str]) -> None:
    episode["changed"] = list(dict.fromkeys(episode["changed"] + paths))[:_MAX_PATHS]


def add_round(episode: Episode, time: int) -> None:
    first, *later = episode["rounds"]
    episode["rounds"] = [first, *later[2 - _MAX_ROUNDS :], (time, episode["changed"])]
    episode["changed"] = []
    episode["count"] += 1


def add_failed_run(episode: Episode, result: RunResult, time: int, needed: int) -> bool:
    """Whether the check is now stuck, which takes a round that brought no progress.

    Either one failure has lasted `needed` rounds, or the check has failed for more than that, and
    a failure has come back or a change has made things worse.
    """
    is_round, before = bool(episode["changed"]), episode["survived"]
    is_progress = 0 < result.failing < episode["fewest"] or 0 < episode["passing"] < result.passing
    is_worse = 0 < episode["failing"] < result.failing
    is_repeat = any(mark in before for mark in result.failures)
    if is_round:
        add_round(episode, time)
        lasted = {mark: 1 if is_progress else before.get(mark, 0) + 1 for mark in result.failures}
        survived = dict.fromkeys(before, 0) | lasted
    else:
        survived = before | {mark: before.get(mark) or 1 for mark in result.failures}
    episode["survived"] = dict(list(survived.items())[-_MAX_FAILURES:])
    episode["scope"] = result.scope
    if is_round or not before:  # a run in between is mostly a closer look at a part
        episode["failing"], episode["passing"] = result.failing, result.passing
        episode["fewest"] = min(filter(None, (episode["fewest"], result.failing)), default=0)
    if not is_round or is_progress:
        return False
    stays = any(name and survived[mark] >= needed for mark, name in result.failures.items())
    circles = episode["count"] > needed and (is_repeat or is_worse)
    return stays or (result.is_check and circles)


def spiral_of(record: Mapping[str, Any]) -> Spiral:
    """From an episode, or its record. Each round is an attempt."""
    rounds, check = record["rounds"], record["check"]
    attempts = [Attempt(int(time), [str(p) for p in paths if p]) for time, paths in rounds]
    tried = [path for attempt in attempts for path in attempt.paths]
    paths = sorted(dict.fromkeys(tried), key=tried.count, reverse=True)
    if check:
        sign = Sign(SAME_FAILURE, f"`{check}` kept failing")
    else:
        sign = Sign(USER_REPORT, "the user said again that it fails")
    spiral = Spiral(sign.name, "", attempts, [sign], paths, int(record["warned_at"]))
    spiral.count, spiral.is_open = int(record["count"]), not record["outcome"]
    spiral.source, spiral.check = AGENT, check
    return spiral


def failure_of(episode: Episode, result: RunResult | None) -> str:
    """Of what fails now, the test or error line that has lasted longest; empty if none is named."""
    if not (result and result.failures):
        return ""
    mark = max(result.failures, key=lambda each: episode["survived"].get(each, 0))
    return shortened(printable(" ".join(result.failures[mark].split())), _MAX_FAILURE)
