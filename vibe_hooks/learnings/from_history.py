"""Evidence from git: where spirals recur, and which commit ended the last one there."""

from collections.abc import Iterator, Sequence

from vibe_hooks.clock import DAY
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.measure import Selection, measure
from vibe_hooks.learnings.model import Evidence, Topic
from vibe_hooks.learnings.wording import one_line
from vibe_hooks.sessions.model import Session
from vibe_hooks.settings import Settings
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.text import duration

LOOK_BACK = 90 * DAY


def spiral_evidence(
    repo: Repository, settings: Settings, sessions: Sequence[Session], now: float
) -> Iterator[Evidence]:
    """A day's work on such a file without a spiral speaks against the learning."""
    found = measure(repo, settings, Selection(since=now - LOOK_BACK, author=repo.own_email()))
    owners = {commit: s.id for s in sessions if s.work for commit in s.work.commits}
    troubled = {(s.path, each["time"] // DAY) for s in found.spirals for each in s.attempts}
    paths = {path for path, _ in troubled}
    for spiral in found.spirals:
        yield _sighting(spiral, owners.get(spiral.last_attempt["commit"]))
    touched = {
        (change.path, commit.time // DAY): commit.time
        for commit in found.commits
        for change in commit.changes
        if change.path in paths
    }
    for (path, day), time in touched.items():
        if (path, day) not in troubled:
            yield Evidence(_topic(path), time, against=True)
    # A session remembers spirals whose commits have since been squashed away.
    for session in sessions:
        if session.work and session.ended:
            first, last = min(session.work.times, default=0), max(session.work.times, default=0)
            here = {s.path for s in found.spirals if first <= s.last_attempt["time"] <= last}
            yield from (
                Evidence(
                    _topic(each["path"]),
                    last,
                    _cost(each["attempts"], each["minutes"]),
                    session.id,
                    minutes=each["minutes"],
                )
                for each in session.work.spirals
                if each["path"] not in here
            )


def _topic(path: str) -> Topic:
    advice = "Pin the behaviour with a failing test first, and step back after a second attempt."
    return Topic("spiral", path, "implement", f"Spirals recur in {path}", (advice,))


def _cost(attempts: int, minutes: float) -> str:
    return f"{attempts} attempts in {duration(minutes * 60)}"


def _sighting(spiral: Spiral, session: str | None) -> Evidence:
    last, remedy = spiral.last_attempt, None
    subject = one_line(last["subject"], 72)
    if spiral.ended_by:
        how = "by going back, in" if spiral.ending == "went-back" else "with"
        remedy = f'The last one ended {how} {last["commit"][:8]} "{subject}".'
    detail = f"{_cost(len(spiral.attempts), spiral.minutes)}: {subject}"
    topic = _topic(spiral.path)
    return Evidence(topic, last["time"], detail, session, last["commit"], spiral.minutes, remedy)
