"""post-commit: take in the new commit, and warn if the attempts before it have failed."""

from __future__ import annotations

from vibe_hooks.git.head import Head
from vibe_hooks.git.repository import Repository
from vibe_hooks.hooks.dispatch import say
from vibe_hooks.text import printable


def run(_args: list[str]) -> int:
    repo = Repository.discover(in_hook=True)
    if repo.is_rebasing():
        return 0  # the next commit catches up
    head = Head(repo)
    from vibe_hooks.history.new_commit import NewCommit
    from vibe_hooks.store.parsed_settings import hook_settings
    from vibe_hooks.store.registry import remember

    settings, problems = hook_settings(repo)
    remember(repo)
    commit = NewCommit(repo, head, settings.spiral)
    if trail := commit.take_in():
        from vibe_hooks.history.warned import earlier_spirals
        from vibe_hooks.installation import own_command
        from vibe_hooks.render.warning import reminder, warning
        from vibe_hooks.signals.trails import WARNING
        from vibe_hooks.store.journal import Journal

        spiral = trail.spiral()
        if trail.says == WARNING:
            say(warning(spiral, earlier_spirals(Journal.of(repo), spiral), own_command()))
        else:
            say(reminder(spiral))
    for problem in [*problems, *commit.problems][:1]:
        say(f"vibe-hooks: {printable(str(problem))}")
    return 0
