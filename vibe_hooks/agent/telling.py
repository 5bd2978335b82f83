"""When the agent and the person hear of a spiral between commits. Nothing here blocks."""

from __future__ import annotations

from vibe_hooks.signals.events import Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.attempts import AttemptLog
    from vibe_hooks.agent.context import HookContext
    from vibe_hooks.agent.memory import Memory
    from vibe_hooks.signals.failures.watch import News
    from vibe_hooks.signals.spirals import Spiral


def reply_to(context: HookContext, memory: Memory, news: News, log: AttemptLog) -> Reply | None:
    """Both hear the warning. The person hears once more if the spiral goes on."""
    spirals = [each for each in news.updated if each.is_open and not _is_muted(context, each)]
    if not spirals:
        return None
    from vibe_hooks.installation import own_command
    from vibe_hooks.render import agent_warning

    spiral, can_rewind = spirals[-1], context.settings.checkpoints.enabled
    offer = agent_warning.Offer(own_command(), can_rewind)
    if not spiral.sure:
        if spiral is not news.warning:
            return None
        question = agent_warning.question(spiral, offer)
        return Reply(question, notice=question)
    if spiral.id not in memory.warned_at_count:  # also when a question has been settled
        memory.warned_at_count[spiral.id] = spiral.count
        notice = agent_warning.notice(spiral, offer)
        return Reply(agent_warning.warning(spiral, offer), notice=notice)
    twin = log.earlier_twin(spiral.id)
    has_doubled = spiral.count >= 2 * memory.warned_at_count[spiral.id]
    if (has_doubled or twin is not None) and memory.is_news("again", spiral.id):
        return Reply("", notice=agent_warning.reminder(spiral, offer, twin))
    return None


def tell_at_stop(context: HookContext) -> Reply | None:
    """The agent has finished its answer, and the check that it was warned of still fails."""
    repo, event = context.repo, context.event
    if not repo or event.subagent:
        return None
    with context.memory as memory:
        if memory.attempts:
            from vibe_hooks.agent.attempts import AttemptLog

            memory.attempts = AttemptLog(context, repo, memory.attempts).stored()  # its time
        warned = dict(memory.warned_at_count)
    if not warned:
        return None
    from vibe_hooks.history.agent_spirals import current_agent_spirals
    from vibe_hooks.installation import own_command
    from vibe_hooks.render import agent_warning

    for spiral in reversed(current_agent_spirals(repo, event.time)):
        if spiral.id in warned and spiral.is_open and spiral.check:
            with context.memory as memory:
                is_news = memory.is_news("stop", spiral.id, spiral.count)
            if is_news and not _is_muted(context, spiral):
                offer = agent_warning.Offer(own_command(), context.settings.checkpoints.enabled)
                return Reply("", notice=agent_warning.at_stop(spiral, offer))
    return None


def _is_muted(context: HookContext, spiral: Spiral) -> bool:
    """A mute of one of its files holds too, for one window."""
    from vibe_hooks.clock import MINUTE
    from vibe_hooks.history.mutes import Mutes
    from vibe_hooks.store.journal import Journal
    from vibe_hooks.store.kinds import MUTE

    if not context.repo:
        return False
    journal = Journal.of(context.repo)
    since = context.event.time - context.settings.spiral.window_minutes * MINUTE
    if any(record.get("path") in spiral.paths for record in journal.recent(MUTE, since=since)):
        return True
    return Mutes(journal, recent=True).is_muted(spiral)
