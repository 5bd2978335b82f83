"""Finds the commit that a new one takes the place of, by an amend or after a reset."""

from __future__ import annotations

from vibe_hooks.errors import GitError
from vibe_hooks.git.log import list_commits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.git.commits import Commit
    from vibe_hooks.git.log import HeadMove
    from vibe_hooks.git.repository import Repository

    Seen = tuple[str, int, list[str]]  # the hook's previous commit: id, author date, parents


def replaced_by(
    repo: Repository, commit: Commit, moves: list[HeadMove], seen: Seen
) -> Commit | None:
    """None also if it is gone, or if a reset led to other history and not back along its own."""
    if moves:
        id = _by_reflog(commit, moves)
    else:
        id = _by_likeness(commit, seen)
    if id is None or id == commit.id:
        return None
    try:
        (old,) = list_commits(repo, [id], 1)
    except GitError:
        return None
    goes_back = old.parents == commit.parents or all(
        repo.is_ancestor(parent, id) for parent in commit.parents
    )
    if not goes_back:
        return None
    return old


def _by_reflog(commit: Commit, moves: list[HeadMove]) -> str | None:
    if len(moves) < 2 or moves[0].reason.startswith("commit (initial)"):  # or an orphan branch's
        return None
    before: str | None = moves[1].commit
    if before in commit.parents:
        earlier = (move.commit for move in moves[1:] if not move.reason.startswith("reset:"))
        before = next(earlier, None)
    if before in commit.parents:
        return None
    return before


def _by_likeness(commit: Commit, seen: Seen) -> str | None:
    """Without a reflog, an amend still shows by its parents and its author date."""
    id, time, parents = seen
    if (time, parents) == (commit.time, commit.parents):
        return id
    return None
