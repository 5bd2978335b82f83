"""Evidence from git: where spirals recur, and what ended them."""

from collections.abc import Iterator, Mapping

from vibe_hooks.clock import DAY, day
from vibe_hooks.git.log import list_commits
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.measure import Selection, measure
from vibe_hooks.learnings.from_sessions import spiral_topic
from vibe_hooks.learnings.model import Occurrence, as_document, from_document
from vibe_hooks.learnings.wording import one_line, spiral_cost
from vibe_hooks.settings import Settings
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.store.derived import derived

LOOK_BACK = 90 * DAY
_MOST_NAMED = 3  # an attempt with more new files was a sweep


def spiral_evidence(
    repo: Repository, settings: Settings, now: float, in_hook: bool
) -> list[Occurrence]:
    """Reads only the days that can have changed since the last call.

    A hook knows only the latest amends, so what it finds is kept apart.
    """
    author = repo.own_email()
    name = "spiral-evidence"
    if in_hook:
        name += "-of-hooks"
    table = derived(repo, name, stamp=(author, sorted(vars(settings.spiral).items())))
    read_head, read_at, earlier = table.get() or ("", 0, as_document([]))
    head = repo.commit_id("HEAD") or ""
    oldest = _day_start(now - LOOK_BACK)
    since = max(oldest, _unchanged_before(repo, read_head, min(read_at, now)))
    kept = [each for each in from_document(earlier) if oldest <= each.time < since]
    found = measure(repo, settings, Selection(since=since, author=author, in_hook=in_hook))
    changed = {commit.id: [c.path for c in commit.changes] for commit in found.commits}
    kept += [_sighting(spiral, changed) for spiral in found.spirals if spiral.sure]
    touches = {
        (change.path, _day_start(commit.time)): commit.time
        for commit in found.commits
        for change in commit.changes
    }
    for spiral in found.spirals:
        for attempt in spiral.attempts:
            touches.pop((spiral.path, _day_start(attempt.time)), None)
    evidence = [*kept, *_calm_days(kept, touches)]
    table.put("", (head, now, as_document(evidence)))
    return evidence


def _day_start(time: float) -> float:
    return time - time % DAY


def _unchanged_before(repo: Repository, read_head: str, read_at: float) -> float:
    """A day is left for the spirals that were still open. 0 if history was rewritten."""
    if not read_head or not repo.is_ancestor(read_head):
        return 0
    new = [commit.time for commit in list_commits(repo, [f"{read_head}..HEAD"])]
    return _day_start(min([read_at, *new]) - DAY)


def _calm_days(
    seen: list[Occurrence], touches: dict[tuple[str, float], int]
) -> Iterator[Occurrence]:
    """A day's work on such a file without a spiral speaks against the learning."""
    paths = {each.topic.key for each in seen if not each.against}
    for (path, _), time in touches.items():
        if path in paths:
            yield Occurrence(spiral_topic(path), time, against=True)


def _remedy(spiral: Spiral, changed: Mapping[str, list[str]]) -> str | None:
    """What the attempt that stood did that the others had not, if that can be told."""
    if spiral.is_open:
        return None
    if spiral.ending == "went-back":
        return None  # undoing the attempts ended the spiral, but mended nothing
    *failed, last = (changed.get(each.commit, each.paths) for each in spiral.attempts)
    new = [path for path in last if not any(path in paths for paths in failed)]
    new = [path for path in new if path != spiral.path]
    if not 0 < len(new) <= _MOST_NAMED:
        return None
    ending = f"{spiral.last_attempt.commit[:8]} on {day(spiral.last_attempt.time)}"
    return f"One of them ended with {ending}, the only attempt that changed {', '.join(new)}."


def _sighting(spiral: Spiral, changed: Mapping[str, list[str]]) -> Occurrence:
    last = spiral.last_attempt
    return Occurrence(
        spiral_topic(spiral.path),
        last.time,
        f"{spiral_cost(spiral.count, spiral.minutes)}: {one_line(last.subject, 72)}",
        commit=last.commit,
        minutes=spiral.minutes,
        remedy=_remedy(spiral, changed),
    )
