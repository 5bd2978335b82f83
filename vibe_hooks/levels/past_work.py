"""A repository's recent commits, and which of them needed a fix.

A commit was *fixed later* if, from an hour to two weeks after it, a commit whose subject says fix
or revert replaced a line that it wrote. Only code and files that run elsewhere count.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from vibe_hooks.clock import DAY, HOUR

SOONEST_FIX = HOUR  # an earlier fix is part of the same piece of work
LATEST_FIX = 14 * DAY
MOST_FILES = 60  # a larger commit is an import or a formatter's run
_FEWEST_WITHOUT_FIX = 30


class FileWork(NamedTuple):
    """What a piece of work does to one file. The line counts are None until it is written."""

    path: str
    role: str  # see `signals.paths`
    is_new: bool
    added: int | None = None
    removed: int | None = None
    renamed_from: str = ""


class PastCommit(NamedTuple):
    """What the advice needs of a commit. None of it depends on any later commit."""

    id: str
    time: int
    purpose: str  # see `levels.purposes`
    is_fix: bool
    is_pull_request: bool
    is_assisted: bool
    edits: Sequence[FileWork]  # of the files that count
    replaced: Sequence[tuple[str, str]]  # for a fix: the commits and paths whose lines it replaced

    @property
    def wrote_code(self) -> bool:
        return any(edit.added for edit in self.edits)


class PastEdit(NamedTuple):
    """One change in the history of a file, with the times of the fixes that it got."""

    commit: PastCommit
    edit: FileWork
    fixes: Sequence[int]

    def was_fixed_before(self, now: float) -> bool:
        return bool(self.fixes) and self.fixes[0] < now


def share_of_fixes_seen(age: float) -> float:
    """Of the fixes that a commit will get, the share that has come when it is this old.

    In public histories 44% come within a day and 84% within a week, which a cube root fits.
    """
    if age < SOONEST_FIX:
        return 0.0
    return float(min(age / LATEST_FIX, 1.0) ** (1 / 3))


class PastWork:
    """Commits by time and by file. A question about a past moment sees nothing later.

    `is_whole` says that the commits go back to the start of the repository.
    """

    def __init__(self, commits: Iterable[PastCommit], *, is_whole: bool) -> None:
        self.commits = sorted(commits, key=lambda commit: commit.time)
        self.is_whole = is_whole
        self._fixes = _fix_times(self.commits)
        self._by_path: dict[str, list[PastEdit]] = defaultdict(list)
        self._places = {commit.id: place for place, commit in enumerate(self.commits)}
        for commit in self.commits:
            for edit in commit.edits:
                if edit.renamed_from and edit.path not in self._by_path:
                    self._by_path[edit.path] = list(self._by_path.get(edit.renamed_from, ()))
                self._by_path[edit.path].append(PastEdit(commit, edit, self.fixes(commit, edit)))

    def fixes(self, commit: PastCommit, edit: FileWork) -> Sequence[int]:
        """When fixes replaced lines that this commit wrote in this file, oldest first."""
        return self._fixes.get((commit.id, edit.path), ())

    def first_fix(self, commit: PastCommit) -> int | None:
        times = (time for edit in commit.edits for time in self.fixes(commit, edit))
        return min(times, default=None)

    def count_until(self, now: float) -> int:
        """How many commits had been made by then."""
        return bisect_right(self.commits, now, key=lambda commit: commit.time)

    def shows_fixes(self, now: float) -> bool:
        """False where so many subjects have never said "fix" that they are not used for it."""
        commits = self.commits[: self.count_until(now)]
        return len(commits) < _FEWEST_WITHOUT_FIX or any(commit.is_fix for commit in commits)

    def edits_of(self, path: str, count: int) -> list[PastEdit]:
        """A file's changes among the first `count` commits, oldest first, through renames."""
        edits = self._by_path.get(path, [])
        end = bisect_right(edits, count - 1, key=lambda each: self._places[each.commit.id])
        return edits[:end]


def _fix_times(commits: Sequence[PastCommit]) -> dict[tuple[str, str], list[int]]:
    written = {commit.id: commit.time for commit in commits}
    times = defaultdict(list)
    for fix in commits:
        for id, path in fix.replaced:
            if id in written and SOONEST_FIX <= fix.time - written[id] <= LATEST_FIX:
                times[id, path].append(fix.time)
    return times
