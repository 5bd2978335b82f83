"""Evidence from git: where spirals recur, and which commit ended the last one there."""

from collections.abc import Iterator

from vibe_hooks import __version__
from vibe_hooks.clock import DAY
from vibe_hooks.git.log import list_commits
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.measure import Selection, measure
from vibe_hooks.learnings.from_sessions import SPIRAL, spiral_topic
from vibe_hooks.learnings.model import Evidence
from vibe_hooks.learnings.shelf import Reach, Shelf
from vibe_hooks.learnings.wording import one_line, spiral_cost
from vibe_hooks.settings import Settings
from vibe_hooks.signals.spirals import Spiral

LOOK_BACK = 90 * DAY


def spiral_evidence(repo: Repository, settings: Settings, earlier: Shelf, now: float) -> Shelf:
    """Reads only the days that can have changed since `earlier` was derived."""
    author = repo.own_email()
    rule = ascii((__version__, author, sorted(vars(settings.spiral).items())))
    reach = Reach(repo.commit_id("HEAD") or "", now, rule)
    oldest = _day_start(now - LOOK_BACK)
    since = max(oldest, _unchanged_before(repo, earlier.reach, reach))
    kept = [e for e in earlier.evidence if e.topic.kind == SPIRAL and oldest <= e.time < since]
    found = measure(repo, settings, Selection(since=since, author=author))
    kept += map(_sighting, found.spirals)
    touches = {
        (change.path, _day_start(commit.time)): commit.time
        for commit in found.commits
        for change in commit.changes
    }
    for spiral in found.spirals:
        for attempt in spiral.attempts:
            touches.pop((spiral.path, _day_start(attempt.time)), None)
    return Shelf([*kept, *_calm_days(kept, touches)], reach)


def _day_start(time: float) -> float:
    return time - time % DAY


def _unchanged_before(repo: Repository, then: Reach | None, now: Reach) -> float:
    """A day is left for the spirals that were still open. 0 if history was rewritten."""
    if then is None or then.rule != now.rule or not then.head:
        return 0
    if repo.ask("merge-base", "--is-ancestor", "--end-of-options", then.head, "HEAD") is None:
        return 0
    new = (commit.time for commit in list_commits(repo, [f"{then.head}..HEAD"]))
    return _day_start(min(then.time, now.time, *new) - DAY)


def _calm_days(seen: list[Evidence], touches: dict[tuple[str, float], int]) -> Iterator[Evidence]:
    """A day's work on such a file without a spiral speaks against the learning."""
    paths = {each.topic.key for each in seen if not each.against}
    for (path, _), time in touches.items():
        if path in paths:
            yield Evidence(spiral_topic(path), time, against=True)


def _sighting(spiral: Spiral) -> Evidence:
    last, remedy = spiral.last_attempt, None
    subject = one_line(last.subject, 72)
    if spiral.ended_by:
        how = "by going back, in" if spiral.ending == "went-back" else "with"
        remedy = f'The last one ended {how} {last.commit[:8]} "{subject}".'
    return Evidence(
        spiral_topic(spiral.path),
        last.time,
        f"{spiral_cost(len(spiral.attempts), spiral.minutes)}: {subject}",
        commit=last.commit,
        minutes=spiral.minutes,
        remedy=remedy,
    )
