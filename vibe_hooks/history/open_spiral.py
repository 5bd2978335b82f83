"""The one answer to which spirals are open. Its cost does not grow, so hooks may ask."""

from __future__ import annotations

from vibe_hooks import clock
from vibe_hooks.git.log import list_commits
from vibe_hooks.history.agent_spirals import OPEN, recent_agent_spirals, set_outcome
from vibe_hooks.history.catch_up import CatchUp
from vibe_hooks.history.changes import ChangeReader
from vibe_hooks.history.mutes import PASSED, REOPENED, REWOUND, Mutes
from vibe_hooks.history.reworks import with_reworks
from vibe_hooks.settings import load_settings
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
    """The one that commands work on: open, or else just rewound and not solved yet.

    Of several it is the latest that the user has not muted.
    """
    spirals = _current_spirals(repo, rule, now)
    if not spirals:
        return None
    mutes = Mutes(Journal.of(repo), recent=True)
    return max(reversed(spirals), key=lambda each: (each.is_open, not mutes.was_muted(each)))


def _current_spirals(repo: Repository, rule: SpiralSettings, now: float) -> list[Spiral]:
    mutes = Mutes(Journal.of(repo), recent=True)
    of_agents = recent_agent_spirals(repo, now)
    found = [spiral for spiral in of_agents if spiral.outcome in (OPEN, REWOUND)]
    of_commits = commit_spirals(repo, rule, now)
    for spiral in of_commits:
        if still_open(spiral, mutes) and not _agent_saw_it_pass(spiral, of_agents):
            found.append(spiral)
    if mutes.has_endings and _is_a_revert(repo):
        of_commits += commit_spirals(repo, rule, now, "HEAD^")  # committing a rewind solves nothing
    for spiral in of_commits:
        if mutes.closed_as(spiral) == REWOUND and mutes.count_when_closed(spiral) == spiral.count:
            found.append(spiral.replace(is_open=False, went_back=True, outcome=REWOUND))
    settled = []
    for spiral in found:
        if mutes.is_confirmed(spiral):
            settled.append(spiral.replace(sure=True))
        elif not mutes.is_wrong(spiral):
            settled.append(spiral)
    return sorted(settled, key=lambda spiral: spiral.last_attempt.time)


def _agent_saw_it_pass(spiral: Spiral, of_agents: list[Spiral]) -> bool:
    """An agent that commits its attempts is in a spiral of each kind, and one check ends both."""
    for other in of_agents:
        is_same = other.path == spiral.path and other.last_attempt.time >= spiral.attempts[-2].time
        if is_same and other.outcome == PASSED:
            return True
    return False


def _is_a_revert(repo: Repository) -> bool:
    head = repo.commit_id("HEAD")
    if head is None:
        return False
    (commit,) = list_commits(repo, [head], 1)
    return commit.subject.lower().startswith(("revert", "rewind"))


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
        return [with_reworks(repo, reader, each) for each in spirals if each.author == author]


def end_spiral(repo: Repository, spiral: Spiral, outcome: str) -> None:
    """Record `REWOUND` or `PASSED`, or take that back with `REOPENED`.

    It goes for the other kind of spiral in the same file too, which holds the same attempts.
    """
    ended = [spiral]
    for other in _current_spirals(repo, load_settings(repo.root).spiral, clock.now()):
        if other.source != spiral.source and other.path == spiral.path:
            ended.append(other)
    for each in ended:
        if each.source != AGENT:
            Mutes(Journal.of(repo), recent=True).close(each, outcome)
        elif outcome == REOPENED:
            set_outcome(repo, each, OPEN)
        else:
            set_outcome(repo, each, outcome)
