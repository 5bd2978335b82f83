"""The detector in an agent's hook: its state in the session's memory, its finds in the journal."""

from __future__ import annotations

import os

from vibe_hooks.agent import edit_marks
from vibe_hooks.clock import MINUTE
from vibe_hooks.disk import real_path, usable
from vibe_hooks.signals import events
from vibe_hooks.signals.events import Reply
from vibe_hooks.signals.failures.changes import (
    brings_other_changes,
    changed_paths,
    may_edit,
    without_excluded,
)
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.kinds import COMMAND_FAILURE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.attempts import AttemptLog
    from vibe_hooks.agent.context import HookContext
    from vibe_hooks.agent.memory import Memory
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.signals.failures.checks import RunResult
    from vibe_hooks.signals.failures.watch import FailureWatch, News

MAX_RECORDS = 200  # of failed commands, for one session


def look_before_tool(context: HookContext) -> None:
    """While a check is failing, what has changed up to now was not changed by this tool."""
    if not context.repo:
        return
    with context.memory as memory:
        if memory.attempts:
            log = _attempt_log(context, context.repo, memory)
            log.before_tool(memory.watch.open)
            memory.attempts = log.stored()


def follow(context: HookContext) -> Reply | None:
    """What a prompt, an edit or a command's end calls for, if anything."""
    repo, event, result = context.repo, context.event, context.result
    if not repo:
        return None  # there is nowhere to remember anything
    changed = changed_paths(event, context.commands, context.top, real=True)
    may_have_edited = edit_marks.is_following(event.cwd) and _may_have_edited(context)
    if not (changed or result or event.text or may_have_edited):
        return None
    if may_have_edited and context.written:
        named = filter(None, map(context.relative, context.files or context.written))
        edit_marks.mark_edits(repo, event.session, list(named))
    with context.memory as memory:
        reply = _follow(context, repo, memory, changed)
        if result and result.failures and memory.failed_commands < MAX_RECORDS:
            memory.failed_commands += 1
            fields = {"command": result.name, "agent_session": event.session or None}
            Journal.of(repo).append(COMMAND_FAILURE, fields, durable=False)
    if result and not result.failed and edit_marks.has_followed(repo):
        _close_passed(context, repo, result)
    return reply


def _follow(
    context: HookContext, repo: Repository, memory: Memory, changed: list[str]
) -> Reply | None:
    event, result, rule = context.event, context.result, context.settings.spiral
    watch = memory.watch
    watch.forget_stale(event.time, rule)
    if any(episode.warned_at for episode in watch.open):
        _end_closed(repo, watch)
    if not watch.open:
        memory.attempts = {}
    is_failure = _is_failure(context, watch)
    if not watch.open and not is_failure:
        watch.see(event, without_excluded(changed, rule.exclude), result, rule)
        return None

    log, episodes = _attempt_log(context, repo, memory), list(watch.open)
    edited = []
    if episodes:
        edited = log.after_event(episodes)
    if edited and event.command:
        from vibe_hooks.signals.paths import is_source

        changed = changed + list(filter(is_source, edited))
    if is_failure:
        if not episodes:
            from vibe_hooks.store.kept_contents import expire_checkpoints

            expire_checkpoints(repo, context.settings.checkpoints)
        changed = changed + log.scan(episodes)
        edit_marks.mark_following(repo, rule.window_minutes * MINUTE)
    changed = without_excluded(changed, rule.exclude)
    news = watch.see(event, changed, result, rule, _command_line(context))
    log.close_rounds(episodes + watch.open)

    reply = None
    if news.updated or (edited and any(each.warned_at for each in watch.open)):
        _record(repo, watch, log, news)
    if news.updated:
        from vibe_hooks.agent.telling import reply_to

        reply = reply_to(context, memory, news, log)
    log.forget_others(watch.open)
    memory.attempts = {}
    if watch.open:
        memory.attempts = log.stored()
    return reply


def _may_have_edited(context: HookContext) -> bool:
    if context.event.edits or context.written:
        return True
    return any(may_edit(each, "") or brings_other_changes(each) for each in context.commands)


def _attempt_log(context: HookContext, repo: Repository, memory: Memory) -> AttemptLog:
    from vibe_hooks.agent.attempts import AttemptLog

    return AttemptLog(context, repo, memory.attempts)


def _is_failure(context: HookContext, watch: FailureWatch) -> bool:
    """Whether a check has failed, or the user says that the work does."""
    if context.event.kind != events.PROMPT:
        return bool(context.result and context.result.failures)
    if not watch.open and not watch.turn_has_changes:
        return False
    from vibe_hooks.signals.failures import prompts

    return prompts.meaning_of(context.event.text) in (prompts.FAILS, prompts.STILL_FAILS)


def _command_line(context: HookContext) -> str:
    result = context.result
    if not result or not result.failures:
        return ""
    from vibe_hooks.signals.failures.rerun import command_line

    folder = real_path(usable(result.folder))
    relative = context.relative(folder)
    if relative is None or not os.path.isdir(folder):
        return ""

    def exists(path: str) -> bool:
        return bool(usable(path)) and os.path.exists(os.path.join(folder, path))

    return command_line(result.run.invocation, relative, exists)


def _record(repo: Repository, watch: FailureWatch, log: AttemptLog, news: News) -> None:
    """An edit is recorded too, so that `rewind` can take back what no check has seen yet."""
    from vibe_hooks.history.agent_spirals import record_spiral

    spirals = news.updated or [each.spiral() for each in watch.open if each.warned_at]
    for spiral in spirals:
        record_spiral(repo, spiral, log.keep(spiral.id))


def _end_closed(repo: Repository, watch: FailureWatch) -> None:
    """Stop following what `rewind`, or a pass in another session, has closed."""
    from vibe_hooks.history.agent_spirals import REWOUND, recorded_outcome

    outcomes = {each.id: recorded_outcome(repo, each.id) for each in watch.open if each.warned_at}
    was_rewound = REWOUND in outcomes.values()
    for episode in list(watch.open):
        # After a rewind, the other checks start afresh too: its changes were not the agent's.
        if outcomes.get(episode.id) or was_rewound:
            watch.end(episode, outcomes.get(episode.id, ""))


def _close_passed(context: HookContext, repo: Repository, result: RunResult) -> None:
    """A pass closes this work tree's spirals of that check, whichever session they are of."""
    from vibe_hooks.history.agent_spirals import PASSED, current_agent_spirals, set_outcome

    for spiral in current_agent_spirals(repo, context.event.time):
        runs = [run for run in result.runs if run.name == spiral.check]
        if not any(run.repeats(spiral.command, spiral.failing) for run in runs):
            continue
        # A run in one package says nothing of a spiral in the package beside it.
        folder = context.relative(real_path(usable(result.folder)))
        is_inside = any(path.startswith(f"{folder}/") for path in spiral.paths)
        if folder == "." or is_inside or (folder and folder in spiral.command):
            set_outcome(repo, spiral, PASSED)
