"""Where HEAD has been, and which local branches hold a commit."""

from typing import NamedTuple

from vibe_hooks.git.repository import Repository


class HeadMove(NamedTuple):
    """An entry of a reflog: where HEAD went, and why."""

    commit: str
    time: int
    subject: str
    reason: str


def reflog_length(repo: Repository, head: str = "HEAD") -> int:
    return int(repo.ask("rev-list", "--walk-reflogs", "--count", head, "--") or 0)


def moves_after(repo: Repository, work_tree: str, length: int) -> list[HeadMove]:
    """Those of a work tree since its reflog had this length, oldest first."""
    head = "main-worktree/HEAD" if work_tree == "." else f"{work_tree}/HEAD"
    count = reflog_length(repo, head) - length
    listing = ("log", "-g", f"-{count}", "--format=%H%x00%at%x00%gs%x00%s", head, "--")
    rows = (repo.ask(*listing) or "").split("\n") if count > 0 else []
    fields = (row.split("\0", 3) for row in reversed(rows) if row)
    return [HeadMove(id, int(time or 0), subject, reason) for id, time, reason, subject in fields]


def branch_tips(repo: Repository, containing: str | None = None) -> list[str]:
    """The latest first."""
    listing = ("for-each-ref", "--sort=-committerdate", "--format=%(objectname)")
    only = ("--contains", containing) if containing else ()
    return (repo.ask(*listing, *only, "refs/heads") or "").split()
