"""A spiral attempt by attempt, with the part of each diff that the attempts fought over."""

from collections import Counter
from dataclasses import dataclass

from vibe_hooks.git.file_history import file_diffs
from vibe_hooks.git.repository import Repository
from vibe_hooks.report.excerpts import DiffLine, diff_lines, excerpt
from vibe_hooks.signals.spirals import Attempt, Spiral

_MOST_ATTEMPTS = 24
_MOST_FILES = 3


@dataclass(frozen=True)
class ShownAttempt:
    """An attempt as the page shows it."""

    attempt: Attempt
    number: int
    skipped: int  # how many attempts before it are not shown
    diffs: dict[str, list[DiffLine]]  # by path; empty if git does not have the attempt

    @property
    def other_paths(self) -> list[str]:
        return [path for path in self.attempt.paths if path not in self.diffs]


def read_attempts(repo: Repository, spiral: Spiral) -> list[ShownAttempt]:
    """Of a very long spiral, the first attempts and the last."""
    attempts = list(spiral.attempts)
    numbers = [1, *range(spiral.count - len(attempts) + 2, spiral.count + 1)]
    if len(attempts) > _MOST_ATTEMPTS:
        left_out = slice(_MOST_ATTEMPTS // 2, -_MOST_ATTEMPTS // 2)
        del attempts[left_out], numbers[left_out]
    diffs = _read_diffs(repo, attempts)
    shown = []
    for at, (attempt, number) in enumerate(zip(attempts, numbers, strict=True)):
        excerpts = {}
        for path, diff in diffs[at].items():
            before = next((other[path] for other in reversed(diffs[:at]) if path in other), [])
            after = next((other[path] for other in diffs[at + 1 :] if path in other), [])
            excerpts[path] = _dedented(list(excerpt(before, diff, after)))
        skipped = number - numbers[at - 1] - 1 if at else 0
        shown.append(ShownAttempt(attempt, number, skipped, excerpts))
    return shown


def _read_diffs(repo: Repository, attempts: list[Attempt]) -> list[dict[str, list[DiffLine]]]:
    """For each attempt, the diffs of those of its files that the spiral tried most."""
    tried = Counter(path for attempt in attempts for path in attempt.paths)
    chosen = [sorted(each.paths, key=lambda path: -tried[path])[:_MOST_FILES] for each in attempts]
    ends = [(attempt.commit, attempt.parent) for attempt in attempts if attempt.commit]
    texts = file_diffs(repo, ends, sorted(set().union(*chosen))) if ends and tried else {}
    return [
        {path: diff_lines(text) for path in paths if (text := texts.get((attempt.commit, path)))}
        for attempt, paths in zip(attempts, chosen, strict=True)
    ]


def _dedented(diff: list[DiffLine]) -> list[DiffLine]:
    """Without the indentation that all lines share, which would fill a phone's screen."""
    texts = [line.text for line in diff if line.sign and line.text.strip()]
    shared = min((len(text) - len(text.lstrip(" ")) for text in texts), default=0)
    return [line._replace(text=line.text[shared:]) if line.sign else line for line in diff]
