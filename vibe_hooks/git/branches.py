"""Where HEAD has been, and what the local branches hold."""

from vibe_hooks.git.lineage import head_of
from vibe_hooks.git.log import HeadMove, head_moves
from vibe_hooks.git.repository import Repository

_MOST_TIPS = 100


def reflog_length(repo: Repository, head: str = "HEAD") -> int:
    return int(repo.ask("rev-list", "--walk-reflogs", "--count", head, "--") or 0)


def moves_after(repo: Repository, work_tree: str, length: int) -> list[HeadMove]:
    """Those of a work tree since its reflog had this length, oldest first."""
    if work_tree == ".":
        head = "main-worktree/HEAD"
    else:
        head = f"{work_tree}/HEAD"
    count = reflog_length(repo, head) - length
    if count > 0:
        return list(head_moves(repo, count, head))[::-1]
    return []


def branch_tips(repo: Repository, containing: str | None = None) -> list[str]:
    """The latest first."""
    listing = ("for-each-ref", "--sort=-committerdate", "--format=%(objectname)")
    only = []
    if containing:
        only = ["--contains", containing]
    return (repo.ask(*listing, *only, "refs/heads") or "").split()


def tips_of_work(repo: Repository, author: str | None, since: float | None = None) -> list[str]:
    """HEAD's commit, if it has one, and then the author's last commit on each other branch.

    A branch that shares no history with HEAD, such as a site's or a tool's store, is left out.
    """
    listing = ("rev-list", f"--max-age={int(max(since or 0, 0))}", "--format=%aE%x00%H %P")
    unmerged = repo.start(*listing, "--ignore-missing", "--branches", "--not", "HEAD", "--")
    head = head_of(repo)
    tips, covered = [], set()
    for line in unmerged.output().decode("utf-8", "replace").split("\n")[1::2]:
        email, _, ids = line.partition("\0")
        id, *parents = ids.split()
        if id not in covered and email.lower() == author:
            tips.append(id)
            covered.add(id)
        if id in covered:
            covered.update(parents)
    if head is None:
        return tips[:_MOST_TIPS]
    return [head, *(tip for tip in tips[:_MOST_TIPS] if repo.ask("merge-base", head, tip))]
