"""The spiral detector's step: links an attempt to one of the few before it, by the signs.

A step never changes the state that it is given, so branches share it.
"""

from __future__ import annotations

from vibe_hooks.settings import SpiralSettings
from vibe_hooks.signals.footprints import Footprint
from vibe_hooks.signals.links import Link, is_related, rewritten_share
from vibe_hooks.signals.signs import find_signs, is_strong, points
from vibe_hooks.signals.trails import MOST_TRAILS, REMINDER, WARNING, Trail, horizon, with_attempt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from vibe_hooks.signals.signs import Signs

LINK_POINTS = 4  # make a commit another attempt
SPIRAL_POINTS = 9  # of two links in a row, make a spiral that we ask about
SURE_POINTS = 13  # of two links in a row that hold a strong sign, make a sure one

_LOOK_BACK = 4  # attempts of one author


def candidates(state: Sequence[Trail], new: Footprint, rule: SpiralSettings) -> list[Trail]:
    """The author's latest trails within the window, newest first."""
    own = [trail for trail in state if trail.last.author == new.author][-_LOOK_BACK:]
    window = 60 * rule.window_minutes
    return [each for each in own[::-1] if abs(new.attempt.time - each.last.attempt.time) < window]


def step(state: Sequence[Trail], new: Footprint, rule: SpiralSettings) -> list[Trail]:
    """The state after an attempt. Its last trail is that attempt's."""
    earlier = candidates(state, new, rule)
    trail = _follow(earlier, new, rule)
    kept = _without_oldest(state, new, rule)
    if trail.count == 1:
        trail.ends = [other.episode for other in earlier if _is_ended_by(other, new)]
    kept = [each for each in kept if each.episode not in trail.ends]
    if trail.episode:  # a spiral goes on from its latest attempt only
        kept = [each for each in kept if each.episode != trail.episode]
    return [*kept[1 - MOST_TRAILS :], trail]


def _without_oldest(state: Sequence[Trail], new: Footprint, rule: SpiralSettings) -> list[Trail]:
    oldest = new.attempt.time - horizon(rule)
    kept = [trail for trail in state if trail.last.attempt.time > oldest]
    own = [trail for trail in kept if trail.last.author == new.author]
    if len(own) >= _LOOK_BACK:
        kept.remove(own[0])
    return kept


def _is_ended_by(trail: Trail, new: Footprint) -> bool:
    """Whether a commit that is no attempt replaces a spiral's lines, or looks like its real fix."""
    if not trail.episode or trail.last.hunks.keys().isdisjoint(new.hunks):
        return False
    if not trail.last.wrote.isdisjoint(new.removed):
        return True
    return new.subject.fixes and new.brings_a_test


def _follow(earlier: Sequence[Trail], new: Footprint, rule: SpiralSettings) -> Trail:
    links = []
    with_features: set[str] = set()  # the files that got a feature after the trail in question
    for trail in earlier:
        signs = _signs_between(trail, new, rule)
        if signs and (_insists(signs) or with_features.isdisjoint(trail.last.hunks)):
            links.append((trail, signs))
        if trail.last.subject.is_feature:
            with_features.update(trail.last.hunks)
    if not links:
        return Trail(new)
    strong = [(trail, signs) for trail, signs in links if points(signs) >= LINK_POINTS]
    if not strong:
        first = Trail(new)
        first.link = max((signs for _, signs in links), key=points)
        return first

    def promise(link: tuple[Trail, Signs]) -> tuple[bool, bool, int, int]:
        trail, signs = link
        is_spiral = _two_links(trail, signs, rule) >= SPIRAL_POINTS
        return bool(trail.episode), is_spiral, trail.count, points(signs)

    before, signs = max(strong, key=promise)
    for between in reversed(earlier[: earlier.index(before)]):
        if _was_an_attempt_too(before, between, new):
            before = with_attempt(before, between.last)
    return _extended(before, signs, new, rule)


def _insists(signs: Signs) -> bool:
    """Whether a commit returns to an attempt so plainly that a feature in between is no break."""
    return "replaced" in signs or "said" in signs


def _was_an_attempt_too(before: Trail, between: Trail, new: Footprint) -> bool:
    """Whether a commit between two attempts fought over their lines, whatever its subject."""
    own = between.last
    if own.subject.is_planned and not own.subject.fixes:
        return False
    return not own.removed.isdisjoint(before.last.wrote) and not own.wrote.isdisjoint(new.removed)


def _signs_between(trail: Trail, new: Footprint, rule: SpiralSettings) -> Signs:
    if trail.is_over or not is_related(trail.last, new):
        return {}
    # Whoever raised `min_share` asked to hear of rewritten lines only.
    is_demanded = rule.min_share > SpiralSettings.min_share
    if is_demanded and rewritten_share(trail.last, new) < rule.min_share:
        return {}
    signs = find_signs(Link(trail.last, new, rule.min_share, _back_at(trail, new), _problem(trail)))
    if trail.episode and "tested" in signs and "said" not in signs:
        return {}  # a fix with a new test is what the warning asked for
    return signs


def _problem(trail: Trail) -> frozenset[str]:
    """The stems that most of its subjects share. Two attempts are too few to tell."""
    if trail.count < 3:
        return frozenset()
    return frozenset(stem for stem, count in trail.words.items() if 2 * count > trail.count)


def _back_at(trail: Trail, new: Footprint) -> str:
    """The version that the attempt restores, if it writes just what an earlier one took out."""
    if not new.wrote or sum(new.wrote) not in trail.replaced:
        return ""
    index = trail.replaced.index(sum(new.wrote))
    if index == 0:
        return "the version before the first attempt"
    return f"the earlier version of {trail.attempts[index - 1].commit[:7]}"


def _two_links(before: Trail, signs: Signs, rule: SpiralSettings) -> int:
    """The points of this link and the one before; none while the attempts are too few."""
    if before.count + 1 < rule.attempts:
        return 0
    if before.count == 1:
        return 2 * points(signs)
    return points(signs) + before.points


def _extended(before: Trail, signs: Signs, new: Footprint, rule: SpiralSettings) -> Trail:
    trail = with_attempt(before, new)
    trail.link = signs
    trail.signs = {**before.signs, **signs}
    # Whoever starts again from before the spiral, or reverts, is taking the way out.
    if before.episode and _starts_again(trail):
        trail.ends = [before.episode]
        return trail
    if new.subject.backs_out:
        return trail
    if before.sure:
        trail.says = REMINDER
        return trail
    total = _two_links(before, signs, rule)
    recent = signs
    if before.count > 1:
        recent = {**before.link, **signs}
    trail.sure = total >= SURE_POINTS and is_strong(recent)
    if trail.sure or (total >= SPIRAL_POINTS and not before.episode):
        trail.says = WARNING
        trail.warned_at = new.attempt.time
        trail.episode = before.episode or f"{new.attempt.time}:{new.key}"
    return trail


def _starts_again(trail: Trail) -> bool:
    last = trail.last
    if last.wrote and sum(last.wrote) == trail.replaced[0]:
        return True
    return bool(last.removed) and trail.balance == 0
