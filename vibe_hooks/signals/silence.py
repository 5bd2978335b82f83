"""Why a commit had no warning, though it touched a file for the third time."""

from collections.abc import Sequence

from vibe_hooks.clock import DAY
from vibe_hooks.git.commits import Commit
from vibe_hooks.settings import SpiralSettings
from vibe_hooks.signals.linking import LINK_POINTS, SPIRAL_POINTS
from vibe_hooks.signals.signs import RULES, worded
from vibe_hooks.signals.trails import Trail
from vibe_hooks.text import ordinal


def why_silent(
    commit: Commit, trail: Trail | None, earlier: Sequence[int], rule: SpiralSettings
) -> str | None:
    """None if it had one, or nobody would expect it. `earlier` dates the author's other touches."""
    now = commit.time
    if trail:
        now = trail.last.attempt.time
    times = [*sorted(earlier)[1 - rule.attempts :], now]
    if len(times) < rule.attempts or now - times[0] > DAY:
        return None
    if trail is None:
        if commit.bulk:
            return "it is bulk work"
        return "it changes only layout, comments, imports or a version"
    if trail.says:
        return None
    if trail.is_over or trail.last.subject.backs_out:
        return "it takes attempts back, which is a way out"
    if trail.episode:
        return "this spiral is not sure, so it was asked about once"
    if trail.count == 1 and abs(now - times[-2]) >= 60 * rule.window_minutes:
        return f"it and the commit before lie {rule.window_minutes} minutes or more apart"
    return _by_signs(trail, rule)


def _by_signs(trail: Trail, rule: SpiralSettings) -> str:
    if 1 < trail.count < rule.attempts:
        return f"it is only the {ordinal(trail.count)} attempt at its problem"
    weightiest = sorted(worded(trail.link, against=True), key=lambda sign: RULES[sign.name].points)
    doubts = " and ".join(sign.text for sign in weightiest[:2])
    if not doubts:
        doubts = "too little shows that the last attempt failed"
    if trail.count == 1:
        return f"{doubts} ({max(trail.points, 0)} of {LINK_POINTS} points)"
    return f"{doubts} (under {SPIRAL_POINTS} points in two links)"
