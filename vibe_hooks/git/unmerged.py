"""A person's work on the local branches that HEAD does not hold."""

from vibe_hooks.git.repository import Repository

_MOST_TIPS = 100


def tips_of_work(repo: Repository, author: str | None, since: float | None = None) -> list[str]:
    """HEAD's commit, if it has one, and then the author's last commit on each other branch.

    A branch that shares no history with HEAD, such as a site's or a tool's store, is left out.
    """
    listing = ("rev-list", f"--max-age={int(max(since or 0, 0))}", "--format=%aE%x00%H %P")
    unmerged = repo.start(*listing, "--ignore-missing", "--branches", "--not", "HEAD", "--")
    head = repo.ask("rev-parse", "-q", "--verify", "HEAD")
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
