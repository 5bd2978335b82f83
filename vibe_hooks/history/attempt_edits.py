"""What each attempt of a spiral changed, in one form for commits and for an agent's edits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from vibe_hooks.errors import GitError, VibeError
from vibe_hooks.git.blobs import FileContent
from vibe_hooks.git.listings import SUBMODULE, TreeEntry
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.versions import TreeChange, checked_out, tree_changes
from vibe_hooks.history.checkpoints import changes_of
from vibe_hooks.signals.paths import is_test
from vibe_hooks.signals.spirals import AGENT, Attempt, Spiral

# Rust keeps its tests at the end of the file that they test.
_INLINE_TESTS = re.compile(rb"^\s*^#\[cfg\(test\)\]\s*(?:pub )?mod \w+ \{.*?^\}\s*\Z", re.M | re.S)


@dataclass(frozen=True)
class FileEdit:
    """A change to one file, as it is in a work tree. A version is None where there is no file."""

    old_path: str
    before: FileContent | None
    path: str
    after: FileContent | None
    commit: str = ""  # that holds `after`, if one does


@dataclass(frozen=True)
class AttemptEdits:
    """One attempt's edits, in the order in which they were made."""

    number: int
    edits: list[FileEdit]
    #: Each submodule that it moved, with the commit that the submodule had before.
    submodules: tuple[tuple[str, str], ...] = ()
    #: Git has dropped this attempt, so its edits are counted with the next one's.
    is_gone: bool = False


def numbered(spiral: Spiral) -> list[tuple[int, Attempt]]:
    """An agent's start at 0, the state in which its check first failed."""
    if spiral.source == AGENT:
        return list(enumerate(spiral.attempts))
    later = range(spiral.count - len(spiral.attempts) + 2, spiral.count + 1)
    return list(zip([1, *later], spiral.attempts, strict=True))


def read_edits(repo: Repository, spiral: Spiral) -> list[AttemptEdits]:
    """Oldest first. An agent's end with one more: its edits since the check last ran."""
    if spiral.source == AGENT:
        return _of_agent(repo, spiral)
    try:
        return [_of_commit(repo, number, attempt) for number, attempt in numbered(spiral)]
    except GitError as error:
        raise VibeError(f"this clone does not hold all of the attempts' files ({error}).") from None


def _of_agent(repo: Repository, spiral: Spiral) -> list[AttemptEdits]:
    found = []
    for number, changes in enumerate(changes_of(repo, spiral)):
        edits = [FileEdit(path, before, path, after) for path, before, after in changes]
        found.append(AttemptEdits(number, edits))
    return found


def _of_commit(repo: Repository, number: int, attempt: Attempt) -> AttemptEdits:
    commit, replaced = attempt.commit, attempt.parent
    if repo.commit_id(commit) is None:
        return AttemptEdits(number, [], is_gone=True)
    parent = repo.commit_id(f"{commit}^")
    if parent is None and replaced is None:
        return AttemptEdits(number, [])  # the first commit of all: there is nothing to go back to
    if replaced is None or repo.commit_id(replaced) is None:
        spans = [(parent or commit, commit)]
    elif parent is None or repo.is_ancestor(parent, replaced):
        spans = [(replaced, commit)]
    else:
        # An amend that was rebased since. Its diff to the commit that it replaced would hold all
        # that the rebase brought in.
        spans = [(replaced, f"{replaced}^"), (parent, commit)]
    edits, submodules = [], []
    for old, new in spans:
        for change in tree_changes(repo, old, new):
            if not _is_submodule(change):
                before = _content(repo, change.old_path, change.old)
                after = _content(repo, change.new_path, change.new)
                edits.append(FileEdit(change.old_path, before, change.new_path, after, new))
            elif change.old is not None:
                submodules.append((change.old_path, change.old.id))
    return AttemptEdits(number, edits, tuple(submodules))


def _is_submodule(change: TreeChange) -> bool:
    return any(entry and entry.mode == SUBMODULE for entry in (change.old, change.new))


def _content(repo: Repository, path: str, entry: TreeEntry | None) -> FileContent | None:
    if entry is None:
        return None
    return checked_out(repo, path, entry)


def without_tests(attempts: Sequence[AttemptEdits]) -> list[AttemptEdits]:
    """Leave out the tests that were written along the way.

    Where most attempts change nothing but tests, those tests are what was being fixed.
    """
    made = [attempt for attempt in attempts if attempt.edits]
    only_tests = [each for each in made if all(is_test(edit.path) for edit in each.edits)]
    being_fixed = set()
    if 2 * len(only_tests) > len(made):
        being_fixed = {edit.path for attempt in only_tests for edit in attempt.edits}
    found = []
    for attempt in attempts:
        edits = []
        for edit in attempt.edits:
            if not is_test(edit.path):
                edits.append(_without_inline_tests(edit))
            elif edit.path in being_fixed and edit.before is not None:
                edits.append(edit)
        found.append(replace(attempt, edits=edits))
    return found


def _without_inline_tests(edit: FileEdit) -> FileEdit:
    if not edit.path.endswith(".rs") or edit.before is None or edit.after is None:
        return edit
    tests = _INLINE_TESTS.search(edit.after.content)
    if tests is None:
        return edit
    code = _INLINE_TESTS.sub(b"", edit.before.content)
    return replace(edit, before=edit.before._replace(content=code + tests[0]))
