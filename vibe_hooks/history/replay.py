"""Runs the detector over commits that are already made. Changes no state."""

from collections.abc import Iterator, Sequence

from vibe_hooks.git.commits import Commit
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.changes import ChangeReader
from vibe_hooks.settings import SpiralSettings
from vibe_hooks.signals.amends import Amends
from vibe_hooks.signals.detector import Detector
from vibe_hooks.signals.trails import Trail
from vibe_hooks.store.cache import Cache
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.kinds import AMEND, STEPS


def detector_for(
    repo: Repository, rule: SpiralSettings, commits: Sequence[Commit], *, in_hook: bool = False
) -> Detector:
    """One that knows what the commit hook has seen: all of it or, `in_hook`, the latest."""
    journal = Journal.of(repo)
    if in_hook:
        records = journal.recent(STEPS, AMEND)
    else:
        records = journal.read(STEPS, AMEND)
    return Detector(commits, rule, Amends(records))


def replay(
    repo: Repository, rule: SpiralSettings, commits: Sequence[Commit], cache: Cache | None = None
) -> Iterator[tuple[Commit, list[Trail]]]:
    """Each commit with its changes filled in, and the trails of its attempts."""
    detector = detector_for(repo, rule, commits)
    for commit in ChangeReader(repo, rule, cache).fill(commits):
        yield commit, detector.feed(commit)
