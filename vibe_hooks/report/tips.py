"""The few things worth doing differently. Each rests on named commits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from vibe_hooks.clock import DAY, HOUR
from vibe_hooks.git.commits import CODE
from vibe_hooks.report.activity import (
    Stretch,
    attempt_ids,
    hour_of,
    spiral_minutes,
    worked,
)
from vibe_hooks.signals.advice import ADVICE
from vibe_hooks.signals.paths import BEHAVIOUR, RUN_ELSEWHERE, is_named_as_test, is_source
from vibe_hooks.signals.spirals import AGENT, Spiral
from vibe_hooks.signals.survival import SETTLING, Writing
from vibe_hooks.text import counted

STEADY = "steady-stretch"  # the one kind that is good news

_MOST_COMMITS = 50
_LATE_HOURS = (22, 23, 0, 1, 2, 3, 4)
_LONG_STRETCH = 3 * HOUR
_FEWEST_LINES = 30
_COMPARE_ADVICE = "At a warning, let `vibe-hooks compare` run your check on each attempt."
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
    found = (
        _costliest(spirals),
        _recurring(spirals),
        _short_lived(writings, attempt_ids(spirals)),
        _steady([run for run in runs if now - run.ended > SETTLING], writings),
    )
    return [finding for finding in found if finding]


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
    commits = _ids(attempt.commit for attempt in spiral.attempts)
    return Tip("costliest-spiral", spiral.path or None, f"{fact}.", _advice(spiral), commits)


def _advice(spiral: Spiral) -> str:
    if spiral.source == AGENT:
        return _AGENT_ADVICE
    if spiral.outcome or any(map(is_named_as_test, spiral.paths)):  # it has a check already
        return _COMPARE_ADVICE
    advice = ADVICE.get(spiral.kind, ADVICE[BEHAVIOUR])
    if spiral.is_open:
        return advice
    return f"Next time, {advice[0].lower()}{advice[1:]}"


def _recurring(spirals: Sequence[Spiral]) -> Tip | None:
    """Spirals that overlap in time are one bout with the file, not a pattern."""
    by_path = defaultdict(list)
    for spiral in sorted(spirals, key=lambda spiral: spiral.warned_at):
        if spiral.path and spiral.minutes_lost:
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


def _short_lived(writings: Sequence[Writing], attempts: set[str]) -> Tip | None:
    def gone(writing: Writing) -> int:
        return sum(n for time, n in writing.lost.items() if time - writing.commit.time < DAY)

    def is_short_lived(writing: Writing) -> bool:
        if not _FEWEST_LINES <= writing.added <= _MOST_LINES or writing.commit.id in attempts:
            return False
        if gone(writing) < 0.75 * writing.added:
            return False
        return writing.kind == CODE and is_source(writing.path) and _is_new_code(writing)

    worst = max(filter(is_short_lived, writings), key=gone, default=None)
    if worst is None:
        return None
    some = "All"
    if gone(worst) < worst.added:
        some = f"{gone(worst):,} of the"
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
        if run.spirals or run.unsure or len(run.commits) < 3 or run.minutes * 60 > _LONG_STRETCH:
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
