"""What each event sets off. Modules load on use, as the agent waits for every hook."""

from __future__ import annotations

import os

from vibe_hooks import clock
from vibe_hooks.agent.edit_marks import is_following, mark_start
from vibe_hooks.disk import real_path, usable
from vibe_hooks.signals import events
from vibe_hooks.signals.events import Reply
from vibe_hooks.text import printable_lines, shortened

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from vibe_hooks.agent.context import HookContext
    from vibe_hooks.signals.events import AgentEvent

    #: It returns a text for the model, or a reply that also has a notice for the person.
    Handler = Callable[[HookContext], str | Reply | None]

# Past 10,000 characters a client shows the model a preview in place of the text.
MAX_REPLY_LENGTH = 9000
_MAX_WORDS = 40
_SIGNS_OF_WRITING = (
    ">",
    "<<",
    "sed -i",
    "perl ",
    "python",
    "node ",
    "patch",
    "apply",
    "mv ",
    "cp ",
)


def answer(event: AgentEvent, report: Callable[[Exception], None]) -> Reply | None:
    """A handler that fails goes to `report`, and does not keep the others from running."""
    if event.text.startswith("vibe-hooks:"):
        return None  # our reply to a stop, which some clients hand back as a prompt
    handlers = _handlers(event)
    if not handlers:
        return None
    from vibe_hooks.agent.context import HookContext

    event.time = clock.now()
    context = HookContext(event)
    texts, notices = [], []
    for handler in handlers:
        try:
            reply = handler(context)
        except Exception as error:
            report(error)
            continue
        if isinstance(reply, Reply):
            texts.append(reply.text)
            notices.append(reply.notice)
        elif reply:
            texts.append(reply)
    text, notice = _joined(texts), _joined(notices)
    if text and not event.takes_reply:
        with context.memory as memory:
            memory.hold(text)
        text = ""
    if not text and not notice:
        return None
    refuses = event.kind in (events.INTENT, events.TASK_DONE)
    return Reply(text, refuses=refuses, notice=notice)


def _joined(texts: list[str]) -> str:
    text = "\n\n".join(filter(None, texts))[: MAX_REPLY_LENGTH + 1]
    return shortened(printable_lines(text), MAX_REPLY_LENGTH)


def _handlers(event: AgentEvent) -> list[Handler]:
    kind = event.kind
    if kind == events.INTENT:
        return _before_tool(event)
    if kind == events.PROMPT:
        from vibe_hooks.agent import briefing, failures, turns

        return [turns.note_step, failures.follow, briefing.recalled]
    if kind in (events.EDIT, events.RUN):
        return _after_tool(event)

    from vibe_hooks.agent import briefing, research, telling, turns

    by_kind: dict[str, list[Handler]] = {
        events.START: [briefing.brief, research.check_ledger],
        events.STOP: [turns.record_turn, telling.tell_at_stop, research.raise_loose_ends],
        events.TASK_DONE: [research.judge_gates],
        events.END: [turns.record_turn],
        events.COMPACTING: [briefing.save_snapshot, research.log_step],
        events.COMPACTED: [briefing.brief, briefing.restored, research.check_ledger],
    }
    return by_kind[kind]


def _before_tool(event: AgentEvent) -> list[Handler]:
    handlers: list[Handler] = []
    if _may_need_a_guard(event):
        from vibe_hooks.agent import commit_spirals, permissions

        handlers += [permissions.refusal, permissions.push_refusal, commit_spirals.before_commit]
    if (event.edits or event.command) and is_following(event.cwd):
        if _hides_what_it_replaces(event):
            from vibe_hooks.agent import failures

            handlers.append(failures.look_before_tool)
        if event.command:
            handlers.append(_note_start)
    return handlers


def _hides_what_it_replaces(event: AgentEvent) -> bool:
    """Whether the tool may change a file in a way that cannot be undone from its arguments."""
    if event.edits:
        return not all(edit.old and edit.new for edit in event.edits)
    line = event.command.replace("2>&1", "").replace("/dev/null", "")
    if " -m " in line and "<<" not in line:
        line = line.replace("python", "")
    return any(sign in line for sign in _SIGNS_OF_WRITING)


def _note_start(context: HookContext) -> None:
    if context.repo:
        mark_start(context.repo, context.event)


def _after_tool(event: AgentEvent) -> list[Handler]:
    from vibe_hooks.agent import failures, research, turns

    handlers: list[Handler] = [_held_replies, turns.note_step, failures.follow]
    if event.command:
        handlers.append(_record_stumbles)
    if "commit" in event.command:
        from vibe_hooks.agent import commit_spirals

        handlers.append(commit_spirals.after_commit)
    return [*handlers, research.check_ledger, research.log_step]


def _may_need_a_guard(event: AgentEvent) -> bool:
    """A first look at a tool's call, which spares most of them all else.

    All that is kept from the main agent has our name in it, or lies behind a link to what has.
    """
    if event.role or "commit" in event.command or "push" in event.command:
        return True
    if event.git_hooks_are_off and "git" in event.command:
        return True  # an alias may push
    words = [usable(word.strip("<>&;'\"")) for word in event.command.split()[:_MAX_WORDS]]
    real = (real_path(os.path.join(event.cwd, path)) for path in ["", *event.paths, *words])
    return "vibe" in " ".join([event.command, *event.reads, *event.paths, *real]).lower()


def _record_stumbles(context: HookContext) -> None:
    if context.repo:
        from vibe_hooks.learnings.stumbles.live import record_stumbles

        record_stumbles(context.repo, context.event, context.commands)


def _held_replies(context: HookContext) -> str | None:
    if context.event.kind != events.RUN:
        return None
    with context.memory as memory:
        held, memory.held = memory.held, []
    return "\n\n".join(held)
