"""Runs the detector over commits that are already made. Changes no state."""

from __future__ import annotations

from vibe_hooks.clock import DAY
from vibe_hooks.git.log import list_commits, parents_first
from vibe_hooks.git.patches import touching
from vibe_hooks.history.changes import ChangeReader
from vibe_hooks.signals import amends
from vibe_hooks.signals.detector import Detector
from vibe_hooks.signals.episodes import gather
from vibe_hooks.store.journal import Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from vibe_hooks.git.commits import Commit
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.settings import SpiralSettings
    from vibe_hooks.signals.attempts import Chain, Fresh, Rewrite
    from vibe_hooks.signals.spirals import Spiral
    from vibe_hooks.store.cache import Cache

# How far a warning looks back for earlier spirals in its file.
_RECALL_DAYS = 90
_RECALL_COMMITS = 1000
_RECALL_TOUCHES = 60


def replay(
    repo: Repository, rule: SpiralSettings, commits: Sequence[Commit], cache: Cache | None = None
) -> Iterator[tuple[Commit, list[Rewrite], Fresh]]:
    """Each commit with its changes filled in, its rewrites and the state after it."""
    reader = ChangeReader(repo, rule, cache)
    recorded = amends.Amends(Journal.of(repo).read(amends.KIND))
    detector = Detector(commits, rule, reader.bridge, recorded)
    for commit in reader.fill(commits):
        yield commit, detector.feed(commit), detector.states[commit.id]


def earlier_spirals(
    repo: Repository, rule: SpiralSettings, path: str, chain: Chain, cache: Cache
) -> list[Spiral]:
    """The author's recent spirals in this file that ended before this chain began."""
    began = chain["attempts"][0]["time"]
    recent = [
        commit
        for commit in list_commits(repo, ["HEAD"], _RECALL_COMMITS)
        if commit.author == chain["author"] and 0 < began - commit.time < _RECALL_DAYS * DAY
    ]
    ids = touching(repo, [commit.id for commit in recent], path) if recent else set()
    touches = [commit for commit in parents_first(recent) if commit.id in ids][-_RECALL_TOUCHES:]
    # Only these commits are read, so each follows on the one before; the bridge fills the gaps.
    for number, commit in enumerate(touches):
        commit.parents = [touches[number - 1].id] if number else []
    found = (each for _, rewrites, _ in replay(repo, rule, touches, cache) for each in rewrites)
    return gather((each for each in found if each["path"] == path), float("inf"), 0)
