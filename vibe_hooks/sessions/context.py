"""What the advice and the sessions read from a repository. Each source is read once, on use."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from typing import TYPE_CHECKING

from vibe_hooks import clock
from vibe_hooks.git.branches import branch_tips
from vibe_hooks.git.commits import Commit
from vibe_hooks.git.lineage import head_of
from vibe_hooks.git.listings import tracked_files
from vibe_hooks.git.log import list_commits
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.measure import History, Progress, Selection, measure, read_history
from vibe_hooks.history.mutes import Mutes
from vibe_hooks.history.warned import with_verdicts
from vibe_hooks.history.window import LEAD
from vibe_hooks.levels.inference import SPIRAL_DAYS
from vibe_hooks.levels.past_work import PastWork
from vibe_hooks.sessions.model import Figures
from vibe_hooks.sessions.past_commits import RecentHistory, read_recent_history
from vibe_hooks.sessions.turns import AgentTurn, read_turns, spirals_in
from vibe_hooks.settings import Settings
from vibe_hooks.signals.score import WEIGHTS
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.store.derived import derived
from vibe_hooks.store.journal import Journal

if TYPE_CHECKING:
    from vibe_hooks.levels.fix_chance import FixModel

_LOOK_BACK = SPIRAL_DAYS * clock.DAY
_MOST_COMMITS = 500
_MOST_BRANCHES = 20
_METRICS_SPAN = 7 * clock.DAY
_SPIRALS_SETTLE = clock.DAY  # after this, no new commit adds to a spiral


class RepoContext:
    """A repository at one moment: its files, and the recent history of its local branches."""

    def __init__(
        self, repo: Repository, settings: Settings, progress: Progress | None = None
    ) -> None:
        self.repo = repo
        self.settings = settings
        self.now = clock.now()
        self._progress = progress

    @cached_property
    def author(self) -> str | None:
        return self.repo.own_email()

    @cached_property
    def head(self) -> Commit | None:
        """None before the first commit."""
        id = head_of(self.repo)
        if id is None:
            return None
        return next(list_commits(self.repo, [id], 1))

    @cached_property
    def tracked(self) -> frozenset[str]:
        if self.repo.bare:
            return frozenset()
        return frozenset(tracked_files(self.repo))

    @cached_property
    def turns(self) -> list[AgentTurn]:
        return read_turns(self.repo)

    @cached_property
    def _tips(self) -> tuple[str, ...]:
        tips = branch_tips(self.repo)[:_MOST_BRANCHES]
        if self.head:
            tips.insert(0, self.head.id)
        return tuple(dict.fromkeys(tips))

    @cached_property
    def listed(self) -> list[Commit]:
        """The commits that sessions are gathered from, without their changes, which is quick."""
        if not self._tips:
            return []
        latest = list_commits(self.repo, self._tips, _MOST_COMMITS)
        return [commit for commit in latest if commit.time >= self.now - _LOOK_BACK]

    @cached_property
    def history(self) -> History:
        """The same commits, read in full."""
        if not self.listed:
            return History(self.now)
        since = min(commit.last_dated for commit in self.listed)
        selection = Selection(self._tips, since, now=self.now)
        return read_history(self.repo, self.settings, selection, self._progress)

    @cached_property
    def _recent(self) -> RecentHistory:
        head = self.head.id if self.head else None
        return read_recent_history(self.repo, self.settings.spiral, head, self._progress)

    @property
    def past(self) -> PastWork:
        """HEAD's latest commits, with the fixes that followed them."""
        return self._recent.past

    @cached_property
    def fix_model(self) -> "FixModel":
        from vibe_hooks.levels.fix_chance import FixModel

        return FixModel(*self._recent)

    @cached_property
    def spirals(self) -> list[Spiral]:
        """The sure ones among HEAD's latest commits, and those of agents between commits."""
        in_commits = self._spirals_in_commits()
        if in_commits:  # the user may have answered for one since it was read
            in_commits = with_verdicts(in_commits, Mutes(Journal.of(self.repo)))
        return [*(each for each in in_commits if each.sure), *spirals_in(self.turns)]

    def _spirals_in_commits(self) -> Sequence[Spiral]:
        if self.head is None or not self.past.commits:
            return []
        table = derived(self.repo, "recent-spirals", self._rule)
        read_head, read_until, stored = table.get() or ("", 0, [])
        spirals = [Spiral.from_fields(fields) for fields in stored]
        if read_head == self.head.id:
            return spirals

        start = max(self.past.commits[0].time, self.head.time - _LOOK_BACK)
        since = start
        if read_head and self.repo.is_ancestor(read_head):
            since = max(start, read_until - _SPIRALS_SETTLE)
        spirals = [each for each in spirals if start <= each.last_attempt.time < since]
        selection = Selection((self.head.id,), since - LEAD, now=self.head.last_dated)
        found = read_history(self.repo, self.settings, selection, self._progress)
        spirals += [
            each for each in found.spirals + found.unsure if each.last_attempt.time >= since
        ]
        table.put("", (self.head.id, self.head.time, [each.fields() for each in spirals]))
        return spirals

    def week_metrics(self) -> Figures:
        """The nine metrics of the user's last week, as of the full hour or the last commit."""
        until = self.now // clock.HOUR * clock.HOUR
        if self.head:
            until = min(self.now, max(until, self.head.last_dated))
        stamp = (self._rule, self.head and self.head.id, self.author, until)
        table = derived(self.repo, "week-metrics", stamp)
        metrics: Figures | None = table.get()
        if metrics is None:
            selection = Selection(since=until - _METRICS_SPAN, now=until, author=self.author)
            found = measure(self.repo, self.settings, selection)
            metrics = asdict(found.messages)
            metrics |= {name: getattr(found.score, name) for name in WEIGHTS}
            table.put("", metrics)
        return metrics

    @property
    def _rule(self) -> object:
        return sorted(vars(self.settings.spiral).items())
