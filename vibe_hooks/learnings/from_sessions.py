"""Evidence from sessions: their errors, plans, spirals and retrospectives."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from vibe_hooks.inputs.secrets import redact
from vibe_hooks.learnings.model import Occurrence, Topic
from vibe_hooks.learnings.wording import one_line, plain, signature, spiral_cost
from vibe_hooks.sessions.model import COMPLETED, Friction, Session
from vibe_hooks.sessions.totals import plan_outcome

SPIRAL = "spiral"
GOOD_PLAN = 0.8
_MOST_UNPLANNED = 20  # more is a sweep, and says nothing about any one file
_MOST_CLEAN = 20  # enough to archive anything

_ERRORS = {"build": ("build-error", "Build error"), "test": ("test-failure", "Test failure")}
ERROR_KINDS = tuple(kind for kind, _ in _ERRORS.values())
_UNDER_SCOPED = Topic(
    "plan-scope", "under", "plan", "Plans leave out files that then have to change", portable=True
)
_UNFINISHED = Topic(
    "plan-scope", "over", "plan", "Plans name files that the session never changes", portable=True
)
#: By part of a retrospective: the kind, its phase, its heading, and from which occasion it shows.
_NOTES = {
    "lessons_learned": ("lesson", "all", "Lesson", 1),
    "what_worked": ("what-works", "all", "What works", 2),
    "what_didnt_work": ("setback", "all", "Did not work", 2),
    "surprises": ("surprise", "research", "Surprise", 1),
}


def session_evidence(sessions: Sequence[Session]) -> list[Occurrence]:
    own = [session for session in sessions if not session.imported]
    found = [each for session in own for read in _READERS for each in read(session)]
    return found + list(_clean_sessions(own))


def _topics(error: Friction) -> list[Topic]:
    kind, name = _ERRORS.get(error.type, _ERRORS["build"])
    general = f"{name}s come up in session after session"
    topics = [Topic(kind, "", "implement", general, shown_from=3, portable=True, broad=True)]
    if key := signature(redact(error.message)):
        description = f"{name}: {one_line(error.message)}"
        topics.append(Topic(kind, key, "implement", description, portable=True))
    elif error.file:
        description = f"{name} in {error.file}"
        topics.append(Topic(kind, error.file, "implement", description, about_path=True))
    return topics


def _errors(session: Session) -> Iterator[Occurrence]:
    for error in session.errors:
        detail = one_line(": ".join(filter(None, (error.file, error.message))))
        minutes = error.resolved and (error.resolved - error.time) / 60
        remedy = error.resolution and f"What fixed it last time: {one_line(error.resolution)}"
        for topic in _topics(error):
            sighting = Occurrence(topic, error.time, detail, session.id, minutes=minutes)
            if topic.broad:
                yield sighting
            else:
                yield replace(sighting, remedy=remedy)


def _clean_sessions(sessions: Sequence[Session]) -> Iterator[Occurrence]:
    """A later session that changed the same file without the error speaks against it."""
    finished = [(s, s.work) for s in sessions if s.state == COMPLETED and s.work and s.work.commits]
    places = {
        (topic.kind, topic.key): (topic, error.file)
        for session in sessions
        for error in session.errors
        for topic in _topics(error)
    }
    for topic, file in places.values():
        is_anywhere = topic.broad or file is None
        chances = [s for s, work in finished if is_anywhere or file in work.changes]
        for session in chances[-_MOST_CLEAN:]:
            yield Occurrence(topic, session.started, occasion=session.id, against=True)


def _plans(session: Session) -> Iterator[Occurrence]:
    plan, time = plan_outcome(session), session.ended
    if plan is None or time is None or session.state != COMPLETED:
        return
    for topic, share, paths, words in (
        (_UNDER_SCOPED, plan.coverage, plan.unplanned, "of the changed files were not planned"),
        (_UNFINISHED, plan.accuracy, plan.missed, "of the planned files were not changed"),
    ):
        if share is not None:
            detail = one_line(f"{1 - share:.0%} {words}: {', '.join(paths[:5])}")
            yield Occurrence(topic, time, detail, session.id, against=share >= GOOD_PLAN)
    if len(plan.unplanned) <= _MOST_UNPLANNED:
        for path in plan.unplanned:
            yield Occurrence(_gap(path), time, f"{path} changed, unplanned", session.id)
    for path in plan.done:
        yield Occurrence(_gap(path), time, occasion=session.id, against=True)


def _gap(path: str) -> Topic:
    said = f"Plans keep leaving out {path}"
    return Topic("plan-gap", path, "plan", said, about_path=True)


def spiral_topic(path: str) -> Topic:
    return Topic(SPIRAL, path, "implement", f"Spirals recur in {path}", about_path=True)


def remembered_spirals(
    sessions: Sequence[Session], in_git: Sequence[Occurrence]
) -> list[Occurrence]:
    """Those that git no longer shows: squashed away, on another branch, or too long ago."""
    sightings = [each for each in in_git if each.topic.kind == SPIRAL and not each.against]
    found = []
    for session in sessions:
        if session.work and session.work.spirals and session.work.times:
            first, last = min(session.work.times), max(session.work.times)
            shown = {each.topic.key for each in sightings if first <= each.time <= last}
            for spiral in session.work.spirals:
                if spiral.sure and spiral.path and spiral.path not in shown:
                    topic, minutes = spiral_topic(spiral.path), spiral.minutes
                    cost = spiral_cost(spiral.count, minutes)
                    found.append(Occurrence(topic, last, cost, session.id, minutes=minutes))
    return found


def _deviations(session: Session) -> Iterator[Occurrence]:
    for deviation in session.deviations:
        if deviation.path is None:
            cause = one_line(deviation.reason or deviation.description)
            topic = Topic("deviation", plain(cause), "plan", f"Plans give way: {cause}")
            yield Occurrence(topic, session.started, one_line(deviation.description), session.id)


def _notes(session: Session) -> Iterator[Occurrence]:
    for part, (kind, phase, heading, shown_from) in _NOTES.items():
        for note in (session.retro or {}).get(part, ()):
            text = redact(note)
            description = f"{heading}: {one_line(text, 300)}"
            topic = Topic(kind, plain(text), phase, description, shown_from, portable=True)
            feature = one_line(session.feature or "")
            yield Occurrence(topic, session.ended or session.started, feature, session.id)


_READERS = (_errors, _plans, _deviations, _notes)
