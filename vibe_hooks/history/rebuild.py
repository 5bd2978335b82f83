"""Derives the cache again, from history and the journal."""

from vibe_hooks.clock import DAY
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.catch_up import CatchUp
from vibe_hooks.history.changes import ChangeReader
from vibe_hooks.history.window import commits_since
from vibe_hooks.settings import SpiralSettings
from vibe_hooks.store import derived
from vibe_hooks.store.cache import MAX_COMMITS, Cache
from vibe_hooks.store.journal import Journal

_DAYS = 45  # a week's report, its baseline, and some room


def rebuild(repo: Repository, rule: SpiralSettings, now: float) -> int:
    """Return how many commits were read."""
    derived.clear(repo)
    commits = commits_since(repo, ["HEAD"], now - _DAYS * DAY)[-MAX_COMMITS:]
    with Cache(repo, rule, create=True) as cache:
        if not cache.is_usable:
            raise VibeError(
                f"cannot write the cache in {derived.FOLDER}. Make it a real, writable folder of "
                "a work tree; until then the hook reads git each time."
            )
        reader = ChangeReader(repo, rule, cache)
        if filled := list(reader.fill(commits)):
            CatchUp(repo, rule, reader, cache, Journal.of(repo)).after(filled[-1])
    return len(commits)
