"""Starts the user's command, shows what it prints, and ends it when we are told to end."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import IO, NamedTuple

from vibe_hooks.errors import VibeError
from vibe_hooks.inputs.secrets import redact_arguments
from vibe_hooks.inputs.text import MEGABYTE

INTERRUPTED = 130
_GRACE = 5  # seconds for a command to end by itself


class Terminal(NamedTuple):
    """The user's environment, and where a command's two streams are shown."""

    environment: Mapping[str, str]
    stdout: IO[bytes]
    stderr: IO[bytes]


def run_process(
    argv: Sequence[str],
    folder: str,
    terminal: Terminal,
    log: IO[bytes],
    each_second: Callable[[], None],
) -> tuple[int, bytes]:
    """The exit status, and the end of the standard output."""
    process = _start(argv, folder, terminal.environment)
    printed = bytearray()
    streams = [(process.stdout, terminal.stdout, printed)]
    streams.append((process.stderr, terminal.stderr, bytearray()))
    copiers = [threading.Thread(target=_copy, args=(log, *each), daemon=True) for each in streams]
    for copier in copiers:
        copier.start()
    try:
        for copier in copiers:
            while copier.is_alive():
                copier.join(timeout=1)
                each_second()
        return process.wait(), bytes(printed)
    except KeyboardInterrupt:
        process.terminate()
        for copier in copiers:
            copier.join(timeout=_GRACE / 2)
        process.kill()
        process.wait()
        return INTERRUPTED, bytes(printed)


def _start(
    argv: Sequence[str], folder: str, environment: Mapping[str, str]
) -> subprocess.Popen[bytes]:
    program = argv[0]
    if sys.platform == "win32":  # it would look beside our own Python first, and find no `.cmd`
        if os.path.dirname(program):
            program = os.path.join(folder, program)
        program = shutil.which(program, path=environment.get("PATH")) or program
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            [program, *argv[1:]], cwd=folder, env=environment, stdout=pipe, stderr=pipe
        )
    except OSError as error:
        fix = "Check its name. For a pipe or a redirection, run: sh -c '...'"
        name = redact_arguments(argv)[0]
        raise VibeError(f"{name} cannot be started ({error.strerror}). {fix}") from None


@contextmanager
def interruptible() -> Iterator[None]:
    """Within it, a request to end is handled as Ctrl+C is, so that we can tidy up."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    numbers = [number for number in numbers if signal.getsignal(number) is signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def _copy(log: IO[bytes], source: IO[bytes], shown: IO[bytes], kept: bytearray) -> None:
    with source:
        while chunk := os.read(source.fileno(), 1 << 16):
            with suppress(OSError, ValueError):  # a full disk does not end the run
                log.write(chunk)
            kept += chunk
            del kept[:-MEGABYTE]
            with suppress(OSError):  # nor does a closed terminal
                shown.write(chunk)
                shown.flush()
