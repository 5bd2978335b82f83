"""How a session went, and whether its level was right."""

from math import isclose
from statistics import fmean

from vibe_hooks.clock import MINUTE
from vibe_hooks.instruments.scales import RATING_ITEMS, SURVEY_ITEMS, mean_rating
from vibe_hooks.levels.formula import LEVELS, outcome
from vibe_hooks.sessions.model import Session, Work
from vibe_hooks.settings import SpiralSettings
from vibe_hooks.signals.score import combine
from vibe_hooks.signals.smoothness import Course, spiral_share
from vibe_hooks.signals.spirals import AGENT
from vibe_hooks.signals.stretches import LEAD_IN

# The items that say how the work went, and not how hard or absorbing it was.
_VERDICTS = ("frustration", "code_stickiness", "spiral_severity", "code_quality")
_CLOSE = 10 * MINUTE  # commits so close leave no room for a spiral between them


def course_of(session: Session) -> Course | None:
    """None if it did no work, or is an import that holds only a score."""
    work, result = session.work, session.result
    if work is None or not (result or work.agent_turns):
        return session.imported_course or _course_in_metrics(session)
    kept = fixed_share = None
    if result:
        kept, fixed_share = result.lines_kept, result.fixed_share
        if kept is None:  # as recorded by 0.1.0
            kept = result.metrics.get("code_stability")
    return Course(_spiral_share(session, work), kept, _left_failing(session, work), fixed_share)


def _course_in_metrics(session: Session) -> Course | None:
    """Release 0.1.0 exported no course, but the metrics behind its score hold most of one."""
    result, advice = session.result, session.advice
    if not (result and result.weights and advice and advice.version == "0.1.0"):
        return None
    remade = combine(result.metrics, result.weights).value
    if remade is None or not isclose(remade, result.score, abs_tol=1e-6):
        return None
    flow = result.messages.get("flow_efficiency")
    return Course(0.0 if flow is None else 1 - flow, result.metrics.get("code_stability"))


def _spiral_share(session: Session, work: Work) -> float:
    span = max(work.times, default=0) - min(work.times, default=0) + LEAD_IN
    seconds = max(span, (session.ended or session.last_activity) - session.started)
    uncommitted = sum(spiral.count for spiral in work.spirals if spiral.source == AGENT)
    return spiral_share(
        attempts=sum(spiral.count for spiral in work.spirals),
        commits=len(work.commits) + work.agent_turns + uncommitted,
        spiral_minutes=sum(spiral.minutes_lost for spiral in work.spirals),
        minutes=seconds / MINUTE,
    )


def _left_failing(session: Session, work: Work) -> bool:
    if session.tests_passing is not None:
        return not session.tests_passing
    return work.check_failing or any(error.resolution is None for error in session.errors)


def observed_smoothness(session: Session) -> float | None:
    """Without anyone's rating. For an import that holds nothing else, its score stands in."""
    if course := course_of(session):
        return round(course.smoothness, 2)  # so that it is judged as it is shown
    if not session.result:
        return None
    return session.result.score


def smoothness_of(session: Session) -> float | None:
    """A rated level overrules what was observed. Other ratings count as much as it does."""
    observed = observed_smoothness(session)
    if observed is None or course_of(session) is None:
        return observed
    level = mean_rating(session.ratings, "level")
    if level is not None:
        return round(LEVELS[round(level)].centre, 2)
    felt = _felt(session)
    if felt is None:
        return observed
    return round((observed + felt) / 2, 2)


def _felt(session: Session) -> float | None:
    forms = [(SURVEY_ITEMS, session.survey or {})]
    forms += [(RATING_ITEMS, rating) for rating in session.ratings.values()]
    grades = [
        items[name].goodness(value)
        for items, form in forms
        for name, value in form.items()
        if name in _VERDICTS and name in items
    ]
    if not grades:
        return None
    return fmean(grades)


def had_trouble(session: Session) -> bool:
    """A spiral or a later fix: such a session never asks for more trust."""
    course = course_of(session)
    return course is not None and bool(course.spiral_share or course.fixed_share)


def unseen_share(session: Session) -> float:
    """How much of the work a spiral could have taken between its commits, without showing."""
    work = session.work
    if not work or not work.commits or work.agent_turns or _felt(session) is not None:
        return 0.0
    seconds = (session.ended or session.last_activity) - session.started
    if seconds / len(work.commits) <= _CLOSE or mean_rating(session.ratings, "level") is not None:
        return 0.0
    return min(1.0, SpiralSettings.attempts / len(work.commits))


def outcome_of(session: Session) -> str | None:
    """`correct`, `too_high` or `too_low`, of the level; None without a level or without work."""
    smoothness = smoothness_of(session)
    if smoothness is None or session.level is None:
        return None
    return outcome(session.level, smoothness, had_trouble(session))
