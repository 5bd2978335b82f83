"""The five answers, inferred from a task's words and what is known of its files.

Each question gathers what speaks to it, and the most cautious of that is the answer.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from posixpath import dirname
from typing import NamedTuple

from vibe_hooks.levels.formula import QUESTIONS, Answers
from vibe_hooks.levels.hazards import ROUTINE, WRITING, found_in, hazards_in
from vibe_hooks.signals.smoothness import Course, spiral_share
from vibe_hooks.text import counted, listed

GIVEN = "as you said"
_MANY_IMPORTERS = 5
_MANY_FILES = 10
_ENOUGH_LINES = 20
_ENOUGH_COMMITS = 5


class Reasoned(NamedTuple):
    """An answer, and why."""

    value: int
    reason: str


@dataclass(frozen=True)
class TrackRecord:
    """How earlier work on some files went. An agent's turns count as commits."""

    commits: int = 0
    spirals: int = 0
    attempts: int = 0
    lines: int = 0
    replaced: int = 0  # within a week

    @property
    def lines_kept(self) -> float | None:
        return 1 - self.replaced / self.lines if self.lines >= _ENOUGH_LINES else None

    @property
    def smoothness(self) -> float:
        share = spiral_share(self.attempts, max(self.commits, self.attempts), 0, 0)
        return Course(share, self.lines_kept).smoothness

    def __str__(self) -> str:
        spirals = counted(self.spirals, "spiral") if self.spirals else "no spiral"
        kept = "" if self.lines_kept is None else f", {self.lines_kept:.0%} of lines kept"
        return f"{spirals} in {counted(self.commits, 'change')}{kept}"


@dataclass(frozen=True)
class Ground:
    """What is known of the files that a task will touch."""

    files: Sequence[str] = ()
    running: Sequence[str] = ()  # those that are neither documents nor tests
    untracked: Sequence[str] = ()  # on disk, where git cannot restore them
    untested: Sequence[str] = ()
    tests: Sequence[str] = ()  # those that cover the others, or are among `files`
    importers: int = 0
    anyone: TrackRecord = field(default_factory=TrackRecord)
    assistant: TrackRecord = field(default_factory=TrackRecord)


def infer(task: str, ground: Ground, given: Mapping[str, int] = {}) -> dict[str, Reasoned]:
    """By question, in order. An answer that was `given` stands."""
    signs = {name: list(_SIGNS[name](task, ground)) for name in QUESTIONS}
    # To write about a migration, or to test one, is not to run it.
    if ground.running or not ground.files or not found_in(task, WRITING):
        for hazard, reason in hazards_in(task, ground.running):
            for name, limit in hazard.limits.items():
                signs[name].insert(0, Reasoned(limit, reason))
    inferred = {name: min(signs[name], key=lambda sign: sign.value) for name in QUESTIONS}
    return inferred | {name: Reasoned(value, GIVEN) for name, value in given.items()}


def answers_in(reasoned: Mapping[str, Reasoned]) -> Answers:
    return Answers(*(reasoned[name].value for name in QUESTIONS))


def _reversibility(_task: str, ground: Ground) -> Iterator[Reasoned]:
    if ground.untracked:
        yield Reasoned(-1, f"git cannot restore {listed(list(ground.untracked), 2)}")
    if not ground.files:
        yield Reasoned(0, "no file is named; git can undo most work")
    if ground.running:
        yield Reasoned(0, "git can undo it, but not what it did when it ran")
    yield Reasoned(1, "git can undo documents and tests at once")


def _blast_radius(_task: str, ground: Ground) -> Iterator[Reasoned]:
    folders = {dirname(path) for path in ground.running}
    if not ground.files:
        yield Reasoned(-1, "no file is named, so it may reach several modules")
    if len(folders) > 1 or len(ground.running) >= _MANY_FILES:
        spread = f"{counted(len(ground.running), 'file')} in {counted(len(folders), 'folder')}"
        yield Reasoned(-1, spread)
    if ground.importers >= _MANY_IMPORTERS:
        yield Reasoned(-1, f"{ground.importers:,} other files import it")
    if ground.running:
        importers = counted(ground.importers, "other file") if ground.importers else "no other file"
        yield Reasoned(0, f"it lies in one folder, and is imported by {importers}")
    yield Reasoned(1, "only documents and tests change")


def _verification_cost(_task: str, ground: Ground) -> Iterator[Reasoned]:
    if not ground.files:
        yield Reasoned(-1, "no file is named, so no test is known to cover it")
    if ground.untested:
        yield Reasoned(-1, f"no test was found for {listed(list(ground.untested), 2)}")
    if ground.tests:
        yield Reasoned(1, f"{listed(list(ground.tests), 2)} can be run")
    yield Reasoned(1, "documents are checked by reading")


def _domain_complexity(task: str, ground: Ground) -> Iterator[Reasoned]:
    if ground.running and ground.anyone.smoothness < 0.6:
        yield Reasoned(-1, f"work here has been hard: {ground.anyone}")
    if routine := found_in(task, ROUTINE):
        yield Reasoned(1, f'"{routine}" points to routine work')
    elif ground.files and not ground.running and not ground.tests:
        yield Reasoned(1, "only documents change")
    else:
        yield Reasoned(0, "nothing marks it as specialised, or as boilerplate")


def _ai_track_record(_task: str, ground: Ground) -> Iterator[Reasoned]:
    """Many assistants leave no mark on a commit, so unmarked work may count against them too."""
    assistant, anyone = ground.assistant, ground.anyone
    is_known = assistant.commits >= _ENOUGH_COMMITS
    records = {"the assistant's work here": assistant} if assistant.commits else {}
    if not is_known:
        records["work here"] = anyone
    for whose, record in records.items():
        if record.smoothness < 0.6 and record.spirals > 1:
            yield Reasoned(-2, f"{whose}: {record}")
        elif record.smoothness < 0.8:
            yield Reasoned(-1, f"{whose}: {record}")
    if is_known:
        yield Reasoned(int(assistant.smoothness >= 0.9), f"the assistant's work here: {assistant}")
    else:
        seen = counted(assistant.commits, "change")
        yield Reasoned(0, f"unknown, with {seen} here marked as an assistant's")


_SIGNS = {
    "reversibility": _reversibility,
    "blast_radius": _blast_radius,
    "verification_cost": _verification_cost,
    "domain_complexity": _domain_complexity,
    "ai_track_record": _ai_track_record,
}
