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


def session_json(session: Session, now: float) -> dict[str, Any]:
    """Every session has every key."""
    ended = now if session.state == ACTIVE else session.ended
    return {
        "id": session.id,
        "state": session.state,
        "feature": session.feature,
        "domain": session.domain,
        "started_at": clock.iso(session.started),
        "ended_at": _time(session.ended),
        "duration_minutes": None if ended is None else round((ended - session.started) / 60, 1),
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
    return None if seconds is None else clock.iso(seconds)


def _score(session: Session) -> dict[str, Any]:
    result, level, course = session.result, session.level, course_of(session)
    return {
        "score": result and result.score,
        "band": result and band(result.score),
        "provisional": result and not result.settled,
        "settles_at": _time(settles_at(session)),
        "expected_range": None if level is None else [LEVELS[level].low, LEVELS[level].high],
        "outcome": outcome_of(session),
        "smoothness": smoothness_of(session),
        "course": course and asdict(course),
        "metrics": result and result.metrics,
        "messages": result and result.messages,
        "weights": result and result.weights,
    }


def _work(session: Session) -> dict[str, Any]:
    work, plan = session.work or Work(), session.plan
    comparison = compare(plan, work.changes) if session.work else None
    return {
        "commits": work.commits,
        "lines_added": session.work and work.lines_added,
        "lines_removed": session.work and work.lines_removed,
        "spirals": [summary_of(spiral) for spiral in work.spirals],
        "planned_files": [file.path for file in session.planned_files],
        "changed_files": list(work.changes),
        "changes": work.changes,
        "unplanned_files": comparison.unplanned if comparison else [],
        "missed_files": comparison.missed if comparison else [],
        "plan": plan
        and {
            **asdict(plan),
            "complexity": plan.complexity,
            "accuracy": comparison and comparison.accuracy,
            "coverage": comparison and comparison.coverage,
        },
    }
