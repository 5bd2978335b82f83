"""The name that a file has now."""

from collections import defaultdict
from collections.abc import Iterable

from vibe_hooks.git.commits import Commit


class Renames:
    """The renames among some commits, which come parents first."""

    def __init__(self, commits: Iterable[Commit]) -> None:
        self._by_old_path: dict[str, list[tuple[int, int, str]]] = defaultdict(list)
        for number, commit in enumerate(commits):
            for change in commit.changes:
                if change.status == "R":
                    self._by_old_path[change.old_path].append((number, commit.time, change.path))

    def latest(self, path: str, time: float) -> str:
        """The last name of the file that was called `path` at `time`."""
        passed = -1
        while True:
            for number, renamed_at, new_path in self._by_old_path.get(path, ()):
                if number > passed and renamed_at >= time:
                    passed, path = number, new_path
                    break
            else:
                return path
