"""The signs that a commit is another go at what an earlier one failed to do, and their points."""

from __future__ import annotations

from vibe_hooks.signals.paths import CHANGELOG, LOOKS, RUN_ELSEWHERE, TEST
from vibe_hooks.signals.spirals import Sign
from vibe_hooks.signals.subjects import stems

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from vibe_hooks.signals.footprints import Footprint

    Signs = Mapping[str, str]  # each sign's name, with a detail for its wording

# Name: points and wording. A warning shows the first few of these that it has.
SIGNS = {
    "said": (2, 'you wrote "{}"'),
    "check-failed": (2, "`{}` failed after an attempt"),
    "undone": (1, "lines are back at {}"),
    "debug": (1, "debug output was added"),
    "pushed": (1, "an attempt was pushed before the next"),
    "replaced": (1, "most of an attempt was replaced by the next"),
    "rewritten": (2, "freshly written lines were rewritten"),
    "topic": (1, "the subjects repeat {}"),
    "restated": (1, "a message takes up the problem of the one before"),
    "followed": (1, "the problem moved to another file"),
    "fix": (2, "an attempt was followed by a fix"),
    "switched": (1, "the approach changed"),
    "same-place": (1, "the same place was changed again"),
    "elsewhere": (1, "only files that are tried by running them changed"),
    "small": (1, "the changes are small"),
    "large": (-1, "it is a large change"),
    "tested": (-1, "it comes with a new test"),
    "lint": (-1, "it tidies up"),
    "guard": (-1, "it guards against a further case"),
    "settled": (-1, "the commit before it looks finished"),
    "planned": (-2, "it reads as planned work"),
    "taste": (-2, "it adjusts looks or wording"),
    "review": (-2, "it answers a review or an issue"),
    "changelog": (-2, "it has a changelog entry"),
}

_SMALL_LINES, _SMALL_PLACES = 30, 3
_LARGE_LINES = 100
_RESTATED_WORDS = 3
_NEAR_LINES = 5
_MOST_PLACES = 30  # of one file, that are compared


def points(signs: Signs) -> int:
    return sum(SIGNS[name][0] for name in signs)


def worded(signs: Signs, *, against: bool = False) -> list[Sign]:
    """The signs for a spiral, or those against one, the most telling first."""
    return [
        Sign(name, wording.format(signs[name]))
        for name, (value, wording) in SIGNS.items()
        if name in signs and (value < 0) == against
    ]


def own_signs(later: Footprint) -> dict[str, str]:
    """What an attempt shows, whichever one it follows."""
    subject = later.subject
    kinds = set(later.roles.values())
    watched = kinds - {CHANGELOG}
    # An amend that keeps the subject says nothing new about its purpose.
    speaks = "amended" not in later.seen
    fixes = speaks and bool(subject.fixes or subject.retry)
    holds = {
        "fix": fixes,
        "switched": speaks and subject.switches,
        "debug": min(later.wrote, default=0) < 0 <= min(later.removed, default=0),
        "elsewhere": watched <= RUN_ELSEWHERE or watched == {TEST},
        "small": later.added <= _SMALL_LINES and later.places <= _SMALL_PLACES,
        "large": later.added > _LARGE_LINES,
        "tested": _brings_a_test(later),
        "guard": speaks and subject.is_guard,
        "lint": subject.is_lint,
        "planned": speaks and subject.is_planned,
        "taste": subject.is_taste or (watched == {LOOKS} and not fixes),
        "review": speaks and subject.is_review,
        "changelog": CHANGELOG in kinds,
    }
    signs = {name: "" for name, is_there in holds.items() if is_there}
    if said := speaks and (subject.retry or later.seen.get("said")):
        signs["said"] = said
    return signs


def _brings_a_test(attempt: Footprint) -> bool:
    """A new test marks a fix that is done; a changed one may be part of the struggle."""
    tests = [own for path, own in attempt.hunks.items() if attempt.roles[path] == TEST]
    is_beside_code = 0 < len(tests) < len(attempt.hunks)
    return is_beside_code and not any(hunk.old_count for own in tests for hunk in own)


def _looks_finished(attempt: Footprint) -> bool:
    is_announced = CHANGELOG in attempt.roles.values()
    return is_announced or attempt.subject.is_review or _brings_a_test(attempt)


def _restates(earlier: Footprint, later: Footprint) -> bool:
    if "body" not in later.seen or len(earlier.subject.topics) < _RESTATED_WORDS:
        return False
    told = later.subject.topics.keys() | stems(later.seen["body"]).keys()
    return len(told & earlier.subject.topics.keys()) >= _RESTATED_WORDS


def link_signs(earlier: Footprint, later: Footprint, own: Signs, min_share: float) -> Signs | None:
    """All signs between two attempts, given the later one's own. None if nothing ties them."""
    shares_file = not earlier.hunks.keys().isdisjoint(later.hunks)
    words = earlier.subject.topics.keys() & later.subject.topics.keys()
    shares_scope = bool(later.subject.scope) and later.subject.scope == earlier.subject.scope
    if not shares_file and len(words) + shares_scope + ("said" in own) < 2:
        return None
    signs = {**own, **dict(_by_subjects(earlier, later, words, shares_file))}
    share = rewritten_share(earlier, later)
    taken_back = len(earlier.wrote & later.removed)
    if taken_back or _is_near(earlier, later):
        signs["same-place"] = ""
        if _restates(earlier, later):
            signs["restated"] = ""
    else:
        signs.pop("switched", None)  # another approach to something else
    if _looks_finished(earlier):
        signs["settled"] = ""
    if taken_back and 2 * taken_back >= len(earlier.wrote):
        signs["replaced"] = ""
    # Where the subject tells nothing, a small rewrite of fresh lines stands for the word "fix".
    is_telling = later.subject.is_telling and later.attempt.subject != earlier.attempt.subject
    is_rewrite = share > 0 and share >= min_share and later.added <= _SMALL_LINES
    if is_rewrite and not is_telling and "fix" not in own and "planned" not in own:
        signs["rewritten"] = ""
    # Some call every commit "wip", also the one that only clears an attempt away.
    only_clears = taken_back and share == 0 and "fix" not in own
    if later.attempt.subject == earlier.attempt.subject and not only_clears:
        signs.setdefault("topic", "themselves")
    if later.seen:
        live = _live_signs_that_count(signs, later)
        signs.update({name: later.seen[name] for name in live if name in later.seen})
    return signs


def _live_signs_that_count(signs: Signs, later: Footprint) -> list[str]:
    """Checks fail and commits are pushed all day, so each counts only beside other signs."""
    if "same-place" not in signs and "topic" not in signs:
        return []
    needs_a_push = "elsewhere" in signs or later.subject.runs_elsewhere
    return ["check-failed", "pushed"] if needs_a_push else ["check-failed"]


def possible_live_signs(earlier: Footprint, later: Footprint, needed: int) -> list[str]:
    """The live signs that would count, if they can bring the link to the `needed` points."""
    signs = link_signs(earlier, later, own_signs(later), 0) or {}
    live = _live_signs_that_count(signs, later)
    return live if points({**signs, **dict.fromkeys(live, "")}) >= needed else []


def _by_subjects(
    earlier: Footprint, later: Footprint, words: set[str], shares_file: bool
) -> Iterator[tuple[str, str]]:
    # A word that only names the file tells nothing of the problem.
    words = words - stems(" ".join(later.hunks)).keys() if words else words
    if words:
        named = dict.fromkeys(word for stem, word in later.subject.topics.items() if stem in words)
        yield "topic", " and ".join(f'"{word}"' for word in list(named)[:2])
    if len(words) > 1 and not shares_file and later.added <= _SMALL_LINES:
        yield "followed", ""


def rewritten_share(earlier: Footprint, later: Footprint) -> float:
    """How much of what the later attempt writes takes the place of the earlier one's lines."""
    contested = earlier.wrote & later.removed
    if not contested or not later.wrote:
        return 0.0
    if min(later.wrote) > 0:  # debug output is only being cleared away
        contested = {line for line in contested if line > 0}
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
