"""Adds to a session's result the fixes that its work needed in the two weeks after it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace

from vibe_hooks.errors import VibeError
from vibe_hooks.levels.past_work import LATEST_FIX, PastWork
from vibe_hooks.sessions.context import RepoContext
from vibe_hooks.sessions.model import Result, Session, Work
from vibe_hooks.store import kinds
from vibe_hooks.store.journal import Journal


def take_in_fixes(context: RepoContext, sessions: Sequence[Session]) -> None:
    """Bring their results up to date. The journal keeps what history may later stop showing."""
    records = []
    with suppress(VibeError):  # in a read-only or damaged repository, reading must still work
        for session in sessions:
            if not session.work or not session.result or not session.result.awaits_fixes:
                continue
            result = with_fixes(session.result, session.work, context.past, context.now)
            if result != session.result:
                session.result = result
                records.append({"session": session.id, "result": asdict(result)})
        if records:
            Journal.of(context.repo).extend(kinds.SESSION_SETTLE, records)


def with_fixes(result: Result, work: Work, past: PastWork, now: float) -> Result:
    """Files are counted, not commits, so that the pace of commits does not matter.

    A fix within the session is one of its own drafts. Commits are known by their author dates,
    which a rebase keeps.
    """
    if not work.times:
        return result
    end, times = max(work.times), set(work.times)
    written, fixed = set(), set()
    for commit in past.commits[past.count_until(min(times) - 1) : past.count_until(end)]:
        if commit.time not in times:
            continue
        for edit in commit.edits:
            if edit.added:
                written.add(edit.path)
            if any(end < time <= now for time in past.fixes(commit, edit)):
                fixed.add(edit.path)
    share = result.fixed_share
    if written:  # on another branch the fixes may be out of sight, but they were made
        share = max(share or 0.0, len(fixed) / len(written))
    return replace(result, fixed_share=share, awaits_fixes=now <= end + LATEST_FIX)
