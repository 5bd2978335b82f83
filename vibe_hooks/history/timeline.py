"""One file's touches, attempts and spirals."""

from dataclasses import dataclass, field

from vibe_hooks.git.commits import CODE, Change, Commit
from vibe_hooks.git.log import oldest_touch
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.replay import replay
from vibe_hooks.history.window import LEAD, commits_since
from vibe_hooks.settings import SpiralSettings
from vibe_hooks.signals.episodes import gather
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.store.cache import Cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.signals.attempts import Attempt, Fresh, Rewrite


@dataclass(frozen=True)
class Touch:
    commit: Commit
    change: Change
    attempt: int | None  # which attempt at its lines this was, if it was one
    amended: list["Attempt"]  # the attempts that it took the place of


@dataclass(frozen=True)
class Timeline:
    path: str
    touches: list[Touch] = field(default_factory=list)
    spirals: list[Spiral] = field(default_factory=list)

    @property
    def is_watched(self) -> bool:
        return self.touches[-1].change.kind == CODE


def read_timeline(
    repo: Repository, rule: SpiralSettings, path: str, limit: int, now: float
) -> Timeline:
    """The latest `limit` touches, oldest first, through renames."""
    since = oldest_touch(repo, path, limit)
    if since is None:
        return Timeline(path)
    commits = commits_since(repo, ["HEAD"], since - LEAD)
    ids = {commit.id for commit in commits}
    touches: dict[str, list[Touch]] = {}
    rewrites: list[Rewrite] = []
    with Cache(repo, rule) as cache:
        for commit, found, state in replay(repo, rule, commits, cache):
            rewrites += found
            for change in commit.changes:
                own = touches.setdefault(change.path, [])
                if change.status == "R":
                    own += touches.get(change.old_path, [])
                own.append(_touch(commit, change, state, ids))
    latest = touches.get(path, [])[-limit:]
    shown = {(touch.commit.id, touch.change.path) for touch in latest}
    spirals = gather(rewrites, now, rule.window_minutes)
    return Timeline(path, latest, [s for s in spirals if (s.last_attempt.commit, s.path) in shown])


def _touch(commit: Commit, change: Change, state: "Fresh", ids: set[str]) -> Touch:
    lines = state[change.path]["lines"] if change.kind == CODE and change.path in state else []
    own = (chain for chain in lines if chain and chain["attempts"][-1]["commit"] == commit.id)
    chain = max(own, key=lambda chain: chain["count"], default=None)
    if chain is None:
        return Touch(commit, change, None, [])
    amended: list[Attempt] = []
    for attempt in chain["attempts"][:-1]:
        amended = [] if attempt["commit"] in ids else [*amended, attempt]
    return Touch(commit, change, chain["count"], amended)
