"""The detector in an agent's hook: its state in the session's memory, its finds in the journal."""

from __future__ import annotations

from vibe_hooks.clock import MINUTE
from vibe_hooks.signals.failures.changes import changed_paths
from vibe_hooks.signals.failures.watch import FailureWatch
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.kinds import AGENT_SPIRAL, COMMAND_FAILURE, MUTE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.context import HookContext
    from vibe_hooks.signals.failures.episodes import Episode

MAX_RECORDS = 200  # of failed commands, for one session
_KEY = "failures"


def follow(context: HookContext) -> str | None:
    """The warning that a prompt, an edit or a command's end calls for, if any."""
    if not context.repo:
        return None  # there is nowhere to remember anything
    event, rule, result = context.event, context.settings.spiral, None
    if context.commands:
        from vibe_hooks.signals.failures.checks import result_of

        result = result_of(event, context.commands)
    changed = changed_paths(event, context.commands, context.top, rule.exclude, real=True)
    if not (changed or result or event.text):
        return None
    with context.memory as memory:
        watch = FailureWatch(memory.session.setdefault(_KEY, {}), rule)
        episode = watch.see(event, changed, result)
        if result and result.failures:
            memory.session["failed"] = memory.session.get("failed", 0) + 1
    journal = Journal.of(context.repo)
    if result and result.failures and memory.session["failed"] <= MAX_RECORDS:
        fields = {"command": result.name, "agent_session": event.session or None}
        journal.append(COMMAND_FAILURE, fields, durable=False)
    for each in watch.updated:
        _record(journal, each, event.session)
    if not episode or _is_muted(journal, episode, event.time - rule.window_minutes * MINUTE):
        return None
    from vibe_hooks.render.agent_warning import warning

    return warning(episode, result)


def detector_of(context: HookContext) -> FailureWatch:
    """The session's detector as it stands, for reading. Not to be called while memory is open."""
    with context.memory as memory:
        return FailureWatch(memory.session.get(_KEY, {}), context.settings.spiral)


def _record(journal: Journal, episode: Episode, session: str) -> None:
    from vibe_hooks.history.agent_spirals import FIELDS
    from vibe_hooks.signals.failures.episodes import spiral_of

    fields = {name: value for name, value in episode.items() if name in FIELDS}
    about = {"agent_session": session, "sign": spiral_of(episode).kind}
    journal.append(AGENT_SPIRAL, about | fields, durable=False)


def _is_muted(journal: Journal, episode: Episode, since: float) -> bool:
    """A mute names commits and not edits, so here it holds for its file, for one window."""
    tried = [path for _, paths in episode["rounds"] for path in paths]
    return any(record.get("path") in tried for record in journal.recent(MUTE, since=since))
