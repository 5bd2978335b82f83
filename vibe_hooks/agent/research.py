"""What an agent's steps set off in a research project. The slow readers load only if there is one.

The steps that are journalled for the spine name paths and programs, and nothing more.
"""

from __future__ import annotations

import os

from vibe_hooks.agent import places
from vibe_hooks.disk import usable
from vibe_hooks.installation import load_libraries
from vibe_hooks.signals import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.context import HookContext
    from vibe_hooks.signals.failures.programs import ProgramCall


def check_ledger(context: HookContext) -> str | None:
    """The ledger's new findings, if the step may have changed it."""
    project = context.project
    if not project:
        return None
    ledger, stamp = places.ledger_in(project), None
    if ledger:
        stamp = os.lstat(ledger).st_mtime_ns, os.lstat(ledger).st_size
    with context.memory as memory:
        has_changed = memory.ledgers.get(project, stamp) != stamp
        memory.ledgers[project] = stamp
    # A script can change the ledger without naming it.
    if (has_changed and context.commands) or any(map(places.bears_on_claims, context.written)):
        from vibe_hooks.agent.claims import new_findings

        return new_findings(context, project)
    return None


def raise_loose_ends(context: HookContext) -> str | None:
    if not context.projects:
        return None
    load_libraries()
    from vibe_hooks.agent.endings import loose_ends

    return loose_ends(context)


def judge_gates(context: HookContext) -> str | None:
    if not context.projects:
        return None
    load_libraries()
    from vibe_hooks.agent.endings import failing_gates

    return failing_gates(context)


def log_step(context: HookContext) -> None:
    if not context.project:
        return
    if context.event.kind == events.COMPACTING:
        _log(context, "COMPACT_SNAPSHOT", "The agent's context was compacted.")
    elif context.commands:
        _log_command(context)
    for name in filter(None, map(context.relative, context.files)):
        if places.in_project(name) != ["spine.md"]:
            _log(context, "TOOL_USE", f"Edited {name}")


def _log_command(context: HookContext) -> None:
    from vibe_hooks.signals.failures.programs import invocation_of

    result = context.result
    if result is None:
        return
    ran = []
    for invocation in filter(None, map(invocation_of, context.commands)):
        if invocation.program not in ("vibe-hooks", "git") and _is_a_program(context, invocation):
            ran.append(_name_for_spine(invocation))
    errors = None
    culprit = _name_for_spine(result.run.invocation)
    if result.failed and culprit in ran:
        errors = f"{culprit} failed"
    elif result.failed:
        errors = "a command failed"
    if ran:
        _log(context, "TOOL_USE", f"Ran {', '.join(dict.fromkeys(ran))}", errors)


def _name_for_spine(invocation: ProgramCall) -> str:
    """Without the script of an interpreter, which may be a file that git ignores."""
    if "." in "".join(invocation.subcommands):
        return invocation.program
    return invocation.name


def _is_a_program(context: HookContext, invocation: ProgramCall) -> bool:
    """The spine is committed, so a word that only stood where a program would is left out."""
    from vibe_hooks.signals.failures.programs import is_known

    if is_known(invocation.program) or invocation.is_check:
        return True
    word = usable(invocation.words[0])
    folders = [context.cwd, *os.get_exec_path()]
    return any(os.path.isfile(os.path.join(folder, word)) for folder in folders)


def _log(context: HookContext, kind: str, action: str, errors: str | None = None) -> None:
    """The same action twice in a row is one entry."""
    from vibe_hooks.research.files.spine_steps import record_step

    if not context.repo or not context.project:
        return
    with context.memory as memory:
        is_repeat = memory.last_step == (action, errors)
        memory.last_step = action, errors
    if not is_repeat:
        record_step(context.repo, context.project, kind, action, errors)
