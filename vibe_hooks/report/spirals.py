"""The spirals that a report lists, from commits and from agents, sorted by what is known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from vibe_hooks.clock import MINUTE
from vibe_hooks.git.commits import Commit
from vibe_hooks.git.file_history import out_of_history
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.agent_logs.spirals import agent_spirals
from vibe_hooks.history.measure import History
from vibe_hooks.history.mutes import Mutes
from vibe_hooks.history.open_spiral import open_spirals
from vibe_hooks.history.warned import with_verdicts
from vibe_hooks.report.scope import Scope
from vibe_hooks.settings import SpiralSettings
from vibe_hooks.signals.paths import matcher
from vibe_hooks.signals.renames import Renames
from vibe_hooks.signals.spirals import Attempt, Spiral
from vibe_hooks.store.journal import Journal

_WITHHELD = "(amended or squashed away)"


@dataclass(frozen=True)
class Spirals:
    """Only the `sure` ones count as time lost. The `wrong` ones have proved to be no spirals."""

    sure: list[Spiral] = field(default_factory=list)
    unsure: list[Spiral] = field(default_factory=list)
    wrong: list[Spiral] = field(default_factory=list)


def read_spirals(repo: Repository, rule: SpiralSettings, scope: Scope, history: History) -> Spirals:
    """Those that reach into the period. They name their files as those are called now."""
    commits = [commit for commit in history.commits if scope.covers(commit.time)]
    mutes = Mutes(Journal.of(repo))
    of_agents = with_verdicts(_between_commits(repo, rule, scope), mutes)
    spirals = _in_period([*history.spirals, *history.unsure, *of_agents], scope, commits)
    if scope.own and scope.is_current and any(spiral.is_open for spiral in spirals):
        spirals = _open_as_in_status(spirals, open_spirals(repo, rule, scope.now))
    spirals = _without_secrets(repo, spirals, history.commits)
    renames = Renames(commits)
    found = Spirals()
    for spiral in spirals:
        names = [renames.latest(path, spiral.attempts[0].time) for path in spiral.paths]
        spiral = spiral.replace(paths=list(dict.fromkeys(names)))
        if mutes.is_wrong(spiral):
            found.wrong.append(spiral)
        elif spiral.sure:
            found.sure.append(spiral)
        else:
            found.unsure.append(spiral)
    return found


def _between_commits(repo: Repository, rule: SpiralSettings, scope: Scope) -> Iterator[Spiral]:
    """The spirals of the user's agents, as they stood at the report's end. No range holds them."""
    if scope.is_excerpt or (scope.author and not scope.own):
        return
    author, is_chosen = repo.own_email() or "", matcher(scope.paths)
    for spiral in agent_spirals(repo, scope.spirals_since or 0, scope.now):
        past = [attempt for attempt in spiral.attempts if attempt.time <= scope.now]
        if not past or (scope.paths and not any(map(is_chosen, spiral.paths))):
            continue
        if later := len(spiral.attempts) - len(past):
            count = spiral.count - later
            spiral = spiral.replace(attempts=past, count=count, is_open=True, outcome="")
        is_recent = scope.now - past[-1].time < rule.window_minutes * MINUTE
        yield spiral.replace(author=author, is_open=spiral.is_open and is_recent)


def _in_period(spirals: Sequence[Spiral], scope: Scope, commits: Sequence[Commit]) -> list[Spiral]:
    start, end = scope.since or 0, scope.now
    if scope.is_excerpt:  # the journal also holds the spirals of later work
        end = min(end, max((commit.last_dated for commit in commits), default=0))
    return [each for each in spirals if each.warned_at <= end and each.last_attempt.time >= start]


def _open_as_in_status(spirals: Sequence[Spiral], in_status: Sequence[Spiral]) -> list[Spiral]:
    """One on another branch, or one that only a log knows of, has no way out from here."""
    begun = {(spiral.source, spiral.attempts[0].time) for spiral in in_status}
    return [
        spiral.replace(is_open=spiral.is_open and (spiral.source, spiral.attempts[0].time) in begun)
        for spiral in spirals
    ]


def _without_secrets(
    repo: Repository, spirals: list[Spiral], in_history: Sequence[Commit]
) -> list[Spiral]:
    """A commit may have been amended away for a secret in its subject, which no scanner knows."""
    named = {attempt.commit for spiral in spirals for attempt in spiral.attempts if attempt.commit}
    gone = out_of_history(repo, named - {commit.id for commit in in_history})

    def cleaned(each: Attempt) -> Attempt:
        if each.commit not in gone:
            return each
        return Attempt(each.time, each.paths, _WITHHELD, each.commit, each.parent)

    return [spiral.replace(attempts=list(map(cleaned, spiral.attempts))) for spiral in spirals]
