"""Starts git, sealed off from the network and from variables that change its output.

`subprocess` alone would cost a commit more than git does, so POSIX uses `posix_spawn`.
"""

from __future__ import annotations

import _thread
import os
import sys

from vibe_hooks.errors import GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

# Git exports these to hooks. They are right for that repository and ruinous for any other.
LOCATION_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
)
_DROPPED = (
    "GIT_DIFF_OPTS",
    "GIT_EXTERNAL_DIFF",
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
)
_FORCED = {
    "GIT_ALLOW_PROTOCOL": "",  # stops a partial clone's silent fetches, on old gits too
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_FLUSH": "0",
    "LC_ALL": "C",
}
_PLAIN = ("-c", "i18n.logOutputEncoding=UTF-8", "-c", "log.showSignature=false")


def environment(*, in_hook: bool) -> dict[str, str]:
    dropped = list(_DROPPED)
    if not in_hook:
        dropped += LOCATION_VARIABLES
    return {key: value for key, value in os.environ.items() if key not in dropped} | _FORCED


class Process:
    """A running git. Read `stdout` as it comes, then `finish`; or take `output` at once."""

    def __init__(
        self, folder: str, args: Sequence[str], env: dict[str, str], stdin: bytes = b""
    ) -> None:
        (their_in, our_in), (our_out, their_out), (our_err, their_err) = (
            os.pipe() for _ in range(3)
        )
        if stdin:
            _widen(our_out)
        try:
            self._wait = _spawn(
                ["git", "-C", folder, *_PLAIN, *args], env, their_in, their_out, their_err
            )
        except OSError as error:
            for end in (our_in, our_out, our_err):
                os.close(end)
            raise GitError(f"cannot start git ({error.strerror}). Put it on PATH.") from None
        finally:
            for end in (their_in, their_out, their_err):
                os.close(end)
        self.stdout = open(our_out, "rb")  # noqa: SIM115 - `close` does
        self._status: int | None = None
        self._stderr = b""
        # Threads keep the other two pipes moving, so that git never waits on a full one.
        self._draining = _thread.allocate_lock()
        self._draining.acquire()
        _thread.start_new_thread(self._drain, (our_err,))
        if stdin:
            _thread.start_new_thread(_feed, (our_in, stdin))
        else:
            os.close(our_in)

    def _drain(self, pipe: int) -> None:
        try:
            with open(pipe, "rb") as file:
                self._stderr = file.read()
        finally:
            self._draining.release()

    def close(self) -> int:
        """Stop reading, which ends a git that has more to say, and return its exit status."""
        if self._status is None:
            self.stdout.close()
            self._status = self._wait()
            self._draining.acquire()
        return self._status

    def finish(self) -> None:
        """Raise `GitError`, in git's own words, unless it succeeded."""
        if self.close():
            lines = self._stderr.decode("utf-8", "replace").strip().splitlines()
            fatal = [line.removeprefix("fatal: ") for line in lines if line.startswith("fatal: ")]
            raise GitError("git: " + (fatal or lines or [f"exit status {self._status}"])[-1])

    def output(self) -> bytes:
        content = self.stdout.read()
        self.finish()
        return content


def _widen(pipe: int) -> None:
    """Let git run ahead of us on a long job, so that both cores stay busy."""
    if sys.platform == "linux":
        import fcntl

        try:
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)
        except OSError:
            return  # over the user's quota; the usual size works too


def _feed(pipe: int, content: bytes) -> None:
    try:
        with open(pipe, "wb") as file:
            file.write(content)
    except OSError:
        return  # git stopped reading; its exit status says why


def _spawn(argv: list[str], env: dict[str, str], *streams: int) -> Callable[[], int]:
    """Start a program on these three streams, and return the function that waits for it."""
    if sys.platform == "win32":
        import subprocess

        # Windows would otherwise prefer a git.exe in the repository itself.
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
        stdin, stdout, stderr = streams
        return subprocess.Popen(argv, env=env, stdin=stdin, stdout=stdout, stderr=stderr).wait
    actions = [(os.POSIX_SPAWN_DUP2, stream, number) for number, stream in enumerate(streams)]
    sigpipe = 13  # Python ignores it, and git would inherit that
    pid = os.posix_spawnp(argv[0], argv, env, file_actions=actions, setsigdef=[sigpipe])
    return lambda: os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
