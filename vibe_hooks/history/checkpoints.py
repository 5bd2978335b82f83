"""What each attempt of an agent's spiral changed, read back from its checkpoints."""

import os
from typing import NamedTuple

from vibe_hooks.errors import GitError, VibeError
from vibe_hooks.git.blobs import FileContent, versions_at
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.checkpoint_recorder import ABSENT, COMMITTED, NOT_KEPT
from vibe_hooks.inputs.json_object import parse_object
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.store.kept_contents import kept_content
from vibe_hooks.store.kept_copies import read_version
from vibe_hooks.text import printable

_EXPIRED = "the checkpoints of this spiral have expired."
_LAYOUT = b" \t\r\n\"',;"


class FileChange(NamedTuple):
    """A file as it was on disk before and after one of the agent's edits; None if it was absent."""

    path: str
    before: FileContent | None
    after: FileContent | None


def changes_of(repo: Repository, spiral: Spiral) -> list[list[FileChange]]:
    """The agent's own changes in each attempt, in order, and last those made since the last run.

    The first list is empty, as attempt 0 is the state in which the check first failed. A path
    comes twice in one list if somebody else edited the file in between.
    """
    name = spiral.last_attempt.checkpoint
    if not name:
        raise VibeError(
            "no checkpoints were kept of this spiral. They are kept while `enabled` is true "
            "under [checkpoints] in the settings."
        )
    stored = parse_object(kept_content(repo, name) or b"")
    if stored is None:
        raise VibeError(_EXPIRED)
    found = []
    for attempt in stored["attempts"]:
        changes = []
        for path, before, after in attempt:
            change = FileChange(path, _content(repo, path, before), _content(repo, path, after))
            if change.before != change.after:
                changes.append(change)
        found.append(changes)
    return _with_reformatting(repo, found)


def _with_reformatting(
    repo: Repository, attempts: list[list[FileChange]]
) -> list[list[FileChange]]:
    """A formatter that runs after each edit, as a client's hook may, is part of that edit."""
    later: dict[str, FileContent | None] = {}
    found = []
    for attempt in reversed(attempts):
        changes = []
        for change in reversed(attempt):
            if change.path not in later:
                later[change.path] = _on_disk(repo, change)
            if _differs_in_layout_only(change.after, later[change.path]):
                changes.append(change._replace(after=later[change.path]))
            else:
                changes.append(change)
            later[change.path] = change.before
        found.append(changes[::-1])
    return found[::-1]


def _on_disk(repo: Repository, change: FileChange) -> FileContent | None:
    version = read_version(os.path.join(repo.root, change.path))
    if version is None or change.after is None:
        return None
    return FileContent(change.after.mode, version.content)


def _differs_in_layout_only(one: FileContent | None, other: FileContent | None) -> bool:
    if one is None or other is None or one.mode != other.mode:
        return False
    return one.content.translate(None, _LAYOUT) == other.content.translate(None, _LAYOUT)


def _content(repo: Repository, path: str, version: str) -> FileContent | None:
    if version in (ABSENT, COMMITTED):  # the second: before the first commit
        return None
    if version.startswith(NOT_KEPT):
        raise VibeError(
            f"the agent changed {printable(path)}, and no copy of it was kept: the changed files "
            "were too large or too many. `max_megabytes` under [checkpoints] sets the size."
        )
    if version.startswith(COMMITTED):
        try:
            return versions_at(repo, version.removeprefix(COMMITTED), [path]).get(path)
        except GitError:
            raise VibeError(_EXPIRED) from None
    mode, _, name = version.partition(":")
    content = kept_content(repo, name)
    if content is None:
        raise VibeError(_EXPIRED)
    return FileContent(mode, content)
