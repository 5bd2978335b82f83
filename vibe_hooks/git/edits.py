"""Which files, and which of their lines, differ between a commit and the work tree."""

import re
from typing import NamedTuple

from vibe_hooks.git.patches import BULK_BYTES, split_files
from vibe_hooks.git.repository import Repository

_HUNK = re.compile(rb"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_CHANGES = {"A": "added", "D": "deleted", "R": "renamed"}


class Edit(NamedTuple):
    """A changed file. If it is modified, `lines` are the ends of each changed stretch."""

    path: str
    change: str
    lines: list[tuple[int, int]]


def edits_since(repo: Repository, commit: str | None) -> list[Edit]:
    """Untracked files included. With no commit, every file is new."""
    listing = ["ls-files", "--others", "--exclude-standard"]
    if not commit:
        listing.append("--cached")  # before the first commit, all that is staged is new too
    new = repo.rows(*listing)
    edits = [Edit(path, "added", []) for path in new]
    if commit:
        limit = ("-c", f"core.bigFileThreshold={BULK_BYTES}")
        options = ("-p", "-U0", "-M", "--ignore-submodules=all")
        patch = b"\n" + repo.run(*limit, "diff-index", *options, commit, "--")
        for path, _, status, _, _, hunks in split_files(patch):
            if status in "MR":
                lines = _stretches(hunks or b"")
            else:
                lines = []
            edits.append(Edit(path, _CHANGES.get(status, "modified"), lines))
    return sorted(edits)


def _stretches(hunks: bytes) -> list[tuple[int, int]]:
    spans = ((max(1, int(start)), int(size or 1)) for start, size in _HUNK.findall(hunks))
    return [(start, start + max(size, 1) - 1) for start, size in spans]
