"""The five answers, inferred from a task's words, its files and its chance of a fix.

Each question gathers what speaks to it, and the most cautious of that is the answer.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from posixpath import dirname
from typing import NamedTuple

from vibe_hooks.levels.formula import BASE_LEVEL, QUESTIONS, Answers
from vibe_hooks.levels.hazards import ROUTINE, WRITING, Hazard, RunningFile, found_in, hazards_in
from vibe_hooks.signals.paths import LOOKS
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.text import counted, listed

GIVEN = "as you said"
SPIRAL_DAYS = 90

_NO_FILES = "no file is named, so its reach and its tests are unknown"
_MANY_IMPORTERS = 20
_MANY_FILES = 6
_MANY_UNTESTED = 3
_MANY_LINES = 3000
_REWRITING = "rewrite|reimplement|redesign|overhaul|from scratch"
_LOW_CHANCE = 0.13
# Below each chance of a fix, the track record is the answer beside it. Above them all it is -2.
_RECORD_BY_CHANCE = ((_LOW_CHANCE, 1), (0.25, 0), (0.40, -1))
_FEWEST_FOR_TRUST = 30  # commits
_MANY_ATTEMPTS = 0.2  # of the files' changes


class Reasoned(NamedTuple):
    """An answer, and why. The reason is empty where nothing speaks for or against the task."""

    value: int
    reason: str = ""


@dataclass(frozen=True)
class FileFacts:
    """What is known of the files that a task will touch."""

    files: Sequence[str] = ()
    running: Sequence[RunningFile] = ()  # those that are neither documents nor tests
    unrecoverable: Sequence[str] = ()  # on disk only
    tests: Sequence[str] = ()  # those that cover the others, or are among `files`
    untested: Sequence[str] = ()
    importers: Sequence[str] = ()
    lines: Mapping[str, int] = field(default_factory=dict)  # of source files
    spirals: Sequence[Spiral] = ()  # in the last `SPIRAL_DAYS`
    changes: int = 0  # commits and agents' turns in the same time
    fix_chance: float | None = None  # None where the history does not show its fixes
    commits: int = 0  # of the whole repository, on which that chance rests


def infer(task: str, facts: FileFacts, given: Mapping[str, int] = {}) -> dict[str, Reasoned]:
    """By question, in order. An answer that was `given` stands."""
    hazards = hazards_of(task, facts)
    answers = {}
    for name in QUESTIONS:
        signs = [
            Reasoned(each.limits[name], each.reason) for each in hazards if name in each.limits
        ]
        signs += _SIGNS[name](task, facts)
        answers[name] = min(signs, key=lambda sign: sign.value)
    return _counted_once(answers) | {name: Reasoned(value, GIVEN) for name, value in given.items()}


def _counted_once(answers: Mapping[str, Reasoned]) -> dict[str, Reasoned]:
    """Large work is also hard to check and often fixed, and the formula would add all that up.

    So only what a mistake can reach, and whether it can be undone, take a task below level 1.
    """
    eased = dict(answers)
    for name in ("domain_complexity", "verification_cost", "ai_track_record"):
        shortfall = 1 - BASE_LEVEL - sum(answer.value for answer in eased.values())
        value, reason = eased[name]
        if shortfall > 0 and value < 0:
            eased[name] = Reasoned(min(0, value + shortfall), reason)
    return eased


def hazards_of(task: str, facts: FileFacts) -> list[Hazard]:
    if facts.files and not facts.running and found_in(task, WRITING):
        return []  # to write about a migration, or to test one, is not to run it
    return list(hazards_in(task, facts.running))


def answers_in(reasoned: Mapping[str, Reasoned]) -> Answers:
    return Answers(*(reasoned[name].value for name in QUESTIONS))


def _reversibility(_task: str, facts: FileFacts) -> Iterator[Reasoned]:
    if facts.unrecoverable:
        yield Reasoned(-1, f"git cannot restore {listed(list(facts.unrecoverable), 2)}")
    if facts.files and not facts.running:
        yield Reasoned(1)
    else:
        yield Reasoned(0)


def _blast_radius(_task: str, facts: FileFacts) -> Iterator[Reasoned]:
    folders = {dirname(file.path) for file in facts.running}
    if not facts.files:
        yield Reasoned(-1, _NO_FILES)
    if len(folders) > 1 and len(facts.running) >= _MANY_FILES:
        yield Reasoned(-1, f"it changes {len(facts.running):,} files in {len(folders):,} folders")
    if len(facts.importers) >= _MANY_IMPORTERS:
        yield Reasoned(-1, f"{len(facts.importers):,} other files import these")
    if facts.running:
        yield Reasoned(0)
    elif facts.tests:
        yield Reasoned(0, "the only code that changes is in tests")
    else:
        yield Reasoned(1, "only documents change")


def _why_intricate(task: str, facts: FileFacts) -> str | None:
    if facts.running and (said := found_in(task, _REWRITING)):
        return f'"{said}" points to more than the usual change'
    for path, lines in sorted(facts.lines.items(), key=lambda each: -each[1]):
        if lines >= _MANY_LINES and not found_in(task, ROUTINE):
            return f"{path} has {lines:,} lines, too many to keep in view"
    return None


def _verification_cost(task: str, facts: FileFacts) -> Iterator[Reasoned]:
    if reason := _why_intricate(task, facts):
        yield Reasoned(0, reason)
    if len(facts.untested) >= _MANY_UNTESTED:
        yield Reasoned(-1, f"no test was found for {len(facts.untested):,} of its files")
    if not facts.files:
        yield Reasoned(-1, _NO_FILES)
    elif not facts.running:
        yield Reasoned(1)
    elif all(file.role == LOOKS for file in facts.running):
        yield Reasoned(1, "styles are checked at a glance")
    elif len(facts.running) == 1 and facts.tests and (facts.fix_chance or 0) < _LOW_CHANCE:
        yield Reasoned(1, f"it changes one file, and {facts.tests[0]} can check it")
    else:
        yield Reasoned(0)


def _domain_complexity(task: str, facts: FileFacts) -> Iterator[Reasoned]:
    if routine := found_in(task, ROUTINE):
        yield Reasoned(1, f'"{routine}" points to routine work')
        return
    if reason := _why_intricate(task, facts):
        yield Reasoned(-1, reason)
    if facts.files and not facts.running and not facts.tests:
        yield Reasoned(1, "only documents change")
    else:
        yield Reasoned(0)


def _ai_track_record(_task: str, facts: FileFacts) -> Iterator[Reasoned]:
    """Many assistants leave no mark on a commit, so all earlier work counts."""
    attempts = sum(spiral.count for spiral in facts.spirals)
    if attempts and attempts >= _MANY_ATTEMPTS * facts.changes:
        reason = (
            f"{counted(len(facts.spirals), 'spiral')} took {attempts:,} attempts in these files"
        )
        yield Reasoned(-min(len(facts.spirals), 2), reason)
    if not facts.files or not facts.fix_chance:
        yield Reasoned(0)
        return
    value = next((value for limit, value in _RECORD_BY_CHANCE if facts.fix_chance < limit), -2)
    if value == 0 or (value > 0 and facts.commits < _FEWEST_FOR_TRUST):
        yield Reasoned(0)
    else:
        yield Reasoned(value, f"{facts.fix_chance:.0%} of such work needs a fix")


_SIGNS = {
    "reversibility": _reversibility,
    "blast_radius": _blast_radius,
    "verification_cost": _verification_cost,
    "domain_complexity": _domain_complexity,
    "ai_track_record": _ai_track_record,
}
