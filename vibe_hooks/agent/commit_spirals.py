"""The spiral warning for a commit that the agent has just made, whatever became of git's output."""

from __future__ import annotations

from vibe_hooks.git.head import Head
from vibe_hooks.history.new_commit import NewCommit
from vibe_hooks.store.journal import Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.context import HookContext
    from vibe_hooks.git.repository import Repository


def before_commit(context: HookContext) -> None:
    if context.repo:
        head = context.repo.commit_id("HEAD")
        with context.memory as memory:
            memory.session["head"] = head


def after_commit(context: HookContext) -> str | None:
    repo = context.repo
    head = repo and repo.commit_id("HEAD")
    if not repo or not head or repo.is_rebasing():
        return None
    with context.memory as memory:
        # Without a look beforehand, only the command's success tells that it made this commit.
        before = memory.session.get("head", None if context.event.exit_status == 0 else head)
        memory.session["head"] = head
    if head == before:
        return None
    texts = [_spiral_warning(context, repo)]
    if context.event.git_hooks_are_off:
        from vibe_hooks.agent.claims import committed_findings

        texts.append(committed_findings(context, repo, head))
    elif "vibe-hooks: spiral" in context.event.output:  # git's own hook has been heard
        return None
    return "\n\n".join(filter(None, texts))


def _spiral_warning(context: HookContext, repo: Repository) -> str | None:
    """In full, as others may have had the warning but this agent has not; and only once."""
    trail = NewCommit(repo, Head(repo), context.settings.spiral).take_in()
    if trail is None:
        return None
    from vibe_hooks.history.warned import earlier_spirals
    from vibe_hooks.installation import own_command
    from vibe_hooks.render.warning import summary, warning

    spiral = trail.spiral()
    with context.memory as memory:
        if not memory.is_news(context.event.subagent, trail.episode):
            return None
        memory.remember("spirals", f"{summary(spiral)}, in commits.")
    return warning(spiral, earlier_spirals(Journal.of(repo), spiral), own_command(), to_user=False)
