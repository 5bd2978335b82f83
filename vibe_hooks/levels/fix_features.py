"""A piece of work as the numbers from which its chance of a fix is foreseen."""

from collections.abc import Sequence
from math import expm1, log, log1p
from typing import NamedTuple

from vibe_hooks.clock import DAY
from vibe_hooks.levels import purposes
from vibe_hooks.levels.past_work import FileWork, PastEdit, PastWork, share_of_fixes_seen
from vibe_hooks.signals.paths import BEHAVIOUR, BUILD, CI, DEPLOY, LOOKS, TEST

RECENT_FIX_DAYS = 3
YOUNG_DAYS = 7
MATURE_COMMITS = 1000

# About how often a change to one file of each role is fixed later, in public histories.
_USUAL_RATES = {BEHAVIOUR: 0.12, CI: 0.10, DEPLOY: 0.08, LOOKS: 0.06, TEST: 0.04, BUILD: 0.04}
_NEW_FILE_FACTOR = 2
_USUAL_RATE_WEIGHT = 10  # it counts as much as this many changes of the file itself
_CHANGES_FOR_RATE = 30
_CHANGES_FOR_SIZE = 10
_USUAL_LINES = 11
_NEW_FILE_LINES = 100
_COMMITS_FOR_WORKFLOW = 20


class Features(NamedTuple):
    """Counts are on a logarithmic scale."""

    feature: float
    fix: float
    removal: float
    chore: float
    pull_requests: float  # the share of recent commits that came through one
    history: float  # the commits so far, up to `MATURE_COMMITS`
    file_record: float  # the fixes that the files' own histories lead one to expect
    recent_fixes: float
    young_files: float
    new_files: float
    styles: float
    expected_lines: float
    added_lines: float
    added_outside_tests: float
    removed_lines: float


def features_of(
    purpose: str, edits: Sequence[FileWork], past: PastWork, count: int, now: float
) -> Features:
    """As known at `now`, after the first `count` commits."""
    expected_fixes = expected_lines = added = outside_tests = 0.0
    recent_fixes: set[str] = set()
    young_files = 0
    for edit in edits:
        earlier = []
        if not edit.is_new:
            earlier = past.edits_of(edit.path, count)
        expected_fixes += _fix_rate(edit, earlier[-_CHANGES_FOR_RATE:], now)
        recent_fixes.update(fixes_lately(earlier, now))
        young_files += is_young(earlier, now)
        lines = usual_lines(edit, earlier)
        expected_lines += lines
        if edit.added is not None:
            lines = edit.added
        added += lines
        if edit.role != TEST:
            outside_tests += lines
    latest = past.commits[max(0, count - _COMMITS_FOR_WORKFLOW) : count]
    if past.is_whole:
        history = min(count, MATURE_COMMITS)
    else:
        history = MATURE_COMMITS
    return Features(
        feature=float(purpose == purposes.FEATURE),
        fix=float(purpose == purposes.FIX),
        removal=float(purpose == purposes.REMOVAL),
        chore=float(purpose == purposes.CHORE),
        pull_requests=sum(commit.is_pull_request for commit in latest) / _COMMITS_FOR_WORKFLOW,
        history=log(history + 30),  # the first few commits are no different from the next
        file_record=log(expected_fixes or _USUAL_RATES[BEHAVIOUR]),
        recent_fixes=log1p(len(recent_fixes)),
        young_files=log1p(young_files),
        new_files=float(any(edit.is_new for edit in edits)),
        styles=log1p(sum(edit.role == LOOKS for edit in edits)),
        expected_lines=log1p(expected_lines),
        added_lines=log1p(added),
        added_outside_tests=log1p(outside_tests),
        removed_lines=log1p(sum(edit.removed or 0 for edit in edits)),
    )


def features_of_commits(past: PastWork) -> dict[str, Features]:
    """Each commit that wrote code, as it looked just before it was made."""
    return {
        commit.id: features_of(commit.purpose, commit.edits, past, count, commit.time)
        for count, commit in enumerate(past.commits)
        if commit.wrote_code
    }


def _fix_rate(edit: FileWork, earlier: Sequence[PastEdit], now: float) -> float:
    """The file's own rate of later fixes, drawn towards the usual one while it has few changes."""
    usual = _USUAL_RATES[edit.role]
    if edit.is_new:
        usual *= _NEW_FILE_FACTOR
    fixed = sum(each.was_fixed_before(now) for each in earlier)
    followed = sum(share_of_fixes_seen(now - each.commit.time) for each in earlier)
    return (fixed + usual * _USUAL_RATE_WEIGHT) / (followed + _USUAL_RATE_WEIGHT)


def usual_lines(edit: FileWork, earlier: Sequence[PastEdit]) -> float:
    """How many lines a change to this file tends to add: a geometric mean."""
    if edit.is_new:
        return _NEW_FILE_LINES
    sizes = [log1p(_USUAL_LINES)]
    for each in earlier[-_CHANGES_FOR_SIZE:]:
        if not each.edit.is_new:
            sizes.append(log1p(each.edit.added or 0))
    return expm1(sum(sizes) / len(sizes))


def fixes_lately(earlier: Sequence[PastEdit], now: float) -> list[str]:
    """The fixes among a file's changes of the last few days."""
    found = []
    for each in reversed(earlier):
        if now - each.commit.time >= RECENT_FIX_DAYS * DAY:
            break
        if each.commit.is_fix:
            found.append(each.commit.id)
    return found


def is_young(earlier: Sequence[PastEdit], now: float) -> bool:
    if not earlier or not earlier[0].edit.is_new:
        return False
    return now - earlier[0].commit.time < YOUNG_DAYS * DAY
