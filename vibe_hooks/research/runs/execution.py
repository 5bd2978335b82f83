"""Runs the user's command, and sees what it prints and which files it writes."""

import hashlib
import os
import re
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO, NamedTuple

from vibe_hooks.disk import real_path
from vibe_hooks.errors import VibeError
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.inputs.text import MEGABYTE
from vibe_hooks.research.layout import FOLDER

_INTERRUPTED = 130
_BUNDLE = re.compile(rf"(?:.*/)?{re.escape(FOLDER)}/(?:[^/]+/)?06-runs/run-\d+(?=/)", re.I)


class Terminal(NamedTuple):
    """The user's environment, and where a command's two streams are shown."""

    environment: Mapping[str, str]
    stdout: IO[bytes]
    stderr: IO[bytes]


class Execution(NamedTuple):
    """What a command did. `printed` is the end of its stdout; `written` are paths from the top."""

    exit_code: int
    seconds: float
    printed: str
    written: list[str]


def run_variables(bundle: str, seed: int | None) -> dict[str, str]:
    """What a command is told of its run."""
    return {"VIBE_RUN_DIR": bundle} | ({} if seed is None else {"VIBE_SEED": str(seed)})


def execute(
    root: str, folder: str, argv: Sequence[str], log: str, terminal: Terminal, told: dict[str, str]
) -> Execution:
    """Run `argv` without a shell in `folder` of the work tree, and copy its output to `log`."""
    before, start = _stamps(root), time.monotonic()
    try:
        process = subprocess.Popen(
            argv,
            cwd=os.path.join(root, folder),
            env={"PYTHONUNBUFFERED": "1", **terminal.environment, **told},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
    except OSError as error:
        fix = "Check its name. For a pipe or a redirection, run: sh -c '...'"
        raise VibeError(f"{argv[0]} cannot be started ({error.strerror}). {fix}") from None
    printed = bytearray()
    with process, open(log, "ab", buffering=0) as file:
        streams = (process.stderr, file, terminal.stderr, bytearray())
        errors = threading.Thread(target=_copy, args=streams, daemon=True)
        errors.start()
        try:
            _copy(process.stdout, file, terminal.stdout, printed)
            errors.join()
            exit_code = process.wait()
        except KeyboardInterrupt:
            process.terminate()
            errors.join(timeout=5)
            exit_code = _INTERRUPTED
    seconds = time.monotonic() - start
    changed = (path for path, stamp in _stamps(root).items() if before.get(path) != stamp)
    written = [path for path in changed if not _is_another_runs(root, path, told["VIBE_RUN_DIR"])]
    return Execution(exit_code, seconds, printed.decode(errors="replace"), written)


def _is_another_runs(root: str, path: str, bundle: str) -> bool:
    """Runs that overlap in time each write their own bundle."""
    folder = _BUNDLE.match(path)
    return folder is not None and real_path(os.path.join(root, folder[0])) != real_path(bundle)


def _copy(source: IO[bytes] | None, log: IO[bytes], shown: IO[bytes], kept: bytearray) -> None:
    while source and (chunk := os.read(source.fileno(), 1 << 16)):
        log.write(chunk)
        kept += chunk
        del kept[:-MEGABYTE]
        with suppress(OSError):  # a closed terminal does not end the run
            shown.write(chunk)
            shown.flush()


def work_files(root: str) -> list[str]:
    """Ignored ones too, as results often are, but not those in tools' hidden folders."""
    return [
        path
        for path in WorkTree(root).files()
        if not any(part[0] == "." and part.lower() != FOLDER for part in path.split("/")[:-1])
    ]


def _stamps(root: str) -> dict[str, tuple[int, int]]:
    stamps = {}
    for path in work_files(root):
        with suppress(OSError):
            status = os.stat(os.path.join(root, path))
            stamps[path] = status.st_mtime_ns, status.st_size
    return stamps


def digest(path: str) -> str | None:
    """`sha256:...`; None if there is no such file."""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"
