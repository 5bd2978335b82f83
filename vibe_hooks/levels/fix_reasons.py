"""The facts behind a chance of a fix: counts from the history, and what moved the forecast."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vibe_hooks.levels import purposes
from vibe_hooks.levels.fix_chance import FixForecast
from vibe_hooks.levels.fix_features import (
    RECENT_FIX_DAYS,
    YOUNG_DAYS,
    fixes_lately,
    is_young,
    usual_lines,
)
from vibe_hooks.levels.hazards import ROUTINE, found_in
from vibe_hooks.levels.past_work import LATEST_FIX, FileWork, PastCommit, PastWork
from vibe_hooks.text import counted, listed

_NOTICEABLE = 0.2  # logits, or about 3 points of a chance of 20%
_MOST_REASONS = 4
_PURPOSE_REASONS = {
    purposes.FEATURE: "It adds something new, which needs a fix more often.",
    purposes.FIX: "It is a fix, and one fix often draws another.",
    purposes.REMOVAL: "It takes something away, which seldom needs a fix.",
    purposes.CHORE: "It is upkeep, which seldom needs a fix.",
}


class FixRecord(NamedTuple):
    """Some earlier commits that wrote code, and how many of them have needed a fix."""

    commits: int = 0
    fixed: int = 0
    young: int = 0  # not fixed so far, but less than two weeks old
    assisted: int = 0  # marked as an assistant's
    assisted_fixed: int = 0


def record_here(past: PastWork, now: float) -> FixRecord:
    outcomes = []
    for commit in past.commits[: past.count_until(now)]:
        if commit.wrote_code:
            first_fix = past.first_fix(commit)
            outcomes.append((commit, first_fix is not None and first_fix <= now))
    return _record(outcomes, now)


def record_of_files(edits: Sequence[FileWork], past: PastWork, now: float) -> FixRecord:
    """Only a fix to one of these files counts."""
    outcomes: dict[str, tuple[PastCommit, bool]] = {}
    for edit in edits:
        for change in past.edits_of(edit.path, past.count_until(now)):
            was_fixed = change.was_fixed_before(now + 1)
            if change.edit.added and (was_fixed or change.commit.id not in outcomes):
                outcomes[change.commit.id] = change.commit, was_fixed
    return _record(list(outcomes.values()), now)


def _record(outcomes: Sequence[tuple[PastCommit, bool]], now: float) -> FixRecord:
    return FixRecord(
        commits=len(outcomes),
        fixed=sum(fixed for _, fixed in outcomes),
        young=sum(not fixed and now - commit.time < LATEST_FIX for commit, fixed in outcomes),
        assisted=sum(commit.is_assisted for commit, _ in outcomes),
        assisted_fixed=sum(commit.is_assisted and fixed for commit, fixed in outcomes),
    )


def fix_reasons(
    forecast: FixForecast, task: str, edits: Sequence[FileWork], past: PastWork, now: float
) -> list[str]:
    """What sets this work apart from the usual commit here, the weightiest first."""
    candidates = list(_candidates(forecast, task, edits, past, now))
    candidates.sort(key=lambda candidate: -abs(candidate[0]))
    return [text for effect, text in candidates if abs(effect) >= _NOTICEABLE][:_MOST_REASONS]


def _candidates(
    forecast: FixForecast, task: str, edits: Sequence[FileWork], past: PastWork, now: float
) -> Iterator[tuple[float, str]]:
    effects, purpose = forecast.effects, purposes.purpose_of(task)
    if purpose in _PURPOSE_REASONS and effects and not found_in(task, ROUTINE):
        yield effects[purpose], _PURPOSE_REASONS[purpose]
    if not edits:
        return
    count = past.count_until(now)
    earlier = {edit.path: past.edits_of(edit.path, count) for edit in edits}

    size = effects["expected_lines"] + effects["added_lines"] + effects["added_outside_tests"]
    written = sum(edit.added or 0 for edit in edits)
    expected = sum(usual_lines(each, earlier[each.path]) for each in edits if each.added is None)
    new = sum(edit.is_new for edit in edits)
    files = counted(len(edits), "file")
    if new:
        files += f" ({new:,} new)"
    comparison = "larger" if size > 0 else "smaller"
    if not expected:
        yield size, f"It is {comparison} than usual: {counted(written, 'line')} added in {files}."
    else:
        lines = counted(round(written + expected), "line")
        yield size, f"It is likely to be {comparison} than usual: about {lines} in {files}."

    if effects["file_record"] > 0:
        records = {edit.path: record_of_files([edit], past, now) for edit in edits}
        worst = max(records, key=lambda path: records[path].fixed / (records[path].commits + 10))
        record = records[worst]
        if len(edits) > 1 and record.fixed > 1 and record.fixed >= record.commits / 5:
            text = f"{record.fixed} of the {record.commits} changes to {worst} needed a fix."
            yield effects["file_record"], text

    fixes = {id for changes in earlier.values() for id in fixes_lately(changes, now)}
    if fixes and effects["recent_fixes"] > 0:
        text = f"{counted(len(fixes), 'fix', 'fixes')} went into the same files in the last"
        yield effects["recent_fixes"], f"{text} {RECENT_FIX_DAYS} days."

    young = [path for path, changes in earlier.items() if is_young(changes, now)]
    if young and effects["young_files"] > 0:
        yield effects["young_files"], f"Less than {YOUNG_DAYS} days old: {listed(young, 2)}."
