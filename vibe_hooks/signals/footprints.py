"""An attempt, reduced to what it is compared by: positions, fingerprints and its subject."""

from __future__ import annotations

from zlib import crc32

from vibe_hooks.git.commits import Hunk
from vibe_hooks.signals.lines import is_debug_output
from vibe_hooks.signals.paths import CHANGELOG, RUN_ELSEWHERE, TEST
from vibe_hooks.signals.spirals import Attempt
from vibe_hooks.signals.subjects import Subject, admission, stems

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from vibe_hooks.git.commits import Change, Commit

# Of a larger commit only the first lines are compared.
_MOST_LINES = 2000


class Footprint:
    """What one attempt changed and said. It holds no code."""

    def __init__(
        self,
        attempt: Attempt,
        author: str,
        roles_by_path: Mapping[str, str],
        hunks: Mapping[str, Sequence[Hunk]],
        seen: Mapping[str, str],
    ) -> None:
        self.attempt = attempt
        self.author = author
        self.roles = roles_by_path  # of its watched files, and of a changelog
        self.hunks = hunks
        self.seen = seen  # what is known beside its diff and subject, each with a detail
        self.subject = Subject(attempt.subject)
        come: set[int] = set()
        gone: set[int] = set()
        self.added = self.places = 0
        for own in hunks.values():
            self.places += len(own)
            for hunk in own:
                come.update(hunk.added)
                gone.update(hunk.removed)
                self.added += hunk.new_count
        # A line that both goes and comes was only moved or laid out anew.
        self.wrote = come - gone
        self.removed = gone - come
        self.wrote.discard(0)
        self.removed.discard(0)
        self.adds_debug_output = is_debug_output(min(self.wrote, default=0))
        # An amend that keeps the subject says nothing new about its purpose.
        self.is_amend = "amended" in seen
        self.has_changelog = CHANGELOG in roles_by_path.values()
        self.watched_roles = set(roles_by_path.values()) - {CHANGELOG}
        self.is_tried_by_running = self.watched_roles <= RUN_ELSEWHERE or self.watched_roles == {
            TEST
        }
        self.brings_a_test = TEST in self.watched_roles and self._brings_a_test()
        self._path_stems: set[str] | None = None

    def path_stems(self) -> set[str]:
        """The stems of the words in its files' names."""
        if self._path_stems is None:
            self._path_stems = set(stems(" ".join(self.hunks)))
        return self._path_stems

    def _brings_a_test(self) -> bool:
        """A new test marks a fix that is done; a changed one may be part of the struggle."""
        tests = [own for path, own in self.hunks.items() if self.roles[path] == TEST]
        if len(tests) == len(self.hunks):
            return False
        return not any(hunk.old_count for own in tests for hunk in own)

    def with_seen(self, seen: Mapping[str, str]) -> Footprint:
        """The same, with more that is known of it."""
        return Footprint(self.attempt, self.author, self.roles, self.hunks, {**self.seen, **seen})

    def with_attempt(self, attempt: Attempt) -> Footprint:
        return Footprint(attempt, self.author, self.roles, self.hunks, self.seen)

    @property
    def key(self) -> str:
        """Names its content by what a rebase or a new message keeps."""
        content = (sorted(self.hunks), sum(self.wrote), sum(self.removed))
        return f"{crc32(ascii(content).encode()):08x}"

    def fields(self, most_lines: int = _MOST_LINES) -> list[Any]:
        """Plain values, for the cache and the journal."""
        hunks = _first_lines(self.hunks, most_lines)
        plain = {path: [tuple(hunk) for hunk in own] for path, own in hunks.items()}
        return [self.attempt.fields(), self.author, dict(self.roles), plain, dict(self.seen)]

    @classmethod
    def from_fields(cls, fields: Sequence[Any]) -> Footprint:
        attempt, author, roles_by_path, plain, seen = fields
        hunks = {path: [Hunk(*hunk) for hunk in own] for path, own in plain.items()}
        return cls(Attempt(*attempt), author, roles_by_path, hunks, seen)

    def renamed(self, names: Mapping[str, str]) -> Footprint:
        """The same, with its files under the names that they have since got."""
        hunks = {names.get(path, path): own for path, own in self.hunks.items()}
        by_path = {names.get(path, path): role for path, role in self.roles.items()}
        return Footprint(self.attempt, self.author, by_path, hunks, self.seen)


def footprint(commit: Commit, changes: Sequence[Change] | None = None) -> Footprint | None:
    """None if the commit, or these changes in its name, can be no attempt at anything."""
    if changes is None:
        changes = commit.changes
    watched = [change for change in changes if change.edits]
    if commit.bulk or not watched or "[bot]" in commit.author:
        return None
    hunks = {change.path: change.edits for change in watched}
    by_path = {c.path: c.role for c in changes if c.path in hunks or c.role == CHANGELOG}
    paths = [*hunks, *(change.old_path for change in watched if change.status == "R")]
    parent = next(iter(commit.parents), None)
    attempt = Attempt(commit.time, paths, commit.subject, commit.id, parent)
    seen = {}
    if said := admission(commit.body):
        seen["said"] = said
    found = Footprint(attempt, commit.author, by_path, _first_lines(hunks, _MOST_LINES), seen)
    # In a workflow or a manifest, an indent or a version number is often the whole fix.
    is_literal = not RUN_ELSEWHERE.isdisjoint(by_path.values())
    if found.wrote or found.removed or (is_literal and found.subject.is_fix):
        return found
    return None


def _first_lines(hunks: Mapping[str, Sequence[Hunk]], room: int) -> dict[str, list[Hunk]]:
    """Every file, with as many hunks and fingerprints as there is room for."""
    kept: dict[str, list[Hunk]] = {path: [] for path in hunks}
    for path, own in hunks.items():
        for hunk in own:
            size = len(hunk.removed) + len(hunk.added) + 1
            if size > room:
                half = room // 2
                kept[path].append(
                    hunk._replace(removed=hunk.removed[:half], added=hunk.added[:half])
                )
                return kept
            kept[path].append(hunk)
            room -= size
    return kept
