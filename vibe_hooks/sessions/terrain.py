"""What a repository tells of the files that a task will touch. Each source is read once."""

import os
import re
from collections.abc import Collection, Sequence
from functools import cached_property

from vibe_hooks import clock
from vibe_hooks.git.branches import branch_tips
from vibe_hooks.git.commits import GENERATED, Commit
from vibe_hooks.git.listings import lines_matching, tracked_files
from vibe_hooks.git.log import list_commits
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.assistants import Marks, read_marks
from vibe_hooks.history.measure import History, Selection, read_history
from vibe_hooks.levels.hazards import WRITING, found_in
from vibe_hooks.levels.inference import Ground, TrackRecord
from vibe_hooks.sessions.code_map import IMPORT_LINE, CodeMap, is_document, is_test, telling_first
from vibe_hooks.sessions.turns import AgentTurn, read_turns, spirals_in
from vibe_hooks.settings import Settings
from vibe_hooks.signals.files import default_kind, matcher

_LOOK_BACK = 90 * clock.DAY
_MOST_COMMITS = 500
_MOST_BRANCHES = 20
_REWORK_SPAN = 7 * clock.DAY


def _runs(path: str) -> bool:
    return not is_document(path) and not is_test(path)


class Terrain:
    """A repository's files, and the recent history of its local branches."""

    def __init__(self, repo: Repository, settings: Settings) -> None:
        self.repo = repo
        self.settings = settings
        self.now = clock.now()

    @cached_property
    def _tips(self) -> tuple[str, ...]:
        tips = [self.repo.commit_id("HEAD"), *branch_tips(self.repo)[:_MOST_BRANCHES]]
        return tuple(dict.fromkeys(filter(None, tips)))

    @cached_property
    def listed(self) -> list[Commit]:
        """The commits that are looked at, without their changes, which is quick."""
        latest = list_commits(self.repo, self._tips, _MOST_COMMITS) if self._tips else ()
        return [commit for commit in latest if commit.time >= self.now - _LOOK_BACK]

    @cached_property
    def history(self) -> History:
        if not self.listed:
            return History(self.now)
        since = min(commit.last_dated for commit in self.listed)
        return read_history(self.repo, self.settings, Selection(self._tips, since, now=self.now))

    @cached_property
    def turns(self) -> list[AgentTurn]:
        return read_turns(self.repo)

    @cached_property
    def _marks(self) -> Marks:
        return read_marks(self.repo, [commit.id for commit in self.history.commits])

    @cached_property
    def _tracked(self) -> frozenset[str]:
        return frozenset(() if self.repo.bare else tracked_files(self.repo))

    @cached_property
    def _map(self) -> CodeMap:
        return CodeMap(self._tracked, lines_matching(self.repo, IMPORT_LINE))

    def files_under(self, paths: Sequence[str]) -> list[str]:
        """A folder or a glob stands for its tracked files. What matches none is yet to be made."""
        files: set[str] = set()
        for path in paths:
            is_under = matcher([path if path == "." else f"/{path}"])
            found = [path] if path in self._tracked else list(filter(is_under, self._tracked))
            files.update(found or [path])
        return sorted(files)

    def files_named_in(self, task: str) -> list[str]:
        """By their path or name, or in capitals without its ending, as in README.

        Documents and tests alone are mostly what a task goes by, as in "implement PLAN.md".
        """
        words = {word.rstrip(".") for word in re.findall(r"[\w./-]+", task)}

        def is_named(path: str) -> bool:
            name = path.rpartition("/")[2]
            spellings = {path, name} if "." in name or name != name.lower() else {"./" + path}
            if path.partition(".")[0].isupper():
                spellings.add(path.partition(".")[0])
            return not words.isdisjoint(spellings)

        named = sorted(filter(is_named, self._tracked))
        return named if any(map(_runs, named)) or found_in(task, WRITING) else []

    def ground(self, paths: Collection[str], before: float | None = None) -> Ground:
        """Only work from `before` counts as their history."""
        files = [path for path in paths if default_kind(path) != GENERATED] or list(paths)
        if not files:
            return Ground()
        running = list(filter(_runs, files))
        users = {path: self._map.users_of(path) for path in running}
        everyone = set(files).union(*users.values())
        tests = telling_first(filter(is_test, everyone), running)
        until = self.now + 1 if before is None else before
        return Ground(
            files=files,
            running=running,
            untracked=[path for path in files if before is None and self._is_untracked(path)],
            untested=[path for path in running if users[path].isdisjoint(tests)],
            tests=tests,
            importers=len(everyone.difference(files, tests)),
            anyone=self._record(set(files), until, assisted=False),
            assistant=self._record(set(files), until, assisted=True),
        )

    def _is_untracked(self, path: str) -> bool:
        return path not in self._tracked and os.path.lexists(os.path.join(self.repo.root, path))

    def _record(self, files: set[str], until: float, *, assisted: bool) -> TrackRecord:
        writings = [
            each
            for each in self.history.writings
            if each.path in files and each.commit.time < until
            if not assisted or self._marks.of(each)
        ]
        commits = {writing.commit.id for writing in writings}
        turns = [
            turn
            for turn in self.turns
            if self.now - _LOOK_BACK < turn.stopped < until and not files.isdisjoint(turn.paths)
        ]
        attempts = [spiral.attempts for spiral in spirals_in(turns)]
        attempts += [
            spiral.count
            for spiral in self.history.spirals
            if spiral.last_attempt.time < until
            and any(attempt.commit in commits for attempt in spiral.attempts)
        ]
        replaced = sum(
            lines
            for writing in writings
            for time, lines in writing.lost.items()
            if time < min(until, writing.commit.time + _REWORK_SPAN)
        )
        written = sum(writing.added for writing in writings)
        return TrackRecord(
            len(commits) + len(turns), len(attempts), sum(attempts), written, replaced
        )
