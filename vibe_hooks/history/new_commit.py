"""Takes in the commit that was just made, and finds the spirals that it feeds."""

from __future__ import annotations

from vibe_hooks.errors import GitError, VibeError
from vibe_hooks.git.log import head_moves, list_commits
from vibe_hooks.git.patches import SmallPatch, is_bulk
from vibe_hooks.history.catch_up import CatchUp
from vibe_hooks.history.changes import ChangeReader
from vibe_hooks.signals import amends
from vibe_hooks.store.cache import HEADS, ORIGINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.git.commits import Commit
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.settings import SpiralSettings
    from vibe_hooks.signals.attempts import Rewrite
    from vibe_hooks.store.cache import Cache
    from vibe_hooks.store.journal import Journal, Record

_COPIED = ("cherry-pick", "commit (cherry-pick)", "revert", "rebase", "pull", "am:")


class NewCommit:
    """Creating it sets git to work; `take_in` collects the answers."""

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self.problems: list[VibeError] = []  # what went wrong without stopping us
        self._patch = SmallPatch(repo, "HEAD")
        self._header = list_commits(repo, ["HEAD"], 1)
        self._moves = head_moves(repo, 8)

    def take_in(self, rule: SpiralSettings, cache: Cache, journal: Journal) -> list[Rewrite]:
        """Update the cache and the journal, and return the rewrites that are news."""
        patch = self._patch.read()
        (commit,) = self._header
        moves = list(self._moves)
        if moves[:1] and moves[0][0] != commit.id:
            moves = []  # the reflog has been switched off since
        seen = cache.get(HEADS, ["head"]).get("head")
        cache.put(HEADS, {"head": (commit.id, commit.time, commit.parents)})
        reader = ChangeReader(self._repo, rule, cache)
        if patch is not None and is_bulk(patch):
            commit.bulk = True
        elif not commit.is_merge:
            reader.take(commit, patch)
        catch_up = CatchUp(self._repo, rule, reader, cache, journal)

        replaced = _replaced(commit, moves, seen) if commit.changes else None
        news = self._amend(commit, replaced, rule, reader, catch_up, cache) if replaced else None
        if news:
            try:
                journal.extend(amends.KIND, news)
            except VibeError as error:
                self.problems.append(error)
        _, rewrites = catch_up.after(commit, news or ())
        if moves and moves[0][1].startswith(_COPIED):
            return []
        if news is None:
            return rewrites
        return [each for each in rewrites if any(each["path"] == r["path"] for r in news)]

    def _amend(
        self,
        commit: Commit,
        replaced: str,
        rule: SpiralSettings,
        reader: ChangeReader,
        catch_up: CatchUp,
        cache: Cache,
    ) -> list[Record] | None:
        """The journal's records of what changed since the replaced commit; None if it is gone."""
        patch = SmallPatch(self._repo, replaced, commit.id).read()
        if patch is None or is_bulk(patch):
            return None
        before = cache.get(ORIGINS, [replaced]).get(replaced)
        if before is None:
            try:
                (old,) = reader.fill(list(list_commits(self._repo, [replaced], 1)))
            except GitError:
                return None
            before, _ = catch_up.after(old)
        return amends.records_for(
            commit, replaced, before, reader.parse(patch), rule, reader.bridge
        )


def _replaced(
    commit: Commit, moves: list[tuple[str, str]], seen: tuple[str, int, list[str]] | None
) -> str | None:
    """The commit that this one takes the place of, by an amend or after a reset."""
    if not moves:  # without a reflog, an amend still shows by its parents and its author date
        is_amend = seen and seen[1:] == (commit.time, commit.parents)
        return seen[0] if seen and is_amend and seen[0] != commit.id else None
    if len(moves) < 2 or moves[0][1].startswith("commit (initial)"):  # an orphan branch's too
        return None
    before: str | None = moves[1][0]
    if before in commit.parents:
        before = next((id for id, reason in moves[1:] if not reason.startswith("reset:")), None)
    return None if before == commit.id or before in commit.parents else before
