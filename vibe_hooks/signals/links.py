"""What two attempts have in common. The signs in `signs.py` are read from it."""

from __future__ import annotations

from vibe_hooks.signals.lines import is_debug_output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.signals.footprints import Footprint

_NEAR_LINES = 5
_MOST_PLACES = 30  # of one file, that are compared


def is_related(earlier: Footprint, later: Footprint) -> bool:
    """Whether they share a file, or two words of their subjects. A scope counts as a word.

    One word is enough between files that are tried by running them, or with the author's word.
    """
    if not earlier.hunks.keys().isdisjoint(later.hunks):
        return True
    shared = len(earlier.subject.topics.keys() & later.subject.topics.keys())
    if later.subject.scope and later.subject.scope == earlier.subject.scope:
        shared += 1
    if shared == 1:
        if earlier.is_tried_by_running and later.is_tried_by_running:
            return True
        return bool(later.subject.retry or later.seen.get("said"))
    return shared >= 2


class Link:
    """An attempt beside an earlier one.

    `min_share` is the setting of that name. `back_at` names the version that the later attempt
    restores, if it restores one. `problem` holds the stems that most subjects of a spiral share.
    """

    def __init__(
        self,
        earlier: Footprint,
        later: Footprint,
        min_share: float = 0,
        back_at: str = "",
        problem: frozenset[str] = frozenset(),
    ) -> None:
        self.earlier = earlier
        self.later = later
        self.min_share = min_share
        self.back_at = back_at
        self.problem = problem
        self.seconds = abs(later.attempt.time - earlier.attempt.time)
        self.shares_file = not earlier.hunks.keys().isdisjoint(later.hunks)
        self.same_subject = later.attempt.subject == earlier.attempt.subject
        self.taken_back = len(earlier.wrote & later.removed)  # lines of the earlier attempt
        self.same_place = bool(self.taken_back) or _is_near(earlier, later)
        self.words = _shared_words(earlier, later)


def _shared_words(earlier: Footprint, later: Footprint) -> list[str]:
    """The words that both subjects use. One that only names a file tells nothing of the problem."""
    shared = earlier.subject.topics.keys() & later.subject.topics.keys()
    if not shared:
        return []
    shared -= later.path_stems()
    words = [word for stem, word in later.subject.topics.items() if stem in shared]
    return list(dict.fromkeys(words))


def rewritten_share(earlier: Footprint, later: Footprint) -> float:
    """How much of what the later attempt writes takes the place of the earlier one's lines."""
    contested = earlier.wrote & later.removed
    if not contested or not later.wrote:
        return 0.0
    if not later.adds_debug_output:  # then debug output is only cleared away
        contested = {line for line in contested if not is_debug_output(line)}
    rewritten: set[int] = set()
    for hunks in later.hunks.values():
        for hunk in hunks:
            replaced = len(contested.intersection(hunk.removed))
            # A new block that happens to swallow a fresh line is new work.
            if replaced and hunk.new_count <= 8 * replaced + 20:
                rewritten.update(hunk.added)
    return len(later.wrote & rewritten) / len(later.wrote)


def _is_near(earlier: Footprint, later: Footprint) -> bool:
    for path in earlier.hunks.keys() & later.hunks.keys():
        for old in earlier.hunks[path][:_MOST_PLACES]:
            first, last = old.new_start - _NEAR_LINES, old.new_start + old.new_count + _NEAR_LINES
            for new in later.hunks[path][:_MOST_PLACES]:
                if new.old_start <= last and first <= new.old_start + new.old_count:
                    return True
    return False
