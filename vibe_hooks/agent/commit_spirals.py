"""The spiral warning for a commit that the agent has just made, whatever became of git's output."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.context import HookContext
    from vibe_hooks.git.repository import Repository


def before_commit(context: HookContext) -> None:
    if context.runs_git("commit") and context.repo:
        head = context.repo.commit_id("HEAD")
        with context.memory as memory:
            memory.head, memory.knows_head = head, True


def after_commit(context: HookContext) -> str | None:
    if not context.runs_git("commit") or not context.repo:
        return None
    repo = context.repo
    head = repo.commit_id("HEAD")
    if not head or repo.is_rebasing():
        return None
    with context.memory as memory:
        # Without a look beforehand, only the command's success tells that it made this commit.
        has_committed = context.event.exit_status == 0
        if memory.knows_head:
            has_committed = head != memory.head
        memory.head, memory.knows_head = head, True
    if not has_committed:
        return None
    # Git's own hooks may have been heard already.
    output = context.event.output
    texts = []
    warning = _spiral_warning(context, repo)
    if "vibe-hooks: spiral" not in output:
        texts.append(warning)
    if context.event.git_hooks_are_off and "vibe-hooks: this commit" not in output:
        from vibe_hooks.agent.claims import committed_findings

        texts.append(committed_findings(context, repo, head))
    return "\n\n".join(filter(None, texts))


def _spiral_warning(context: HookContext, repo: Repository) -> str | None:
    """In full, as others may have had the warning but this agent has not; and only once."""
    from vibe_hooks.git.head import Head
    from vibe_hooks.history.new_commit import NewCommit
    from vibe_hooks.store.journal import Journal

    trail = NewCommit(repo, Head(repo), context.settings.spiral).take_in()
    if trail is None:
        return None
    from vibe_hooks.history.warned import earlier_spirals
    from vibe_hooks.installation import own_command
    from vibe_hooks.render.warning import summary, warning

    spiral = trail.spiral()
    with context.memory as memory:
        if not memory.is_news(context.event.subagent, trail.episode, spiral.sure):
            return None
        if spiral.sure:
            warned = f"{summary(spiral)}, in commits."
            memory.commit_warnings = [*memory.commit_warnings[-5:], warned]
    return warning(spiral, earlier_spirals(Journal.of(repo), spiral), own_command(), to_user=False)
