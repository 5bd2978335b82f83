"""Sessions as anonymous records: numbers, times and random ids, and no text of the user's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from vibe_hooks import clock
from vibe_hooks.sessions.model import Figures, GivenAdvice, Result, Session
from vibe_hooks.sessions.outcomes import course_of, outcome_of
from vibe_hooks.signals.score import WEIGHTS

# Our name -> the record's name, and its units in one of ours.
SEMANTIC_METRICS = {
    "trust_pass_rate": ("trustPassRate", 100),
    "rework_ratio": ("reworkRatio", 100),
    "debug_spiral_minutes": ("debugSpiralDuration", 1),
    "flow_efficiency": ("flowEfficiency", 100),
    "iteration_velocity": ("iterationVelocity", 1),
}
GIT_METRICS = {
    "file_churn": ("fileChurnScore", 1),
    "time_spiral": ("timeSpiralScore", 1),
    "velocity_anomaly": ("velocityAnomalyScore", 1),
    "code_stability": ("codeStabilityScore", 1),
}
MetricNames = Mapping[str, tuple[str, int]]


def export_records(sessions: Sequence[Session]) -> Iterator[dict[str, Any]]:
    """One for each session that has a level and a score."""
    raters: dict[str, int] = {}
    for session in sessions:
        if session.result is None or session.level is None:
            continue
        ratings = {
            f"{session.developer or 'rater'}-{raters.setdefault(rater, len(raters) + 1)}": rating
            for rater, rating in session.ratings.items()
        }
        yield _record(replace(session, ratings=ratings), session.level, session.result)


def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.title() for word in rest)


def _keys(table: Mapping[str, Any] | None) -> dict[str, Any] | None:
    if table is None:
        return None
    return {camel_case(name): value for name, value in table.items()}


def _metrics(figures: Figures, names: MetricNames) -> dict[str, float | None]:
    found: dict[str, float | None] = {}
    for ours, (theirs, units) in names.items():
        value = figures.get(ours)
        found[theirs] = None
        if value is not None:
            found[theirs] = round(value * units, 9)
    return found


def _record(session: Session, level: int, result: Result) -> dict[str, Any]:
    advice, course = session.advice or GivenAdvice(level), course_of(session)
    course_keys = score_weights = start_metrics = None
    if course:
        course_keys = _keys(asdict(course))
    if result.weights:
        score_weights = [result.weights.get(name) for name in WEIGHTS]
    if session.features:
        start_metrics = _metrics(session.features, SEMANTIC_METRICS | GIT_METRICS)
    elif session.features is not None:
        start_metrics = {}
    return {
        "sessionId": session.id,
        "timestamp": clock.iso(session.started, 0),  # a time zone says where someone lives
        "developerId": session.developer,
        "questions": _keys(session.answers),
        "recommendedLevel": advice.level if session.advice else None,
        "levelConfidence": advice.confidence,
        "actualLevelUsed": level,
        "semanticMetrics": _metrics(result.messages, SEMANTIC_METRICS),
        "gitMetrics": _metrics(result.metrics, GIT_METRICS),
        "vibeScore": result.score,
        "outcome": outcome_of(session),
        "course": course_keys,
        "automatic": session.automatic,
        "modelVersion": advice.version,
        "recommenderWeights": advice.weights,
        "scoreWeights": score_weights,
        "provisional": not result.settled,
        "startMetrics": start_metrics,
        "arm": advice.arm,
        "survey": _keys(session.survey),
        "ratings": {rater: _keys(rating) for rater, rating in session.ratings.items()},
    }
