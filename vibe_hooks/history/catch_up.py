"""Brings the detector up to a commit, starting from the latest state that the cache has."""

from __future__ import annotations

from vibe_hooks.git.log import list_commits, parents_first
from vibe_hooks.signals.amends import Amends
from vibe_hooks.signals.detector import Detector
from vibe_hooks.signals.trails import Trail, horizon
from vibe_hooks.store.cache import STATES
from vibe_hooks.store.kinds import AMEND, STEPS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from vibe_hooks.git.commits import Commit
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.history.changes import ChangeReader
    from vibe_hooks.settings import SpiralSettings
    from vibe_hooks.store.cache import Cache
    from vibe_hooks.store.journal import Journal, Record

# A commit never waits for more history than this, or more of the journal.
MAX_COMMITS = 300
_MAX_RECORDS = 200
# Rebases and picks put dates out of order, so one old commit does not end the search.
_STALE_IN_A_ROW = 20


class CatchUp:
    """The detector's states near the tip of a history."""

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
        self._records: list[Record] | None = None
        self._states: dict[str, list[Trail]] = {}

    def amends(self, news: Sequence[Record] = ()) -> Amends:
        """The journal's latest records. `news` count even if it could not take them."""
        if self._records is None:
            self._records = self._journal.recent(STEPS, AMEND, last=_MAX_RECORDS)
        return Amends([*self._records, *news])

    def cached(self, ids: Sequence[str]) -> dict[str, list[Trail]]:
        for id, state in self._cache.get(STATES, [i for i in ids if i not in self._states]).items():
            self._states[id] = [Trail.from_fields(fields) for fields in state]
        return {id: self._states[id] for id in ids if id in self._states}

    def keep(self, id: str, state: list[Trail]) -> None:
        self._states[id] = state
        self._cache.put(STATES, {id: [trail.fields() for trail in state]})

    def of_parents(self, commit: Commit) -> dict[str, list[Trail]]:
        states = self.cached(commit.parents)
        if len(states) < len(set(commit.parents)):
            missed = self._missed(commit, states)
            detector = Detector([*missed, commit], self._rule, self.amends())
            detector.states.update(states)
            for earlier in self._reader.fill(missed):
                detector.feed(earlier)
            for parent in commit.parents:  # an amend will start from there again
                self.keep(parent, detector.states.get(parent, []))
        return self.cached(commit.parents)

    def after(self, commit: Commit, amends: Amends | None = None) -> list[Trail]:
        """The state after a commit whose changes are filled in."""
        detector = Detector([commit], self._rule, amends or self.amends())
        detector.states.update(self.of_parents(commit))
        detector.feed(commit)
        self.keep(commit.id, detector.states[commit.id])
        return detector.states[commit.id]

    def _missed(self, commit: Commit, states: dict[str, list[Trail]]) -> list[Commit]:
        """The ancestors that can bear on it and have no state yet. Adds the states they need."""
        wanted = set(commit.parents) - states.keys()
        listed: list[Commit] = []
        for earlier in list_commits(self._repo, sorted(wanted), MAX_COMMITS):
            if earlier.id in wanted:
                listed.append(earlier)
                states.update(self.cached(earlier.parents))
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
