"""Chooses the commits that a question about a period needs, without listing all of history."""

from __future__ import annotations

from vibe_hooks.clock import HOUR
from vibe_hooks.errors import GitError, VibeError
from vibe_hooks.git.log import list_commits, parents_first

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from vibe_hooks.git.commits import Commit
    from vibe_hooks.git.repository import Repository

# Read this far before a period, to see the first attempts of a spiral that reaches into it.
LEAD = 6 * HOUR
# Git's own `--since` stops at the first older commit, and one wrong clock hides all behind it.
_OLDER_IN_A_ROW = 1000


def commits_since(repo: Repository, revisions: Sequence[str], since: float | None) -> list[Commit]:
    """Those from `since` on and all that descend from them, parents first."""
    listed = []
    older = 0
    try:
        for commit in list_commits(repo, revisions):
            listed.append(commit)
            if since is not None and commit.last_dated < since:
                older += 1
            else:
                older = 0
            if older > _OLDER_IN_A_ROW:
                break
    except GitError as error:
        if listed:
            raise
        if list(revisions) == ["HEAD"] and repo.commit_id("HEAD") is None:
            return []  # nothing is committed yet
        raise VibeError(
            f"cannot list the commits of {' '.join(revisions)} ({error}). "
            "Name a branch, a commit or a range such as main..HEAD."
        ) from None
    return from_time(parents_first(listed), since)


def latest_before(repo: Repository, revisions: Sequence[str], time: float) -> Commit | None:
    return next((commit for commit in list_commits(repo, revisions) if commit.time <= time), None)


def from_time(commits: list[Commit], since: float | None) -> list[Commit]:
    if since is None:
        return commits
    kept: dict[str, Commit] = {}
    for commit in commits:
        if commit.last_dated >= since or any(p in kept for p in commit.parents):
            kept[commit.id] = commit
    return list(kept.values())
