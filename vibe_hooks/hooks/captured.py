"""Being heard under pre-commit and prek, which hide what a passing hook prints.

Their `verbose` costs three lines on every commit, and failing would read as a failed commit. So
we write past them, to their own stderr. Where the system does not show us that, we write to the
terminal, and leave a relay in their `NAME.legacy` slot, which they run with git's stderr.
"""

from __future__ import annotations

import io
import os
import stat
import sys

from vibe_hooks.disk import write_atomically
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.installation import HOOK_IDS, hook_argv

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_TERMINAL = "CONOUT$" if sys.platform == "win32" else "/dev/tty"
_FRAMEWORKS = (b"pre_commit", b"pre-commit", b"prek")
# On a terminal prek erases the last lines to redraw its progress, a line for each hook so far.
_ROOM_FOR_PREK = "\n" * 4
# It serves one commit, so it cannot outlast our entry in the config, which writes it again.
_RELAY = """\
#!/usr/bin/env sh
# vibe-hooks: begin
rm -f "$0"
case $0 in *.legacy) ;; *) exit 0 ;; esac
printf %s {held} >&2
case ,$SKIP, in *,{hook_id},*) exit 0 ;; esac
[ ! -x {python} ] || VIBE_HOOKS_TURN="$PPID relay" {command} "$@" || :
# vibe-hooks: end
"""


def run_captured(hook: str, check: Callable[[], int], *, may_relay: bool) -> int:
    """Run a check whose stderr the framework holds, and pass on what it says."""
    try:
        process = _capturing_process()
        hidden, stream = _is_framework(process), _stderr_of(process)
    except OSError:  # no /proc
        hidden, stream = True, None
    if not hidden:  # we have only inherited the framework's variables
        return check()
    captured, said = sys.stderr, io.StringIO()
    sys.stderr = said
    try:
        status = check()
    finally:
        sys.stderr = captured
    text = said.getvalue()
    # The framework has begun the hook's line, so ours starts with a break.
    heard = not text or (not status and _write(stream or _TERMINAL, "\n" + text))
    if not heard:
        _write(2, text)  # shown if the hook fails or is `verbose`
    if may_relay and not stream:  # on a terminal too, as the next commit may be an agent's
        leave_relay(hook, "" if heard else f"vibe-hooks, on your last commit:\n{text}")
    return status


def _capturing_process() -> str:
    """The `/proc` folder of the nearest ancestor that does not share our stderr."""
    process = "/proc/self"
    ours = os.readlink(f"{process}/fd/2")
    while os.readlink(f"{process}/fd/2") == ours:
        with open(f"{process}/stat", "rb") as file:
            parent = int(file.read().rpartition(b")")[2].split()[1])
        process = f"/proc/{parent}"
    return process


def _is_framework(process: str) -> bool:
    with open(f"{process}/cmdline", "rb") as file:
        return any(word.endswith(_FRAMEWORKS) for word in file.read().split(b"\0")[:4])


def _stderr_of(process: str) -> str | None:
    """None for a socket, which cannot be opened, and for a file where we would be overwritten."""
    path = f"{process}/fd/2"
    mode = os.stat(path).st_mode
    if not stat.S_ISREG(mode):
        if stat.S_ISSOCK(mode) or not os.access(path, os.W_OK):
            return None
        return path
    with open(f"{process}/fdinfo/2", "rb") as file:
        flags = int(file.read().partition(b"flags:")[2].split()[0], 8)
    if flags & os.O_APPEND:
        return path
    return None


def _write(place: str | int, text: str) -> bool:
    named = isinstance(place, str)
    try:
        with open(place, "a", encoding="utf-8", errors="replace", closefd=named) as file:
            redrawn = "PREK_HOOK_STAGE" in os.environ and file.isatty()
            file.write(text + _ROOM_FOR_PREK if redrawn else text)
    except OSError:
        return False
    return True


def leave_relay(hook: str, held: str = "") -> None:
    """Have the next commit run the check uncaptured, and first say what this one could not."""
    import shlex

    argv = [*hook_argv(), hook]
    script = _RELAY.format(
        held=shlex.quote(held),
        hook_id=HOOK_IDS[hook],
        python=shlex.quote(argv[0]),
        command=shlex.join(argv),
    )
    try:
        slot = os.path.join(Repository.discover(in_hook=True).common_dir, "hooks", hook)
        if os.path.isfile(slot) and not os.path.lexists(f"{slot}.legacy"):
            write_atomically(f"{slot}.legacy", os.fsencode(script), 0o755, durable=False)
    except (OSError, VibeError):
        return
