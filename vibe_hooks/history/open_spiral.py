"""The one answer to which spirals are open. Its cost does not grow, so hooks may ask."""

from __future__ import annotations

from vibe_hooks.git.log import list_commits
from vibe_hooks.history.agent_spirals import OPEN, current_agent_spirals, set_outcome
from vibe_hooks.history.catch_up import CatchUp
from vibe_hooks.history.changes import ChangeReader
from vibe_hooks.history.mutes import REOPENED, REWOUND, Mutes
from vibe_hooks.signals.detector import gather
from vibe_hooks.signals.spirals import AGENT
from vibe_hooks.store.cache import Cache
from vibe_hooks.store.journal import Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.settings import SpiralSettings
    from vibe_hooks.signals.spirals import Spiral


def still_open(spiral: Spiral, mutes: Mutes) -> bool:
    """Whether it can go on, was no false alarm, has not been rewound and its check not passed."""
    return spiral.is_open and not mutes.is_wrong(spiral) and mutes.closed_as(spiral) is None


def open_spirals(repo: Repository, rule: SpiralSettings, now: float) -> list[Spiral]:
    """The user's on this branch and the agents' in this work tree, the latest last."""
    return [spiral for spiral in _current_spirals(repo, rule, now) if spiral.is_open]


def open_spiral(repo: Repository, rule: SpiralSettings, now: float) -> Spiral | None:
    spiral = current_spiral(repo, rule, now)
    if spiral is None or not spiral.is_open:
        return None
    return spiral


def current_spiral(repo: Repository, rule: SpiralSettings, now: float) -> Spiral | None:
    """The latest one, which is either open or has just been rewound and is not solved yet."""
    spirals = _current_spirals(repo, rule, now)
    if not spirals:
        return None
    return max(reversed(spirals), key=lambda spiral: spiral.is_open)


def _current_spirals(repo: Repository, rule: SpiralSettings, now: float) -> list[Spiral]:
    mutes = Mutes(Journal.of(repo), recent=True)
    found = current_agent_spirals(repo, now)
    for spiral in commit_spirals(repo, rule, now):
        if still_open(spiral, mutes):
            found.append(spiral)
        elif mutes.closed_as(spiral) == REWOUND and mutes.count_when_closed(spiral) == spiral.count:
            found.append(spiral.replace(is_open=False, went_back=True, outcome=REWOUND))
    settled = []
    for spiral in found:
        if mutes.is_confirmed(spiral):
            settled.append(spiral.replace(sure=True))
        elif not mutes.is_wrong(spiral):
            settled.append(spiral)
    return sorted(settled, key=lambda spiral: spiral.last_attempt.time)


def commit_spirals(
    repo: Repository, rule: SpiralSettings, now: float, revision: str = "HEAD"
) -> list[Spiral]:
    """The user's spirals up to that commit which, by history alone, can still go on."""
    tip = repo.commit_id(revision)
    if tip is None:
        return []
    with Cache(repo, rule) as cache:
        reader = ChangeReader(repo, rule, cache)
        catch_up = CatchUp(repo, rule, reader, cache, Journal.of(repo))
        state = catch_up.cached([tip]).get(tip)
        if state is None:
            (commit,) = reader.fill(list(list_commits(repo, [tip], 1)))
            state = catch_up.after(commit)
    spirals = [spiral for spiral in gather(state, now, rule) if spiral.is_open]
    if not spirals:
        return []
    author = repo.own_email()
    return [spiral for spiral in spirals if spiral.author == author]


def end_spiral(repo: Repository, spiral: Spiral, outcome: str) -> None:
    """Record `REWOUND` or `PASSED`, or take that back with `REOPENED`."""
    if spiral.source != AGENT:
        Mutes(Journal.of(repo), recent=True).close(spiral, outcome)
    elif outcome == REOPENED:
        set_outcome(repo, spiral, OPEN)
    else:
        set_outcome(repo, spiral, outcome)
