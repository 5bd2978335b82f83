"""Evidence from git: where spirals recur, and what ended the last one there."""

import os
from collections.abc import Iterator, Mapping

from vibe_hooks import __version__
from vibe_hooks.clock import DAY
from vibe_hooks.git.log import list_commits
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.measure import Selection, measure
from vibe_hooks.learnings.from_sessions import SPIRAL, spiral_topic
from vibe_hooks.learnings.model import Occurrence
from vibe_hooks.learnings.shelf import Reach, Shelf, load, save
from vibe_hooks.learnings.wording import one_line, spiral_cost
from vibe_hooks.settings import Settings
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.store.journal import state_dir

LOOK_BACK = 90 * DAY
_MOST_NAMED = 3  # an attempt with more new files was a sweep


def spiral_evidence(
    repo: Repository, settings: Settings, now: float, in_hook: bool
) -> list[Occurrence]:
    """Reads only the days that can have changed since the last call.

    A hook knows only the latest amends, so what it finds is kept apart.
    """
    name = "derived-evidence-of-hooks.json" if in_hook else "derived-evidence.json"
    kept_in = os.path.join(state_dir(repo), name)
    earlier = load(kept_in)
    author = repo.own_email()
    rule = ascii((__version__, author, sorted(vars(settings.spiral).items())))
    reach = Reach(repo.commit_id("HEAD") or "", now, rule)
    oldest = _day_start(now - LOOK_BACK)
    since = max(oldest, _unchanged_before(repo, earlier.reach, reach))
    kept = [e for e in earlier.evidence if e.topic.kind == SPIRAL and oldest <= e.time < since]
    found = measure(repo, settings, Selection(since=since, author=author, in_hook=in_hook))
    changed = {commit.id: [c.path for c in commit.changes] for commit in found.commits}
    kept += [_sighting(spiral, changed) for spiral in found.spirals]
    touches = {
        (change.path, _day_start(commit.time)): commit.time
        for commit in found.commits
        for change in commit.changes
    }
    for spiral in found.spirals:
        for attempt in spiral.attempts:
            touches.pop((spiral.path, _day_start(attempt.time)), None)
    evidence = [*kept, *_calm_days(kept, touches)]
    save(kept_in, Shelf(evidence, reach))
    return evidence


def _day_start(time: float) -> float:
    return time - time % DAY


def _unchanged_before(repo: Repository, then: Reach | None, now: Reach) -> float:
    """A day is left for the spirals that were still open. 0 if history was rewritten."""
    if then is None or then.rule != now.rule or not then.head:
        return 0
    if not repo.is_ancestor(then.head):
        return 0
    new = (commit.time for commit in list_commits(repo, [f"{then.head}..HEAD"]))
    return _day_start(min(then.time, now.time, *new) - DAY)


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
        return "Last time the attempts were undone: go back early, with `vibe-hooks rewind`."
    *failed, last = (changed.get(each.commit, each.paths) for each in spiral.attempts)
    new = [path for path in last if not any(path in paths for paths in failed)]
    new = [path for path in new if path != spiral.path]
    if not 0 < len(new) <= _MOST_NAMED:
        return None
    stood = f"the attempt that stood last time ({spiral.last_attempt.commit[:8]})"
    return f"Look early at {', '.join(new)}, which only {stood} changed."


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
