"""The same simulated work, committed at different paces to real repositories, and then judged.

A piece of work takes two hours. Part of that may go to a spiral, part of its lines is replaced the
next morning, and it may end with failing tests. Git shows only what the commits happen to catch.
"""

import random
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.timing import run
from vibe_hooks.clock import DAY, HOUR, MINUTE
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.measure import Selection, read_history
from vibe_hooks.sessions.gathering import session_of
from vibe_hooks.sessions.outcomes import had_trouble, smoothness_of, unseen_share
from vibe_hooks.settings import Settings
from vibe_hooks.signals.smoothness import Course
from vibe_hooks.signals.stretches import stretches

MINUTES = 120
_FILES = 6
_EXAMPLES = 4  # of each degree of smoothness
_DEGREES = range(10, 101, 2)  # in hundredths; all three troubles at their worst give 0.10
_ROUGHEST_WITHOUT_SPIRAL = 26
_START = 1_700_000_000


class Judged(NamedTuple):
    """What the product made of a piece of work."""

    smoothness: float
    had_trouble: bool
    unseen: float
    vibe_score: float


class PacedWork:
    """Work of every degree of smoothness, by someone who commits every `pace` minutes."""

    def __init__(self, pace: int) -> None:
        courses = _courses()
        chance = random.Random(pace)
        stream = "".join(
            commit
            for number, course in enumerate(courses)
            for commit in _commits(number, course, pace, chance)
        )
        with TemporaryDirectory() as folder:
            run(["git", "init", "-q", "--bare", "-b", "main", folder])
            run(["git", "fast-import", "--quiet"], Path(folder), stream.encode())
            own = Selection(author="dev@example.com")
            history = read_history(Repository.discover(folder), Settings(), own)
        self._by_degree: dict[int, list[Judged]] = {degree: [] for degree in _DEGREES}
        for course, commits in zip(courses, stretches(history.commits), strict=True):
            session = session_of(commits, history)
            session.tests_passing = not course.left_failing
            seen = smoothness_of(session), had_trouble(session), unseen_share(session)
            self._by_degree[_degree(course.smoothness)].append(Judged(*seen, session.result.score))

    def judge(self, true_smoothness: float, chance: float) -> Judged:
        """`chance`, from 0 to 1, picks among the pieces of work that truly went so smoothly."""
        return self._by_degree[_degree(true_smoothness)][int(chance * _EXAMPLES)]


def _degree(smoothness: float) -> int:
    return max(2 * round(50 * smoothness), _DEGREES[0])


def _courses() -> list[Course]:
    """What really happened, in random mixes of the troubles, half of them with a spiral."""
    chance = random.Random(0)
    courses: list[Course] = []
    for degree in _DEGREES:
        found: list[Course] = []
        while len(found) < _EXAMPLES:
            has_spiral = len(found) % 2 or degree < _ROUGHEST_WITHOUT_SPIRAL
            share = chance.random() ** 2 if has_spiral else 0
            course = Course(share, chance.random(), chance.random() < 0.25)
            if _degree(course.smoothness) == degree:
                found.append(course)
        courses += found
    chance.shuffle(courses)
    return courses


def _commits(number: int, course: Course, pace: int, chance: random.Random) -> Iterator[str]:
    """A line is written each minute, but for those of the spiral, in which each commit is a try."""
    start = _START + number * 2 * DAY
    stuck_for = round(course.spiral_share * (MINUTES - 1))
    stuck_from = chance.randint(2, MINUTES - stuck_for + 1)
    files: dict[str, list[str]] = {}
    changed: dict[str, list[str]] = {}
    for minute in range(1, MINUTES + 1):
        is_stuck = stuck_from <= minute < stuck_from + stuck_for
        if is_stuck:
            changed[f"task_{number}/retry.py"] = [f"delay = guess({number}, {minute})\n"]
        else:
            path = f"task_{number}/part_{(minute - 1) * _FILES // MINUTES}.py"
            changed[path] = files.setdefault(path, [])
            files[path].append(f"value_{minute} = make({number}, {minute})\n")
        if minute % pace == 0:
            subject = "fix: the delay is still wrong" if is_stuck else f"feat: add step {minute}"
            yield _commit("dev", start + minute * MINUTE, subject, changed)
            changed = {}
    for lines in files.values():
        for at, line in enumerate(lines):
            if chance.random() > course.lines_kept:
                lines[at] = line.replace("make", "remake")
    yield _commit("colleague", start + 20 * HOUR, "refactor: rework the task", files)


def _commit(author: str, time: int, subject: str, files: dict[str, list[str]]) -> str:
    head = f"commit refs/heads/main\ncommitter {author} <{author}@example.com> {time} +0000\n"
    blobs = (f"M 644 inline {path}\ndata <<END\n{''.join(files[path])}END\n" for path in files)
    return f"{head}data <<END\n{subject}\nEND\n{''.join(blobs)}"
