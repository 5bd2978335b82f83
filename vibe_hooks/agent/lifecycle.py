"""What each event sets off. Modules load on use, as the agent waits for every hook."""

from __future__ import annotations

import os

from vibe_hooks import clock
from vibe_hooks.agent import places
from vibe_hooks.agent.turns import note_step, record_turn
from vibe_hooks.disk import real_path, usable
from vibe_hooks.installation import load_libraries
from vibe_hooks.signals import events
from vibe_hooks.signals.events import Reply
from vibe_hooks.text import printable_lines, shortened

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from vibe_hooks.agent.context import HookContext
    from vibe_hooks.signals.events import AgentEvent

    Handler = Callable[[HookContext], str | None]

# Past 10,000 characters a client shows the model a preview in place of the text.
MAX_REPLY_LENGTH = 9000
_MAX_WORDS = 40


def answer(event: AgentEvent, report: Callable[[Exception], None]) -> Reply | None:
    """A handler that fails goes to `report`, and does not keep the others from running."""
    if event.text.startswith("vibe-hooks:"):
        return None  # our reply to a stop, which some clients hand back as a prompt
    if event.kind == events.INTENT and not _may_matter(event):
        return None
    from vibe_hooks.agent.context import HookContext

    event.time = clock.now()
    context = HookContext(event)
    texts = []
    for handler in _HANDLERS[event.kind]:
        try:
            texts.append(handler(context))
        except Exception as error:
            report(error)
    text = "\n\n".join(filter(None, texts))[: MAX_REPLY_LENGTH + 1]
    if text and not event.takes_reply:
        with context.memory as memory:
            memory.remember("held", text)
    if not (text and event.takes_reply):
        return None
    refuses = event.kind in (events.INTENT, events.TASK_DONE)
    return Reply(shortened(printable_lines(text), MAX_REPLY_LENGTH), refuses=refuses)


def _may_matter(event: AgentEvent) -> bool:
    """A first look at a tool's call, which spares most of them all else.

    All that is kept from the main agent has our name in it, or lies behind a link to what has.
    """
    if event.role or "commit" in event.command or "push" in event.command:
        return True
    words = [usable(word.strip("<>&;'\"")) for word in event.command.split()[:_MAX_WORDS]]
    real = (real_path(os.path.join(event.cwd, path)) for path in ["", *event.paths, *words])
    return "vibe" in " ".join([event.command, *event.reads, *event.paths, *real]).lower()


def _brief(context: HookContext) -> str | None:
    from vibe_hooks.agent.briefing import brief

    return brief(context)


def _restore(context: HookContext) -> str | None:
    from vibe_hooks.agent.briefing import restored

    return restored(context)


def _recall(context: HookContext) -> str | None:
    from vibe_hooks.agent.briefing import recalled

    return recalled(context)


def _guard(context: HookContext) -> str | None:
    from vibe_hooks.agent.permissions import objection

    reason = objection(context)
    if not reason and any(map(places.is_ledger, context.files)):
        from vibe_hooks.agent.ledger_guard import missing_confounder_status

        reason = missing_confounder_status(context)
    return reason and f"vibe-hooks: {reason}"


def _guard_push(context: HookContext) -> str | None:
    if not (context.event.git_hooks_are_off and context.runs_git("push")):
        return None
    from vibe_hooks.agent.push_guard import refusal

    return refusal(context)


def _say_held(context: HookContext) -> str:
    with context.memory as memory:
        return "\n\n".join(memory.session.pop("held", ()))


def _note_head(context: HookContext) -> None:
    if context.runs_git("commit"):
        from vibe_hooks.agent.commit_spirals import before_commit

        before_commit(context)


def _follow_failures(context: HookContext) -> str | None:
    from vibe_hooks.agent.failures import follow

    return follow(context)


def _follow_commit(context: HookContext) -> str | None:
    if not context.runs_git("commit"):
        return None
    from vibe_hooks.agent.commit_spirals import after_commit

    return after_commit(context)


def _check_ledger(context: HookContext) -> str | None:
    if not context.project:
        return None
    # A script can change the ledger without naming it.
    ledger = places.ledger_in(context.project)
    stamp = ledger and (os.lstat(ledger).st_mtime_ns, os.lstat(ledger).st_size)
    with context.memory as memory:
        stamps = memory.session.setdefault("ledgers", {})
        changed, stamps[context.project] = stamps.get(context.project, stamp) != stamp, stamp
    if not (changed and context.commands) and not any(map(places.bears_on_claims, context.written)):
        return None
    from vibe_hooks.agent.claims import new_findings

    return new_findings(context, context.project)


def _log_step(context: HookContext) -> None:
    if context.project:
        from vibe_hooks.agent.spine import log_step

        log_step(context)


def _raise_loose_ends(context: HookContext) -> str | None:
    if not context.projects:
        return None
    load_libraries()
    from vibe_hooks.agent.endings import loose_ends

    return loose_ends(context)


def _judge_gates(context: HookContext) -> str | None:
    if not context.projects:
        return None
    load_libraries()
    from vibe_hooks.agent.endings import failing_gates

    return failing_gates(context)


def _save_snapshot(context: HookContext) -> None:
    from vibe_hooks.agent.briefing import save_snapshot

    save_snapshot(context)


_HANDLERS: dict[str, tuple[Handler, ...]] = {
    events.START: (_brief, _check_ledger),
    events.PROMPT: (note_step, _follow_failures, _recall),
    events.INTENT: (_guard, _guard_push, _note_head),
    events.EDIT: (note_step, _follow_failures, _check_ledger, _log_step),
    events.RUN: (_say_held, note_step, _follow_failures, _follow_commit, _check_ledger, _log_step),
    events.STOP: (record_turn, _raise_loose_ends),
    events.TASK_DONE: (_judge_gates,),
    events.END: (record_turn,),
    events.COMPACTING: (_save_snapshot, _log_step),
    events.COMPACTED: (_brief, _restore, _check_ledger),
}
