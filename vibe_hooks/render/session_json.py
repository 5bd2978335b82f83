"""A session as JSON."""

from dataclasses import asdict
from typing import Any

from vibe_hooks import clock
from vibe_hooks.levels.formula import LEVELS
from vibe_hooks.sessions.model import ACTIVE, Session, Work
from vibe_hooks.sessions.outcomes import course_of, outcome_of, smoothness_of
from vibe_hooks.sessions.plans.comparison import compare
from vibe_hooks.sessions.settling import settles_at
from vibe_hooks.sessions.spirals import summary_of
from vibe_hooks.signals.score import band

_SCORE_KEYS = (
    *("score", "band", "provisional", "settles_at", "expected_range", "outcome", "smoothness"),
    *("course", "metrics", "messages", "weights"),
)


def session_json(session: Session, now: float) -> dict[str, Any]:
    """Every session has every key."""
    ended = session.ended
    if session.state == ACTIVE:
        ended = now
    minutes = None
    if ended is not None:
        minutes = round((ended - session.started) / 60, 1)
    return {
        "id": session.id,
        "state": session.state,
        "feature": session.feature,
        "domain": session.domain,
        "started_at": clock.iso(session.started),
        "ended_at": _time(session.ended),
        "duration_minutes": minutes,
        "forgotten": session.is_forgotten(now),
        "imported": session.imported,
        "automatic": session.automatic,
        "agent": session.agent,
        "work_tree": session.work_tree,
        "answers": session.answers,
        "level": session.level,
        "recommendation": asdict(session.advice) if session.advice else None,
        "features": session.features,
        **_score(session),
        **_work(session),
        "errors": [
            {
                "type": error.type,
                "at": clock.iso(error.time),
                "message": error.message,
                "file": error.file,
                "resolution": error.resolution,
            }
            for error in session.errors
        ],
        "deviations": [asdict(deviation) for deviation in session.deviations],
        "tests_passing": session.tests_passing,
        "retro": session.retro,
        "survey": session.survey,
        "ratings": session.ratings,
    }


def _time(seconds: float | None) -> str | None:
    if seconds is None:
        return None
    return clock.iso(seconds)


def _score(session: Session) -> dict[str, Any]:
    fields: dict[str, Any] = dict.fromkeys(_SCORE_KEYS)
    fields["settles_at"] = _time(settles_at(session))
    fields["outcome"] = outcome_of(session)
    fields["smoothness"] = smoothness_of(session)
    if session.level is not None:
        level = LEVELS[session.level]
        fields["expected_range"] = [level.low, level.high]
    if course := course_of(session):
        fields["course"] = asdict(course)
    if result := session.result:
        fields["score"] = result.score
        fields["band"] = band(result.score)
        fields["provisional"] = not result.settled
        fields["metrics"] = result.metrics
        fields["messages"] = result.messages
        fields["weights"] = result.weights
    return fields


def _work(session: Session) -> dict[str, Any]:
    work, plan = session.work or Work(), session.plan
    fields: dict[str, Any] = {
        "commits": work.commits,
        "lines_added": None,
        "lines_removed": None,
        "spirals": [summary_of(spiral) for spiral in work.spirals],
        "planned_files": [file.path for file in session.planned_files],
        "changed_files": list(work.changes),
        "changes": work.changes,
        "unplanned_files": [],
        "missed_files": [],
        "plan": None,
    }
    if plan:
        fields["plan"] = asdict(plan)
        fields["plan"].update(complexity=plan.complexity, accuracy=None, coverage=None)
    if session.work is None:
        return fields
    fields.update(lines_added=work.lines_added, lines_removed=work.lines_removed)
    if comparison := compare(plan, work.changes):
        fields.update(unplanned_files=comparison.unplanned, missed_files=comparison.missed)
        fields["plan"].update(accuracy=comparison.accuracy, coverage=comparison.coverage)
    return fields
