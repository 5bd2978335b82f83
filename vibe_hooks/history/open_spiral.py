"""The spiral that the user is in now. Its cost does not grow, so hooks may ask."""

from __future__ import annotations

from vibe_hooks.git.log import list_commits
from vibe_hooks.history.catch_up import CatchUp
from vibe_hooks.history.changes import ChangeReader
from vibe_hooks.history.mutes import Mutes
from vibe_hooks.signals.detector import gather
from vibe_hooks.store.cache import Cache
from vibe_hooks.store.journal import Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.settings import SpiralSettings
    from vibe_hooks.signals.spirals import Spiral


def open_spiral(
    repo: Repository, rule: SpiralSettings, now: float, revision: str = "HEAD"
) -> Spiral | None:
    """The user's latest spiral on this branch, if it can still go on and was no false alarm."""
    tip = repo.commit_id(revision)
    if tip is None:
        return None
    journal = Journal.of(repo)
    with Cache(repo, rule) as cache:
        reader = ChangeReader(repo, rule, cache)
        catch_up = CatchUp(repo, rule, reader, cache, journal)
        state = catch_up.cached([tip]).get(tip)
        if state is None:
            (commit,) = reader.fill(list(list_commits(repo, [tip], 1)))
            state = catch_up.after(commit)
    spirals = [spiral for spiral in gather(state, now, rule) if spiral.is_open]
    if not spirals:
        return None
    mutes, author = Mutes(journal, recent=True), repo.own_email()
    own = [each for each in spirals if each.author == author and not mutes.is_wrong(each)]
    return max(reversed(own), key=lambda spiral: spiral.last_attempt.time, default=None)
