"""A repository's work trees."""

import os

from vibe_hooks.disk import real_path
from vibe_hooks.git.repository import Repository


def work_tree_roots(repo: Repository) -> list[str]:
    """Their real paths, this one first."""
    records = (repo.ask("worktree", "list", "--porcelain") or "").split("\n\n")
    roots = [record.split("\n")[0].removeprefix("worktree ") for record in records]
    # A bare repository is listed too, and a submodule under its git directory's name.
    real = [root for root in roots if root and os.path.lexists(os.path.join(root, ".git"))]
    return list(dict.fromkeys(map(real_path, [repo.root, *real])))
