"""Gathers the rewrites of the same lines into spirals."""

from __future__ import annotations

from vibe_hooks.signals.spirals import Attempt, Sign, Spiral

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from vibe_hooks.signals.attempts import Rewrite


def gather(rewrites: Iterable[Rewrite], now: float, window_minutes: int) -> list[Spiral]:
    """A spiral starts with a warning, and takes in every rewrite that shares an attempt."""
    runs: list[list[Rewrite]] = []
    continues: dict[tuple[str, str], list[Rewrite]] = {}
    for rewrite in rewrites:
        keys = [(each["commit"], each["path"]) for each in rewrite["chain"]["attempts"]]
        run = next((continues[key] for key in reversed(keys) if key in continues), None)
        if run:
            run.append(rewrite)
        elif rewrite["warn"]:
            runs.append(run := [rewrite])
        else:
            continue
        continues.update(dict.fromkeys(keys[1:], run))  # a first attempt can start several
    spirals = [spiral_of(run) for run in runs]
    for spiral in spirals:
        spiral.is_open = now - spiral.last_attempt.time < window_minutes * 60
    return spirals


def spiral_of(run: list[Rewrite]) -> Spiral:
    made = {
        a["commit"]: Attempt(a["time"], [a["path"]], a["subject"], a["commit"], a["parent"])
        for rewrite in run
        for a in rewrite["chain"]["attempts"]
    }
    last, warned_at = run[-1], run[0]["chain"]["attempts"][-1]["time"]
    attempts = sorted(made.values(), key=lambda attempt: attempt.time)
    evidence = [Sign("rewritten", "the same lines were rewritten")]
    spiral = Spiral("code", last["chain"]["author"], attempts, evidence, [last["path"]], warned_at)
    spiral.count = max(spiral.count, last["chain"]["count"])
    spiral.lines, spiral.went_back = last["lines"], last["back_at"] is not None
    return spiral
