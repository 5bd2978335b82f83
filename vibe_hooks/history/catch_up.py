"""Brings the detector up to a commit, starting from the latest state that the cache has."""

from __future__ import annotations

from vibe_hooks.git.log import list_commits, parents_first
from vibe_hooks.signals import amends
from vibe_hooks.signals.attempts import horizon
from vibe_hooks.signals.detector import Detector
from vibe_hooks.store.cache import ORIGINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from vibe_hooks.git.commits import Commit
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.history.changes import ChangeReader
    from vibe_hooks.settings import SpiralSettings
    from vibe_hooks.signals.attempts import Fresh, Rewrite
    from vibe_hooks.store.cache import Cache
    from vibe_hooks.store.journal import Journal, Record

# A commit never waits for more history than this.
MAX_COMMITS = 300
# Rebases and picks put dates out of order, so one old commit does not end the search.
_STALE_IN_A_ROW = 20


class CatchUp:
    def __init__(
        self,
        repo: Repository,
        rule: SpiralSettings,
        reader: ChangeReader,
        cache: Cache,
        journal: Journal,
    ) -> None:
        self._repo = repo
        self._rule = rule
        self._reader = reader
        self._cache = cache
        self._journal = journal

    def after(self, commit: Commit, news: Sequence[Record] = ()) -> tuple[Fresh, list[Rewrite]]:
        """The state after a commit whose changes are filled in, and its rewrites.

        `news` are its amend records, which count even if the journal could not take them.
        """
        states = self._cache.get(ORIGINS, commit.parents)
        missed = [] if states.keys() >= set(commit.parents) else self._missed(commit, states)
        only = None if missed else amends.key_prefix(commit)
        recorded = amends.Amends([*self._journal.read(amends.KIND, mentioning=only), *news])
        detector = Detector([*missed, commit], self._rule, self._reader.bridge, recorded)
        detector.states.update(states)
        for earlier in self._reader.fill(missed):
            detector.feed(earlier)
            if earlier.id in commit.parents:  # an amend will start from there again
                self._cache.put(ORIGINS, {earlier.id: detector.states[earlier.id]})
        rewrites = detector.feed(commit)
        self._cache.put(ORIGINS, {commit.id: detector.states[commit.id]})
        return detector.states[commit.id], rewrites

    def _missed(self, commit: Commit, states: dict[str, Fresh]) -> list[Commit]:
        """The ancestors that can bear on it and have no state yet. Adds the states they need."""
        wanted = set(commit.parents) - states.keys()
        listed: list[Commit] = []
        for earlier in list_commits(self._repo, sorted(wanted), MAX_COMMITS):
            if earlier.id in wanted:
                listed.append(earlier)
                states.update(self._cache.get(ORIGINS, earlier.parents))
                wanted = (wanted | set(earlier.parents)) - states.keys() - {earlier.id}
            if not wanted:
                break
        return parents_first(_within_reach(commit, listed, horizon(self._rule)))


def _within_reach(commit: Commit, listed: Sequence[Commit], reach: int) -> Sequence[Commit]:
    """Cut the list where the author's unbroken run of commits began."""
    start = commit.time
    needed = 0
    for number, earlier in enumerate(listed, 1):
        if earlier.last_dated > start - reach:
            needed = number
            if earlier.author == commit.author:
                start = min(start, earlier.time)
        elif number - needed > _STALE_IN_A_ROW:
            break
    return listed[:needed]
