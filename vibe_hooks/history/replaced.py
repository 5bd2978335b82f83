"""Finds the commit that a new one takes the place of, by an amend or after a reset."""

from __future__ import annotations

from vibe_hooks.errors import GitError
from vibe_hooks.git.log import list_commits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.git.commits import Commit
    from vibe_hooks.git.repository import Repository

    Moves = list[tuple[str, str]]  # HEAD's reflog, newest first: id and reason
    Seen = tuple[str, int, list[str]]  # the hook's previous commit: id, author date, parents


def replaced_by(repo: Repository, commit: Commit, moves: Moves, seen: Seen) -> Commit | None:
    """None also if it is gone, or if a reset led to other history and not back along its own."""
    id = _by_reflog(commit, moves) if moves else _by_likeness(commit, seen)
    if id is None or id == commit.id:
        return None
    try:
        (old,) = list_commits(repo, [id], 1)
    except GitError:
        return None
    goes_back = old.parents == commit.parents or all(
        repo.is_ancestor(parent, id) for parent in commit.parents
    )
    return old if goes_back else None


def _by_reflog(commit: Commit, moves: Moves) -> str | None:
    if len(moves) < 2 or moves[0][1].startswith("commit (initial)"):  # an orphan branch's too
        return None
    before: str | None = moves[1][0]
    if before in commit.parents:
        before = next((id for id, reason in moves[1:] if not reason.startswith("reset:")), None)
    return None if before in commit.parents else before


def _by_likeness(commit: Commit, seen: Seen) -> str | None:
    """Without a reflog, an amend still shows by its parents and its author date."""
    return seen[0] if seen[1:] == (commit.time, commit.parents) else None
