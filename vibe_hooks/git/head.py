"""The commit that was just made."""

from __future__ import annotations

from vibe_hooks.git.log import HeadMove, head_moves, list_commits
from vibe_hooks.git.patches import SmallPatch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.git.commits import Commit
    from vibe_hooks.git.repository import Repository


class Head:
    """Three gits at work on HEAD. A hook starts them first, and loads its code meanwhile."""

    def __init__(self, repo: Repository) -> None:
        self._patch = SmallPatch(repo, "HEAD")
        self._header = list_commits(repo, ["HEAD"], 1)
        self._moves = head_moves(repo, 8)

    def read(self) -> tuple[Commit, bytes | None, list[HeadMove]]:
        """The commit, its patch, and HEAD's latest moves."""
        patch = self._patch.read()
        (commit,) = self._header
        moves = list(self._moves)
        if moves and moves[0].commit != commit.id:
            moves = []  # the reflog has been switched off since
        return commit, patch, moves
