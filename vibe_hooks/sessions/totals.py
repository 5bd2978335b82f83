"""Figures over all of the user's own sessions."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from vibe_hooks.sessions.model import ABANDONED, COMPLETED, Session
from vibe_hooks.sessions.outcomes import smoothness_of
from vibe_hooks.sessions.plans.comparison import Comparison, compare


@dataclass(frozen=True)
class Totals:
    """Counts of sessions, and means over the completed ones; None if there are none."""

    sessions: int
    completed: int
    abandoned: int
    mean_minutes: float | None
    mean_smoothness: float | None
    mean_score: float | None
    plan_accuracy: float | None
    plan_coverage: float | None
    build_errors: int
    test_failures: int


def plan_outcome(session: Session) -> Comparison | None:
    """None unless the session has both a plan and commits to hold against it."""
    work = session.work
    if work and work.commits:
        return compare(session.plan, work.changes)
    return None


def totals(sessions: Sequence[Session]) -> Totals:
    own = [session for session in sessions if not session.imported]
    completed = [session for session in own if session.state == COMPLETED]
    plans = list(filter(None, map(plan_outcome, completed)))
    errors = [error.type for session in own for error in session.errors]
    return Totals(
        sessions=len(own),
        completed=len(completed),
        abandoned=sum(session.state == ABANDONED for session in own),
        mean_minutes=_mean([(s.ended - s.started) / 60 for s in completed if s.ended]),
        mean_smoothness=_mean(list(map(smoothness_of, completed))),
        mean_score=_mean([s.result.score for s in completed if s.result]),
        plan_accuracy=_mean([plan.accuracy for plan in plans]),
        plan_coverage=_mean([plan.coverage for plan in plans]),
        build_errors=errors.count("build"),
        test_failures=errors.count("test"),
    )


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    if not known:
        return None
    return fmean(known)
