"""What a reader must know before trusting a report, and why one is empty."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from vibe_hooks import clock
from vibe_hooks.git.branches import tips_of_work
from vibe_hooks.git.commits import Commit
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.measure import History
from vibe_hooks.history.window import commits_since, latest_before
from vibe_hooks.installation import own_command
from vibe_hooks.report.scope import Scope
from vibe_hooks.text import counted, shell_word

UNSHALLOW = "git fetch --unshallow"


@dataclass(frozen=True)
class Notice:
    """A remark above the report. `message` holds no text from a repository."""

    kind: str
    message: str
    command: str | None = None  # the way forward
    repository: str | None = None  # the one of many that it is about

    @property
    def spoils_score(self) -> bool:
        return self.kind in ("shallow-clone", "missing-content", "left-out")


def gaps_in_clone(
    repo: Repository, scope: Scope, history: History, commits: Sequence[Commit]
) -> Iterator[Notice]:
    if history.cut_at is not None and history.cut_at >= (scope.since or 0):
        message = "History is cut: this is a shallow clone, so the figures cover only a part."
        yield Notice("shallow-clone", message, UNSHALLOW)
        return
    if repo.shallow_boundary() and (history.cut_at is not None or not commits):
        message = "This is a shallow clone. The period is whole, but the history before it is cut."
        yield Notice("shallow-baseline", message, UNSHALLOW)
    if unread := sum(commit.unread for commit in commits):
        message = f"{counted(unread, 'commit')} could not be read: this clone lacks their content."
        yield Notice("missing-content", message + " Use a clone without --filter.")


def why_empty(repo: Repository, scope: Scope) -> Notice:
    if scope.range:
        revisions, place = [scope.range], "range"
    else:
        revisions, place = tips_of_work(repo, scope.author or repo.own_email()), "period"
    if not revisions:
        return Notice("no-commits", "There are no commits yet. Make a few, and ask again.")
    if scope.paths:
        return Notice("no-commits", f"No commits in this {place} touch these paths.")
    listed = commits_since(repo, revisions, scope.since)
    others = sum(scope.covers(c.time) and not c.is_merge for c in listed)
    again = " ".join([own_command(), "report", *map(shell_word, filter(None, [scope.range]))])
    if others:
        who = "You have" if scope.own else "This author has"
        message = f"{who} no commits in this {place}. Others have {others:,}; to see them, run:"
        if not scope.own and "@" not in (scope.author or ""):
            message = f"--author takes an email address, not a name. {message}"
        return Notice("no-commits", message, f"{again} --all-authors{_period(scope)}")
    if scope.range:
        return Notice("no-commits", "There are no commits in this range.")
    latest = latest_before(repo, revisions, scope.now)
    if not latest:  # with the time of day, as a date alone means its start
        return Notice("no-commits", f"There are no commits before {clock.iso(scope.now)}.")
    whose = " --all-authors"
    if scope.author == latest.author and scope.own:
        whose = ""
    elif scope.author == latest.author:
        whose = f" --author {shell_word(scope.author)}"
    until = clock.day(latest.time + clock.DAY)
    message = "There are no commits in this period. For the latest week that has some, run:"
    return Notice("no-commits", message, f"{again}{whose} --until {until}")


def _period(scope: Scope) -> str:
    """The options that give this period again, where it is not the default one."""
    until = ""
    if not scope.is_current:
        until = f" --until {clock.iso(scope.now)}"
    if scope.since is None or (scope.is_week and not scope.range):
        return until
    return f" --since {clock.iso(scope.since)}{until}"
