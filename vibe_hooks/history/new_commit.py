"""Takes in the commit that was just made, and finds the spirals that it feeds."""

from __future__ import annotations

from vibe_hooks.errors import VibeError
from vibe_hooks.git.log import head_moves, list_commits
from vibe_hooks.git.patches import SmallPatch, is_bulk
from vibe_hooks.history.catch_up import CatchUp
from vibe_hooks.history.changes import ChangeReader
from vibe_hooks.history.replaced import replaced_by
from vibe_hooks.signals import amends
from vibe_hooks.store.cache import HEADS, ORIGINS, WARNINGS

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

        old = replaced_by(self._repo, commit, moves, seen) if commit.changes else None
        news = self._amend(commit, old, rule, reader, catch_up, cache) if old else None
        records = [*_redated(commit, old, journal), *news] if old and news is not None else []
        if records:
            try:
                journal.extend(amends.KIND, records)
            except VibeError as error:
                self.problems.append(error)
        _, rewrites = catch_up.after(commit, records)
        if moves and moves[0][1].startswith(_COPIED):
            return []
        if news is not None:
            rewrites = [each for each in rewrites if any(each["path"] == r["path"] for r in news)]
        return [each for each in rewrites if not _was_told(each, commit, cache)]

    def _amend(
        self,
        commit: Commit,
        old: Commit,
        rule: SpiralSettings,
        reader: ChangeReader,
        catch_up: CatchUp,
        cache: Cache,
    ) -> list[Record] | None:
        """The journal's records of what changed since the old commit; None if that is unknown."""
        patch = SmallPatch(self._repo, old.id, commit.id).read()
        if patch is None or is_bulk(patch):
            return None
        before = cache.get(ORIGINS, [old.id]).get(old.id)
        if before is None:
            before, _ = catch_up.after(next(reader.fill([old])))
        return amends.records_for(commit, old, before, reader.parse(patch), rule, reader.bridge)


def _redated(commit: Commit, old: Commit, journal: Journal) -> list[Record]:
    """Records are found by the author date, so a new date needs copies of the old commit's."""
    if commit.time == old.time:
        return []
    recorded = amends.Amends(journal.read(amends.KIND, mentioning=amends.key_prefix(old)))
    return recorded.copies(old, commit)


def _was_told(rewrite: Rewrite, commit: Commit, cache: Cache) -> bool:
    """Whether another commit had this very warning. Notes it, if not.

    `merge --squash`, `cherry-pick -n` and a commit that is split leave no sign of being copies.
    """
    if not rewrite["warn"]:
        return False
    starts = {first - 1 for first, _ in rewrite["lines"]}
    hunks = [h for c in commit.changes if c.path == rewrite["path"] for h in c.hunks or ()]
    written = sum(sum(hunk[5]) for hunk in hunks if hunk[2] in starts)
    chain = rewrite["chain"]
    key = f"{chain['attempts'][0]['commit']}:{written}:{rewrite['path']!a}"
    told_at, count = cache.get(WARNINGS, [key]).get(key, (commit.id, 0))
    if told_at != commit.id and chain["count"] <= count:
        return True
    cache.put(WARNINGS, {key: (commit.id, chain["count"])})
    return False
