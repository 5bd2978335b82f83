"""A spiral attempt by attempt, with the part of each diff that the attempts fought over."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from vibe_hooks.git.file_history import file_diffs, out_of_history
from vibe_hooks.git.repository import Repository
from vibe_hooks.report.excerpts import DiffLine, diff_lines, excerpt
from vibe_hooks.signals.spirals import Attempt, Spiral

_MOST_ATTEMPTS = 24
_MOST_FILES = 3


class _Diff(NamedTuple):
    """One file's diff. `old_path` differs from `path` if the attempt renamed it."""

    path: str
    old_path: str
    lines: list[DiffLine]


@dataclass(frozen=True)
class ShownAttempt:
    """An attempt as the page shows it."""

    attempt: Attempt
    number: int
    skipped: int  # how many attempts before it are not shown
    diffs: dict[str, list[DiffLine]]  # excerpts, by path
    old_paths: dict[str, str]  # of the files that it renamed
    is_withheld: bool  # it is no longer in history, so neither its subject nor its diff is shown

    @property
    def other_paths(self) -> list[str]:
        shown = {*self.diffs, *self.old_paths.values()}
        return [path for path in self.attempt.paths if path not in shown]


def read_attempts(repo: Repository, spiral: Spiral, *, withhold: bool = True) -> list[ShownAttempt]:
    """Of a very long spiral, the first attempts and the last.

    What is to be passed on must `withhold` the commits that are no longer in history.
    """
    attempts = list(spiral.attempts)
    numbers = [1, *range(spiral.count - len(attempts) + 2, spiral.count + 1)]
    if len(attempts) > _MOST_ATTEMPTS:
        left_out = slice(_MOST_ATTEMPTS // 2, -_MOST_ATTEMPTS // 2)
        del attempts[left_out], numbers[left_out]
    named = {id for attempt in attempts for id in (attempt.commit, attempt.parent) if id}
    withheld: set[str] = set()
    if withhold:
        withheld = out_of_history(repo, named)
    diffs = _read_diffs(repo, attempts, withheld)
    shown = []
    previous = 0
    for at, (attempt, number) in enumerate(zip(attempts, numbers, strict=True)):
        excerpts, old_paths = {}, {}
        for diff in diffs[at]:
            before = _nearest(reversed(diffs[:at]), diff.old_path)
            after = _nearest(diffs[at + 1 :], diff.path)
            excerpts[diff.path] = _dedented(list(excerpt(before, diff.lines, after)))
            if diff.old_path != diff.path:
                old_paths[diff.path] = diff.old_path
        skipped, is_withheld = number - previous - 1, attempt.commit in withheld
        shown.append(ShownAttempt(attempt, number, skipped, excerpts, old_paths, is_withheld))
        previous = number
    return shown


def _nearest(attempts: Iterable[list[_Diff]], path: str) -> list[DiffLine]:
    for diffs in attempts:
        for diff in diffs:
            if path in (diff.path, diff.old_path):
                return diff.lines
    return []


def _read_diffs(repo: Repository, attempts: list[Attempt], withheld: set[str]) -> list[list[_Diff]]:
    """For each attempt, the whole diffs of those of its files that the spiral tried most."""
    ends: list[tuple[str, str | None]] = []
    for attempt in attempts:
        if not attempt.commit or attempt.commit in withheld:
            continue
        if attempt.parent in withheld:  # the lines that it took out would give that one away
            ends.append((attempt.commit, None))
        else:
            ends.append((attempt.commit, attempt.parent))
    tried = Counter(path for attempt in attempts for path in attempt.paths)
    if not ends or not tried:
        return [[] for _ in attempts]
    found = file_diffs(repo, ends, sorted(tried))
    diffs = []
    for attempt in attempts:
        own: list[_Diff] = []
        for path in sorted(attempt.paths, key=lambda path: -tried[path]):
            diff = found.get((attempt.commit, path))
            if diff and len(own) < _MOST_FILES:
                own.append(_Diff(path, diff.old_path, diff_lines(diff.hunks)))
        diffs.append(own)
    return diffs


def _dedented(diff: list[DiffLine]) -> list[DiffLine]:
    """Without the indentation that all lines share, which would fill a phone's screen."""
    texts = [line.text for line in diff if line.sign and line.text.strip()]
    shared = min((len(text) - len(text.lstrip(" ")) for text in texts), default=0)
    dedented = []
    for line in diff:
        if line.sign:
            line = line._replace(text=line.text[shared:])
        dedented.append(line)
    return dedented
