"""Takes in the commit that was just made, and finds the warning that it is due."""

from __future__ import annotations

from vibe_hooks.errors import VibeError
from vibe_hooks.git.log import list_commits
from vibe_hooks.git.patches import SmallPatch, is_bulk
from vibe_hooks.history.catch_up import CatchUp
from vibe_hooks.history.changes import ChangeReader
from vibe_hooks.history.live_signs import live_signs
from vibe_hooks.history.replaced import replaced_by
from vibe_hooks.signals import amends, detector, linking
from vibe_hooks.signals.footprints import Footprint, footprint
from vibe_hooks.store import kinds
from vibe_hooks.store.cache import HEADS, WARNINGS, Cache
from vibe_hooks.store.journal import Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.git.commits import Commit
    from vibe_hooks.git.head import Head
    from vibe_hooks.git.log import HeadMove
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.history.replaced import Seen
    from vibe_hooks.settings import SpiralSettings
    from vibe_hooks.signals.trails import Trail
    from vibe_hooks.store.journal import Record

_COPIED = ("cherry-pick", "commit (cherry-pick)", "revert", "rebase", "pull", "am:")
_MOST_TAKEN_BACK = 6  # of the commits that one reset drops


class NewCommit:
    """HEAD, just after a commit."""

    def __init__(self, repo: Repository, head: Head, rule: SpiralSettings) -> None:
        self._repo = repo
        self._head = head
        self._rule = rule
        self._journal = Journal.of(repo)
        self.problems: list[VibeError] = []  # what went wrong without stopping us
        self._cache = Cache(repo, rule, create=True)
        self._reader = ChangeReader(repo, rule, self._cache)
        self._catch_up = CatchUp(repo, rule, self._reader, self._cache, self._journal)

    def take_in(self) -> Trail | None:
        """Update the cache and the journal, and return the commit's trail if it is to be told.

        A second call for the same commit, from an agent's hook, only gives the same answer.
        """
        with self._cache as cache:
            commit, moves = self._read()
            seen, was_due = cache.get(HEADS, ["head"]).get("head", (("", 0, []), False))
            if seen[0] == commit.id:
                trail = None
                if was_due and (state := self._catch_up.cached([commit.id]).get(commit.id)):
                    trail = state[-1]
            else:
                trail = self._news(commit, moves, seen)
                cache.put(HEADS, {"head": ((commit.id, commit.time, commit.parents), bool(trail))})
        if trail is None:
            return None
        from vibe_hooks.history.mutes import Mutes

        if Mutes(self._journal, recent=True).is_muted(trail.spiral()):
            return None
        return trail

    def _read(self) -> tuple[Commit, list[HeadMove]]:
        commit, patch, moves = self._head.read()
        if patch is not None and is_bulk(patch):
            commit.bulk = True
        elif not commit.is_merge:
            self._reader.take(commit, patch)
        return commit, moves

    def _news(self, commit: Commit, moves: list[HeadMove], seen: Seen) -> Trail | None:
        made = footprint(commit)
        if made is None or (moves and moves[0].reason.startswith(_COPIED)):
            self._catch_up.after(commit)
            return None
        if old := replaced_by(self._repo, commit, moves, seen):
            state = self._after_amend(commit, made, old)
        else:
            state = self._after_commit(commit, made)
        if not state or state[-1].last.attempt.commit != commit.id:
            return None
        trail = state[-1]
        if not trail.episode or _was_told(trail, self._cache):
            return None
        self._write(kinds.SPIRAL, {"episode": trail.episode, **trail.spiral().fields()})
        if not trail.says:
            return None
        return trail

    def _after_commit(self, commit: Commit, made: Footprint) -> list[Trail]:
        state = detector.before(commit, list(self._catch_up.of_parents(commit).values()))
        for previous in linking.candidates(state, made, self._rule)[:1]:
            if live := live_signs(
                self._repo, self._journal, previous.last, made, previous.last.attempt.time
            ):
                record = amends.record_of(commit, made, [made.with_seen(live)])
                self._write(kinds.STEPS, record)
                return self._catch_up.after(commit, amends.Amends([record]))
        # Only a commit that was dated by hand, or copied, can have a record already.
        if commit.time == commit.committed:
            return self._catch_up.after(commit, amends.Amends([]))
        return self._catch_up.after(commit)

    def _after_amend(self, commit: Commit, made: Footprint, old: Commit) -> list[Trail]:
        """The state after it if it is another attempt; nothing if it only repeats the old one."""
        known = self._catch_up.amends()
        steps: list[Footprint | str] = []
        last = None
        for dropped in self._reader.fill(self._taken_back(commit, old)):
            if found := footprint(dropped):
                last = found
                if known.has(dropped, found):
                    steps.append(amends.key(dropped, found))
                else:
                    steps.append(found)
        patch = SmallPatch(self._repo, old.id, commit.id).read()
        attempt = None
        if patch is not None and not is_bulk(patch):
            attempt = amends.amendment(commit, old, self._reader.parse(patch))
        is_one_amend = len(steps) == 1 and isinstance(steps[0], str)
        if attempt is None or last is None:
            news = []
            if is_one_amend and steps != [amends.key(commit, made)]:
                news.append(amends.record_of(commit, made, steps))
                self._write(kinds.STEPS, news[0])
            state = self._catch_up.after(commit, self._catch_up.amends(news))
            if attempt is None:
                return []
            return state
        live = live_signs(self._repo, self._journal, last, attempt, old.last_dated)
        record = amends.record_of(commit, made, [*steps, attempt.with_seen(live)])
        self._write(kinds.STEPS, record)
        before = self._catch_up.cached([old.id]).get(old.id)
        if before is None or not is_one_amend or old.parents != commit.parents:
            return self._catch_up.after(commit, self._catch_up.amends([record]))
        # One step from the old commit's state, so that a hundredth amend costs what a second does.
        state = linking.step(before, Footprint.from_fields(record["steps"][-1]), self._rule)
        self._catch_up.keep(commit.id, state)
        return state

    def _taken_back(self, commit: Commit, old: Commit) -> list[Commit]:
        """The author's commits that the new one takes the place of, oldest first."""
        listed = [old]
        if old.parents != commit.parents:
            span = [old.id, *(f"^{parent}" for parent in commit.parents)]
            listed = list(list_commits(self._repo, span, _MOST_TAKEN_BACK))
        return [each for each in reversed(listed) if each.author == commit.author]

    def _write(self, kind: str, record: Record) -> None:
        try:
            self._journal.append(kind, record, durable=False)
        except VibeError as error:
            self.problems.append(error)


def _was_told(trail: Trail, cache: Cache) -> bool:
    """Whether another commit had this very warning. Notes it, if not.

    `merge --squash`, `cherry-pick -n` and a commit that is split leave no sign of being copies.
    """
    key = f"{trail.attempts[0].commit}:{trail.last.key}"
    if trail.count <= cache.get(WARNINGS, [key]).get(key, 0):
        return True
    cache.put(WARNINGS, {key: trail.count})
    return False
