"""The few things worth doing differently. Each rests on named commits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from vibe_hooks.clock import DAY, HOUR
from vibe_hooks.git.commits import CODE, Commit
from vibe_hooks.report.activity import (
    Stretch,
    attempt_ids,
    hour_of,
    spiral_minutes,
    worked,
)
from vibe_hooks.signals.advice import ADVICE
from vibe_hooks.signals.paths import RUN_ELSEWHERE, is_source
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.signals.survival import SETTLING, Writing
from vibe_hooks.text import counted

STEADY = "steady-stretch"  # the one kind that is good news

_MOST = 4
_MOST_COMMITS = 50
_LATE_HOURS = (22, 23, 0, 1, 2, 3, 4)
_LONG_STRETCH = 3 * HOUR
_FEWEST_TO_COMPARE = 10
_FEWEST_ATTEMPTS = 6
_FEWEST_LINES = 30
_AGENT_ADVICE = "When a failure survives two changes, ask the agent for its cause, not a third."
_MOST_LINES = 1000  # more in one file at once were generated or brought in, not asked for


@dataclass(frozen=True)
class Tip:
    """A fact and the advice that follows. Neither holds text from the repository."""

    kind: str
    path: str | None
    fact: str
    advice: str
    commits: tuple[str, ...]


def tips(
    spirals: Sequence[Spiral], runs: Sequence[Stretch], writings: Sequence[Writing], now: float
) -> list[Tip]:
    """`spirals` come costliest first."""
    commits = [commit for run in runs for commit in run.commits]
    late = [commit for commit in commits if hour_of(commit) in _LATE_HOURS]
    tired = [c for run in runs for c in run.commits if c.time - run.started > _LONG_STRETCH]
    found = (
        _costliest(spirals),
        _recurring(spirals),
        _worse("late-hours", late, commits, spirals),
        _worse("long-stretches", tired, commits, spirals),
        _short_lived(writings, attempt_ids(spirals)),
        _steady([run for run in runs if now - run.ended > SETTLING], writings),
    )
    return [finding for finding in found if finding][:_MOST]


def _ids(commits: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, commits)))[-_MOST_COMMITS:]


def _costliest(spirals: Sequence[Spiral]) -> Tip | None:
    if not spirals or not spirals[0].minutes_lost:
        return None
    spiral = spirals[0]
    fact = f"{spiral.count} attempts at one problem took {worked(spiral.minutes)}"
    past = spiral.last_attempt.time - spiral.warned_at
    if spiral.ending == "went-back":
        fact += " and ended back at an earlier version"
    elif spiral.is_open:
        fact += " so far"
    elif past >= 60:
        fact += f", {worked(past / 60)} of it after a warning was due"
    advice = ADVICE.get(spiral.kind, _AGENT_ADVICE)
    commits = _ids(attempt.commit for attempt in spiral.attempts)
    return Tip("costliest-spiral", spiral.path or None, f"{fact}.", advice, commits)


def _recurring(spirals: Sequence[Spiral]) -> Tip | None:
    """Spirals that overlap in time are one bout with the file, not a pattern."""
    by_path = defaultdict(list)
    for spiral in sorted(spirals, key=lambda spiral: spiral.warned_at):
        if spiral.path:
            by_path[spiral.path].append(spiral)
    apart = (own for own in by_path.values() if own[0].warned_at < own[-1].attempts[0].time)
    own = max(apart, key=spiral_minutes, default=None)
    if own is None:
        return None
    advice = "Give it a quick test or split it, and plan changes here before they are written."
    if own[-1].kind in RUN_ELSEWHERE:
        advice = "Set up one command that tries a change to it on your own machine."
    return Tip(
        "recurring-file",
        own[0].path,
        f"{len(own)} spirals in this one file took {worked(spiral_minutes(own))}.",
        advice,
        _ids(spiral.last_attempt.commit for spiral in own),
    )


_WORSE = {
    "late-hours": ("Between 22:00 and 05:00", "Leave the hard changes for the next day."),
    "long-stretches": ("After three hours of work", "Take a break, and start a fresh session."),
}


def _worse(
    kind: str, some: Sequence[Commit], every: Sequence[Commit], spirals: Sequence[Spiral]
) -> Tip | None:
    """These commits were part of a spiral at least twice as often as the others."""
    attempts = attempt_ids(spirals)
    hits = [commit.id for commit in some if commit.id in attempts]
    others = len(every) - len(some)
    if min(len(some), others) < _FEWEST_TO_COMPARE or len(hits) < _FEWEST_ATTEMPTS:
        return None
    if any(attempt_ids([spiral]).issuperset(hits) for spiral in spirals):
        return None  # one spiral is no pattern
    share = len(hits) / len(some)
    usual = (sum(commit.id in attempts for commit in every) - len(hits)) / others
    if share < 2 * usual:
        return None
    when, advice = _WORSE[kind]
    fact = f"{when}, {share:.0%} of the commits were part of a spiral; otherwise {usual:.0%}."
    return Tip(kind, None, fact, advice, _ids(hits))


def _short_lived(writings: Sequence[Writing], attempts: set[str]) -> Tip | None:
    def gone(writing: Writing) -> int:
        return sum(n for time, n in writing.lost.items() if time - writing.commit.time < DAY)

    large = (
        each
        for each in writings
        if _FEWEST_LINES <= each.added <= _MOST_LINES and gone(each) >= 0.75 * each.added
        if each.kind == CODE and is_source(each.path) and each.commit.id not in attempts
        if _is_new_code(each)
    )
    worst = max(large, key=gone, default=None)
    if worst is None:
        return None
    some = "All" if gone(worst) == worst.added else f"{gone(worst):,} of the"
    return Tip(
        "short-lived-code",
        worst.path,
        f"{some} {worst.added:,} lines that one commit wrote here were gone within a day.",
        "Agree on the approach first, and ask for a change of this size in smaller steps.",
        (worst.commit.id,),
    )


def _is_new_code(writing: Writing) -> bool:
    """Rather than blank lines and a new layout. A bulk commit has no fingerprints to show it."""
    hunks = [h for c in writing.commit.changes if c.path == writing.path for h in c.hunks or ()]
    new = {line for hunk in hunks for line in hunk.added}
    new.difference_update([0], *(hunk.removed for hunk in hunks))
    return len(new) * 4 >= writing.added


def _steady(runs: Sequence[Stretch], writings: Sequence[Writing]) -> Tip | None:
    """The longest stretch worth repeating: no spiral, code that has stood, and humane hours."""
    standing: Counter[str] = Counter()
    added: Counter[str] = Counter()
    for writing in writings:
        if writing.kind == CODE:
            added[writing.commit.id] += writing.added
            standing[writing.commit.id] += writing.surviving
    for run in sorted(runs, key=lambda run: -run.minutes):
        if run.spirals or len(run.commits) < 3 or run.minutes * 60 > _LONG_STRETCH:
            continue
        ids = [commit.id for commit in run.commits]
        lines, kept = sum(added[id] for id in ids), sum(standing[id] for id in ids)
        is_late = any(hour_of(commit) in _LATE_HOURS for commit in run.commits)
        if lines >= _FEWEST_LINES and kept >= 0.9 * lines and not is_late:
            fact = (
                f"A stretch of {counted(len(ids), 'commit')} in {worked(run.minutes)} had "
                f"no spiral, and {kept * 100 // lines}% of its code still stands."
            )
            advice = "Look at how that work was set up, and do the same again."
            return Tip(STEADY, None, fact, advice, _ids(ids))
    return None
