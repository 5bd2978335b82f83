"""post-commit: take in the new commit, and warn if it is one more attempt at the same lines."""

from __future__ import annotations

from vibe_hooks.git.repository import Repository
from vibe_hooks.history.new_commit import NewCommit
from vibe_hooks.hooks.dispatch import say
from vibe_hooks.store.cache import Cache
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.parsed_settings import hook_settings
from vibe_hooks.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.settings import SpiralSettings
    from vibe_hooks.signals.attempts import Rewrite


def run(_args: list[str]) -> int:
    repo = Repository.discover(in_hook=True)
    if repo.is_rebasing():
        return 0  # the next commit catches up
    commit = NewCommit(repo)
    settings, problems = hook_settings(repo)
    with Cache(repo, settings.spiral, create=True) as cache:
        rewrites = commit.take_in(settings.spiral, cache, Journal.of(repo))
        due = [rewrite for rewrite in rewrites if rewrite["warn"]]
        if due:
            _warn(repo, settings.spiral, due, cache)
    for problem in [*problems, *commit.problems][:1]:
        say(f"vibe-hooks: {printable(str(problem))}")
    return 0


def _warn(repo: Repository, rule: SpiralSettings, due: list[Rewrite], cache: Cache) -> None:
    from vibe_hooks.history.mutes import Mutes
    from vibe_hooks.history.replay import earlier_spirals
    from vibe_hooks.installation import own_command
    from vibe_hooks.render.warning import warning

    mutes = Mutes(Journal.of(repo))
    due = sorted(
        (each for each in due if not mutes.covers(each["chain"])), key=lambda r: r["repeat"]
    )
    if due:
        path, chain = due[0]["path"], due[0]["chain"]
        earlier = [] if due[0]["repeat"] else earlier_spirals(repo, rule, path, chain, cache)
        say(warning(due, earlier, own_command()))
