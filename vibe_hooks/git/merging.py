"""What a merge needs to ask of git and to tell it: conflicts, changes, and who added a text."""

from collections.abc import Sequence
from typing import NamedTuple

from vibe_hooks.git.repository import Repository, literally


class Addition(NamedTuple):
    """The commit that brought a text into a file, and its author as `Name <email>`."""

    commit: str
    author: str


def unmerged_paths(repo: Repository) -> list[str]:
    return repo.rows("diff", "--name-only", "--diff-filter=U")


def paths_changed(repo: Repository, old: str, new: str) -> list[str]:
    return repo.rows("diff", "--name-only", "--no-renames", old, new)


def stage(repo: Repository, paths: Sequence[str]) -> None:
    """Record the files as they are on disk, which also marks a conflict in them as settled."""
    repo.run("update-index", "--add", "--remove", "--", *paths)


def first_addition(repo: Repository, revisions: str, path: str, text: str) -> Addition | None:
    log = ("log", "--reverse", "--no-textconv", "--format=%H %aN <%aE>", f"-S{text}")
    found = repo.ask(*log, revisions, *literally(path))
    if not found:
        return None
    commit, _, author = found.partition("\n")[0].partition(" ")
    return Addition(commit, author)


def refs_containing(repo: Repository, commit: str) -> list[str]:
    return (repo.ask("for-each-ref", "--format=%(refname)", "--contains", commit) or "").split()


def next_author(repo: Repository) -> str:
    """Whom the user's next commit would name, as `Name <email>` and a time; empty if nobody."""
    return repo.ask("var", "GIT_AUTHOR_IDENT") or ""
