"""Files as a commit holds them, in the form in which a checkout would write them."""

from collections.abc import Sequence
from typing import NamedTuple

from vibe_hooks.git.repository import Repository, decode

LINK, EXECUTABLE = "120000", "100755"


class FileContent(NamedTuple):
    """A file's content, or a link's target, with git's mode for it."""

    mode: str
    content: bytes


def _literal(paths: Sequence[str]) -> list[str]:
    return [f":(top,literal){path}" for path in paths]


def versions_at(repo: Repository, commit: str, paths: Sequence[str]) -> dict[str, FileContent]:
    """Of those paths that are files or links there. Line endings and filters are applied."""
    found = {}
    listing = repo.run("ls-tree", "-z", "--full-tree", commit, "--", *_literal(paths))
    for entry in listing.split(b"\0")[:-1]:
        facts, _, path = decode(entry).partition("\t")
        mode, kind, blob = facts.split()
        if kind == "blob":
            form = ["blob"] if mode == LINK else ["--filters", f"--path={path}"]
            found[path] = FileContent(mode, repo.run("cat-file", *form, blob))
    return found


def commits_touching(repo: Repository, base: str, paths: Sequence[str]) -> list[str]:
    """The commits since `base` that change one of these files, newest first."""
    args = ("rev-list", "--no-merges", "--full-history", f"{base}..HEAD", "--", *_literal(paths))
    return decode(repo.run(*args)).split()
