"""Runs a git hook once for each git command, however many ways lead to it.

The script that `install` writes comes first, and notes that it ran. A later caller in the same
git command, such as pre-commit, a line in another hook or a second install, finds that note.
"""

from __future__ import annotations

import os
import sys
import time

from vibe_hooks.installation import HOOK_IDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_FRESH_SECONDS = 120


def take_turn(hook: str, check: Callable[[], int], say: Callable[[str], None]) -> int:
    """Run `check`, unless it has just run, and return its exit status."""
    if hook not in HOOK_IDS:
        return check()
    # Our scripts give their parent's process id, and a name for the way by which they came.
    process, _, caller = os.environ.get("VIBE_HOOKS_TURN", "").partition(" ")
    # Git starts hooks at the top of the work tree, and names any git directory but `.git`.
    note = os.path.join(os.environ.get("GIT_DIR", ".git"), "vibe-hooks", f"turn-{hook}")
    by_git = "GIT_EXEC_PATH" in os.environ
    if by_git:
        leader, status = _read(note)
    else:
        leader, status = ("", 0)
    framework = not caller and "PRE_COMMIT" in os.environ
    if framework and by_git:
        from vibe_hooks.hooks.lfs_slot import add_missing_lfs_hook

        if add_missing_lfs_hook() and hook == "pre-push":
            say("vibe-hooks: Git LFS had no hook to upload its files. Now it has: push again.")
            return 1
    if leader and leader != caller:
        if status:
            say("vibe-hooks: the push is stopped, for the reasons above.")
        if framework and leader == "relay":
            from vibe_hooks.hooks.captured import leave_relay

            leave_relay(hook)
        return status
    if framework:
        from vibe_hooks.hooks.captured import run_captured

        return run_captured(hook, check, may_relay=by_git and hook != "pre-push")
    status = check()
    if caller:
        _leave(note, f"{status} {process} {caller}")
    return status


def _read(note: str) -> tuple[str, int]:
    """Who ran the check in a git command that is still running, and with what exit status."""
    try:
        with open(note, "rb") as file:
            status, process, caller = os.fsdecode(file.read()).split(" ", 2)
        if sys.platform != "win32":  # there, the shell's ids are not the system's
            os.kill(int(process), 0)
        if time.time() - os.path.getmtime(note) < _FRESH_SECONDS:
            return caller, int(status)
    except (OSError, ValueError, OverflowError):
        pass
    return "", 0


def _leave(note: str, text: str) -> None:
    """A note that is lost or torn only makes the check run twice."""
    try:
        if not os.path.isdir(os.path.dirname(note)):
            os.mkdir(os.path.dirname(note))
        with open(note, "wb") as file:
            file.write(os.fsencode(text))
    except OSError:
        return
