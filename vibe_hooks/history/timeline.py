"""One file's touches, attempts and spirals."""

from dataclasses import dataclass, field

from vibe_hooks.git.commits import Change, Commit
from vibe_hooks.git.file_history import oldest_touch
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.mutes import Mutes
from vibe_hooks.history.replay import replay
from vibe_hooks.history.warned import with_verdicts, with_warned
from vibe_hooks.history.window import LEAD, commits_since
from vibe_hooks.settings import SpiralSettings
from vibe_hooks.signals.detector import gather, is_news
from vibe_hooks.signals.paths import WATCHED
from vibe_hooks.signals.silence import why_silent
from vibe_hooks.signals.spirals import Attempt, Spiral
from vibe_hooks.signals.trails import Trail
from vibe_hooks.store.cache import Cache
from vibe_hooks.store.journal import Journal


@dataclass(frozen=True)
class Touch:
    """One commit's change to the file."""

    commit: Commit
    change: Change
    attempt: int | None  # which attempt at its problem this was, if it was one
    amended: list[Attempt]  # the attempts that it took the place of
    silence: str | None  # why it had no warning, where one might be expected


@dataclass(frozen=True)
class Timeline:
    """The latest touches of a file, and the spirals that they are part of."""

    path: str
    touches: list[Touch] = field(default_factory=list)
    spirals: list[Spiral] = field(default_factory=list)

    @property
    def is_watched(self) -> bool:
        return self.touches[-1].change.role in WATCHED


def read_timeline(
    repo: Repository, rule: SpiralSettings, path: str, limit: int, now: float
) -> Timeline:
    """The latest `limit` touches, oldest first, through renames."""
    since = oldest_touch(repo, path, limit)
    if since is None:
        return Timeline(path)
    commits = commits_since(repo, ["HEAD"], since - LEAD)
    touches: dict[str, list[Touch]] = {}
    trails: list[Trail] = []
    with Cache(repo, rule) as cache:
        for commit, found in replay(repo, rule, commits, cache):
            trails += filter(is_news, found)
            for change in commit.changes:
                own = touches.setdefault(change.path, [])
                if change.status == "R":
                    own += touches.get(change.old_path, [])
                own.append(_touch(commit, change, found, own, rule))
    latest = touches.get(path, [])[-limit:]
    shown = {(touch.commit.id, touch.change.path) for touch in latest}
    shown |= {(each.commit, touch.change.path) for touch in latest for each in touch.amended}

    def is_shown(spiral: Spiral) -> bool:
        return any((each.commit, name) in shown for each in spiral.attempts for name in each.paths)

    journal = Journal.of(repo)
    spirals = with_warned(gather(trails, now, rule), journal, now, in_hook=False)
    return Timeline(path, latest, with_verdicts(filter(is_shown, spirals), Mutes(journal)))


def _touch(
    commit: Commit, change: Change, found: list[Trail], earlier: list[Touch], rule: SpiralSettings
) -> Touch:
    own = [trail for trail in found if change.path in trail.last.hunks]
    trail, number = None, None
    if own:
        trail, number = own[-1], own[-1].count
    amended = [each.last.attempt for each in own[:-1]]
    times = [attempt.time for attempt in amended]
    for touch in earlier[-rule.attempts :]:
        if touch.commit.author == commit.author:
            times += [touch.commit.time, *(attempt.time for attempt in touch.amended)]
    silence = None
    if change.role in WATCHED:
        silence = why_silent(commit, trail, times, rule)
    return Touch(commit, change, number, amended, silence)
