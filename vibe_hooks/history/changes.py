"""Fills in what commits changed, from the cache where it can and else from git."""

from __future__ import annotations

from vibe_hooks.git import patches
from vibe_hooks.git.commits import CODE, PROSE, Change
from vibe_hooks.signals import lines
from vibe_hooks.signals.paths import WATCHED, FileKinds, FileRoles
from vibe_hooks.store.cache import CHANGES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from vibe_hooks.git.commits import Commit
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.settings import SpiralSettings
    from vibe_hooks.store.cache import Cache


class ChangeReader:
    """A source of commits' changes, each with its kind, role and fingerprints."""

    def __init__(self, repo: Repository, rule: SpiralSettings, cache: Cache | None = None) -> None:
        self._repo = repo
        self._kinds = FileKinds(rule.include, rule.exclude)
        self._roles = FileRoles(rule.include, rule.exclude)
        self._cache = cache
        self._boundary = repo.shallow_boundary()

    def fill(self, commits: Sequence[Commit]) -> Iterator[Commit]:
        """Yield each commit as soon as its changes are in. A merge has none of its own."""
        wanted = [commit.id for commit in commits if not commit.is_merge]
        cached = self._cache.get(CHANGES, wanted) if self._cache else {}
        stream = patches.read_patches(self._repo, [id for id in wanted if id not in cached])
        for commit in commits:
            if commit.id in cached:
                commit.body, changes = cached[commit.id]
                commit.changes = [Change.from_fields(fields) for fields in changes]
            elif not commit.is_merge:
                self.take(commit, next(stream))
            yield commit

    def take(self, commit: Commit, patch: bytes | None) -> None:
        # A shallow clone's oldest commit would seem to have written every file.
        if patch is None or commit.id in self._boundary:
            commit.unread = True
            return
        commit.body, patch = patches.split_message(patch)
        commit.bulk = patches.is_bulk(patch)
        commit.changes = self.parse(patch, fingerprints=not commit.bulk)
        if self._cache and not commit.bulk:
            changes = [change.fields() for change in commit.changes]
            self._cache.put(CHANGES, {commit.id: (commit.body, changes)})

    def parse(self, patch: bytes, *, fingerprints: bool = True) -> list[Change]:
        changes: list[Change] = []
        for path, old_path, status, old_blob, new_blob, text in patches.split_files(patch):
            change = Change(path, old_path, status, old_blob, new_blob, self._kinds[path], None)
            change.role = self._roles[path]
            if text is not None:
                _read_hunks(change, text, fingerprints)
            if changes and changes[-1].path == path:
                changes.pop()  # git shows a file that became a link as deleted and added
            changes.append(change)
        return changes


def _read_hunks(change: Change, text: bytes, fingerprints: bool) -> None:
    if change.kind == CODE and fingerprints:
        change.hunks = lines.fingerprinted(text, change.path)
    elif change.kind in (CODE, PROSE):
        change.hunks = lines.positions(text)
    if not fingerprints or change.role not in WATCHED:
        return
    if change.path.endswith(".ipynb"):
        change.edits = lines.of_notebook(text)
    elif change.kind == CODE:
        change.edits = change.hunks or ()
    else:
        change.edits = lines.fingerprinted(text, change.path)
