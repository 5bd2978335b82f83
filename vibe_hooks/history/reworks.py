"""The author's own commits between two attempts that rework the attempts' lines.

They showed too few signs to count towards a warning, but no attempt can be taken back without them.
So the way out numbers them with the others.
"""

from vibe_hooks.git.commits import Commit
from vibe_hooks.git.log import list_commits, parents_first
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.changes import ChangeReader
from vibe_hooks.signals.footprints import Footprint, footprint
from vibe_hooks.signals.paths import is_test
from vibe_hooks.signals.spirals import Spiral

_MOST_COMMITS = 200


def with_reworks(repo: Repository, reader: ChangeReader, spiral: Spiral) -> Spiral:
    attempts = {attempt.commit: attempt for attempt in spiral.attempts}
    if spiral.count > len(attempts) or not spiral.base or repo.commit_id(spiral.base) is None:
        return spiral
    span = [spiral.last_attempt.commit, f"^{spiral.base}"]
    commits = parents_first(list_commits(repo, span, _MOST_COMMITS))
    own = [commit for commit in commits if commit.author == spiral.author]
    if len(own) == len(attempts) or not attempts.keys() <= {commit.id for commit in own}:
        return spiral  # none lie between, or some attempts were amended away
    found, written = [], _Written()
    for commit in reader.fill(own):
        made = footprint(commit)
        if commit.id in attempts:
            found.append(attempts[commit.id])
        elif made and written.is_reworked_by(made):
            found.append(made.attempt)
        else:
            continue
        written.add(commit)
    return spiral.replace(attempts=found, count=len(found))


class _Written:
    """The lines and the files that the attempts so far have made."""

    def __init__(self) -> None:
        self._lines: dict[str, set[int]] = {}
        self._new_files: set[str] = set()

    def add(self, commit: Commit) -> None:
        for change in commit.changes:
            if change.status == "A":
                self._new_files.add(change.path)
            lines = self._lines.setdefault(change.path, set())
            for hunk in change.edits:
                lines.update(hunk.added)

    def is_reworked_by(self, made: Footprint) -> bool:
        """A feature, a refactoring or a commit that mostly changes other files is other work."""
        if made.subject.is_planned and not made.subject.fixes:
            return False
        elsewhere = [path for path in made.hunks if path not in self._lines and not is_test(path)]
        if 2 * len(elsewhere) > len(made.hunks):
            return False
        for path, hunks in made.hunks.items():
            removed = {line for hunk in hunks for line in hunk.removed} - {0}
            if path in self._new_files or not removed.isdisjoint(self._lines.get(path, ())):
                return True
        return False
