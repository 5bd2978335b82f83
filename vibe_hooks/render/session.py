"""Sessions as text."""

from collections.abc import Iterator, Mapping, Sequence

from vibe_hooks import clock
from vibe_hooks.learnings.wording import spiral_cost
from vibe_hooks.levels.formula import LEVELS
from vibe_hooks.render.levels.wording import LabelledText, labelled
from vibe_hooks.render.tables import table_text
from vibe_hooks.sessions.model import ABANDONED, ACTIVE, Session, Work
from vibe_hooks.sessions.outcomes import (
    course_of,
    had_trouble,
    observed_smoothness,
    outcome_of,
    smoothness_of,
)
from vibe_hooks.sessions.plans.comparison import compare
from vibe_hooks.sessions.settling import settles_at
from vibe_hooks.sessions.totals import Totals
from vibe_hooks.signals.smoothness import Course
from vibe_hooks.text import and_more, counted, duration, printable, shortened

_OUTCOMES = {
    "correct": "the level was right",
    "too_high": "the level was too high: this task needed closer checking",
    "too_low": "the level was too low: it went more smoothly than expected",
}
_RETRO = {
    "what_worked": "Worked",
    "what_didnt_work": "Did not",
    "surprises": "Surprise",
    "lessons_learned": "Lesson",
}
_MOST_LISTED = 10


def _title(session: Session) -> str:
    feature = ""
    if session.feature:
        feature = f": {printable(session.feature)}"
    return shortened(f"Session {printable(session.id)}{feature}", 80)


def session_text(session: Session, now: float) -> str:
    rows = (
        ("State", _state(session, now)),
        *_level(session),
        *_outcome(session),
        *_work(session),
        *_score(session),
        *_plan(session),
        *_notes(session),
    )
    return f"{_title(session)}\n{labelled(rows)}"


def _state(session: Session, now: float) -> str:
    if session.state == ACTIVE:
        return f"open for {duration(now - session.started)}, since {clock.minute(session.started)}"
    if session.ended is None:
        return f"imported; started {clock.minute(session.started)}"
    length, start = duration(session.ended - session.started), clock.minute(session.started)
    if session.automatic:
        if session.agent:
            source = f"a session of {session.agent}"
        else:
            source = "a stretch of commits"
        return f"gathered from {source}: {length} from {start}"
    return f"{session.state} after {length}; started {start}"


def _level(session: Session) -> Iterator[LabelledText]:
    if session.level is None:
        return
    level, advice = LEVELS[session.level], session.advice
    origin = ""
    if session.automatic:
        origin = ", presumed from its files"
    if advice:
        same = advice.level == session.level
        if same:
            origin = ", as recommended"
        else:
            origin = f" ({advice.level} was recommended)"
    yield "Level", f"{session.level}{origin}; expects smoothness {level.low:.2f}-{level.high:.2f}"
    if session.state == ACTIVE:
        yield "Level", level.verify


def _verdict(session: Session) -> str | None:
    """Nobody worked at a gathered session's level, so it was neither right nor wrong."""
    if session.automatic:
        return None
    return outcome_of(session)


def _outcome(session: Session) -> Iterator[LabelledText]:
    smoothness, course, due = smoothness_of(session), course_of(session), settles_at(session)
    if smoothness is None:
        if session.state not in (ACTIVE, ABANDONED):
            yield "Outcome", "none: a session without commits teaches the advice nothing"
        return
    judged = _verdict(session)
    if judged and session.state != ACTIVE:
        if judged == "correct" and had_trouble(session):
            yield "Outcome", "the level stands, though the work had trouble"
        else:
            yield "Outcome", _OUTCOMES[judged]
    if session.state == ACTIVE:
        yield "Smoothness", f"{smoothness:.2f} so far"
    elif due:
        yield "Smoothness", f"{smoothness:.2f}, provisional until {clock.minute(due)}"
    else:
        yield "Smoothness", f"{smoothness:.2f}"
    if course is None:
        yield "Smoothness", "its Vibe Score, as the import holds nothing else"
    else:
        yield "Smoothness", _causes(session, course)


def _causes(session: Session, course: Course) -> str:
    causes = ["no spiral"]
    if course.spiral_share:
        causes = [f"{course.spiral_share:.0%} of the work in spirals"]
    if course.lines_kept is not None:
        causes.append(f"{course.lines_kept:.0%} of its lines lasted a day")
    if course.fixed_share:
        causes.append(f"{course.fixed_share:.0%} of its files needed a fix later")
    if course.left_failing:
        causes.append("a failure was left standing")
    if smoothness_of(session) != observed_smoothness(session):
        causes.append("ratings counted in")
    return ", ".join(causes)


def _score(session: Session) -> Iterator[LabelledText]:
    result = session.result
    if result is None:
        return
    text = f"{result.score:.2f}"
    known = [f"{name} {value:.2f}" for name, value in result.metrics.items() if value is not None]
    if known:
        text += ": " + ", ".join(known).replace("_", " ")
    yield "Vibe Score", text


def _work(session: Session) -> Iterator[LabelledText]:
    work = session.work
    if work is None:
        return
    sizes = f"{counted(len(work.changes), 'file')}, +{work.lines_added} -{work.lines_removed} lines"
    if work.commits:
        yield "Work", f"{counted(len(work.commits), 'commit')}, {sizes}"
    else:
        yield "Work", "no commits"
    if work.agent_turns:
        yield "Work", f"{counted(work.agent_turns, 'turn')} of an agent"
    spirals = [
        f"{spiral.path or 'a failing check'}: {spiral_cost(spiral.count, spiral.minutes)}"
        for spiral in work.spirals
    ]
    yield from _listed("Spirals", spirals)


def _listed(label: str, paths: Sequence[str]) -> Iterator[LabelledText]:
    yield from ((label, path) for path in paths[:_MOST_LISTED])
    if len(paths) > _MOST_LISTED:
        yield label, f"{and_more(len(paths) - _MOST_LISTED)} (--format json lists all)"


def _plan(session: Session) -> Iterator[LabelledText]:
    plan = session.plan
    if plan is None:
        return
    ticked = ""
    if plan.steps_done is not None:
        ticked = f" ({plan.steps_done} ticked)"
    sizes = f"{counted(len(plan.files), 'file')}, {counted(plan.steps, 'step')}{ticked}"
    yield "Plan", f"{plan.path}: {sizes}, {plan.complexity}"
    comparison = None
    if session.work:
        comparison = compare(plan, session.work.changes)
    if comparison is None:
        yield from _listed("Planned", [f"{file.action} {file.path}" for file in plan.files])
        return
    yield "Plan", f"{len(comparison.done)} of {len(plan.files)} planned files changed"
    yield from _listed("To do" if session.state == ACTIVE else "Not done", comparison.missed)
    yield from _listed("Unplanned", comparison.unplanned)
    for path in comparison.contrary:
        yield "Deviation", f"{path} was kept or deleted against the plan"


def _answers(table: Mapping[str, int]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in table.items())


def _notes(session: Session) -> Iterator[LabelledText]:
    for deviation in session.deviations:
        if deviation.path is None:
            reason = ""
            if deviation.reason:
                reason = f" ({deviation.reason})"
            yield "Deviation", deviation.description + reason
    errors = []
    for error in session.errors:
        place = f" in {error.file}" if error.file else ""
        if error.resolution:
            fix = f"resolved: {shortened(error.resolution, 150)}"
        else:
            fix = "open"
        errors.append(f"{error.type}{place}: {shortened(error.message, 150) or 'failed'} ({fix})")
    yield from _listed("Errors", errors)
    if session.tests_passing is not None:
        yield "Tests", "passing" if session.tests_passing else "failing"
    for part, notes in (session.retro or {}).items():
        yield from ((_RETRO.get(part, part), note) for note in notes)
    if session.survey:
        yield "Survey", _answers(session.survey)
    for rater, rating in session.ratings.items():
        yield "Rating", f"{rater}: {_answers(rating)}"


def history_text(newest_first: Sequence[Session], total: int) -> str:
    if not total:
        return "No sessions yet. A stretch of commits becomes one two hours after its last."
    headings = ("#", "Started", "State", "Level", "Smooth", "Outcome", "Spirals", "Feature")
    rows = [_history_row(number, session) for number, session in enumerate(newest_first, 1)]
    lines = [table_text(headings, rows, right=(0, 3, 6), shrink=7)]
    if any(settles_at(session) for session in newest_first):
        lines.append("* provisional")
    footer = "For details: vibe-hooks session history --id 1"
    if len(newest_first) < total:
        footer = f"{len(newest_first)} of {total} shown. {footer}"
    return "\n".join([*lines, footer])


def _history_row(number: int, session: Session) -> tuple[str, ...]:
    state = session.state
    if session.imported:
        state = "imported"
    elif session.automatic:
        state = "automatic"
    smoothness, smooth = smoothness_of(session), "-"
    if smoothness is not None:
        smooth = f"{smoothness:.2f}"
        if not session.is_settled:
            smooth += "*"
    if session.level is None:
        level = "-"
    else:
        level = str(session.level)
    outcome = (_verdict(session) or "-").replace("_", " ")
    spirals = len((session.work or Work()).spirals)
    started = clock.minute(session.started)
    return str(number), started, state, level, smooth, outcome, str(spirals), session.feature or ""


def totals_text(totals: Totals) -> str:
    rows = [("Sessions", f"{totals.completed} completed, {totals.abandoned} abandoned")]
    if totals.mean_minutes is not None:
        rows.append(("Length", f"{duration(totals.mean_minutes * 60)} on average"))
    if totals.mean_smoothness is not None:
        rows.append(("Smoothness", f"{totals.mean_smoothness:.2f} on average"))
    if totals.mean_score is not None:
        rows.append(("Vibe Score", f"{totals.mean_score:.2f} on average"))
    if totals.plan_accuracy is not None:
        rows.append(("Plans", plan_figures(totals)))
    errors = counted(totals.build_errors, "build error")
    rows.append(("Errors", f"{errors}, {counted(totals.test_failures, 'test failure')}"))
    return f"All sessions\n{labelled(rows)}"


def plan_figures(totals: Totals) -> str:
    return (
        f"{totals.plan_accuracy or 0:.0%} of planned files were changed, "
        f"and {totals.plan_coverage or 0:.0%} of changed files were planned"
    )
