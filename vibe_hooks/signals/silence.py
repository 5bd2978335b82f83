"""Why a commit had no warning, though it touched a file for the third time."""

from collections.abc import Sequence
from itertools import pairwise

from vibe_hooks.clock import DAY
from vibe_hooks.git.commits import Commit
from vibe_hooks.settings import SpiralSettings
from vibe_hooks.signals import evidence
from vibe_hooks.signals.trails import LINK_POINTS, SPIRAL_POINTS, Trail
from vibe_hooks.text import ordinal


def why_silent(
    commit: Commit, trail: Trail | None, earlier: Sequence[int], rule: SpiralSettings
) -> str | None:
    """None if it had one, or nobody would expect it. `earlier` dates the author's other touches."""
    now = trail.last.attempt.time if trail else commit.time
    times = [*sorted(earlier)[1 - rule.attempts :], now]
    if len(times) < rule.attempts or now - times[0] > DAY or (trail and trail.says):
        return None
    if trail is None:
        if commit.bulk:
            return "it is bulk work"
        return "it changes only layout, comments, imports or a version"
    if trail.episode:
        return "this spiral has had its warning"
    if trail.last.subject.backs_out:
        return "a revert is a way out"
    longest = max(abs(later - sooner) for sooner, later in pairwise(times))
    if trail.count < rule.attempts and longest >= 60 * rule.window_minutes:
        return f"the commits lie {rule.window_minutes} minutes or more apart"
    return _by_signs(trail, rule)


def _by_signs(trail: Trail, rule: SpiralSettings) -> str:
    weightiest = evidence.worded(trail.link, against=True)[-2:]
    doubts = " and ".join(sign.text for sign in reversed(weightiest))
    if trail.count == 1:
        score = f"{max(trail.points, 0)} of {LINK_POINTS} points"
        return f"{doubts or 'too little shows that the last attempt failed'} ({score})"
    if trail.count < rule.attempts:
        return (
            doubts or f"it is the {ordinal(trail.count)} attempt; the commits before are other work"
        )
    return (
        f"{doubts or 'the signs of failure are weak'} (under {SPIRAL_POINTS} points in two links)"
    )
