"""Appends to SPINE.md. Cheap enough for a hook: few imports, and no pass over the file."""

import os
import stat
import sys
import time

from vibe_hooks.errors import InputError, VibeError
from vibe_hooks.inputs.text import encoding_of
from vibe_hooks.store.lock import FileLock
from vibe_hooks.text import printable

ACTION_TYPES = (
    *("INIT", "DATA_LOAD", "DATASET_DOWNLOAD", "EXTRACT", "MODEL_TRAIN", "CALIBRATE"),
    *("CALIBRATION", "CONFORMAL_PREDICT", "FINDING", "REVIEW", "BUG_FIX", "DESIGN_CHANGE"),
    *("GATE_CHECK", "LITERATURE_SEARCH", "TOOL_USE", "COMPACT_SNAPSHOT"),
)
DETAILS = ("inputs", "outputs", "gate", "errors", "next")
MAX_ACTION_LENGTH = 500
TITLE = "# Research spine\n"

_SAMPLE_BYTES = 1 << 16


def action_type(text: str) -> str:
    """`data-load` as `DATA_LOAD`."""
    return "_".join(text.replace("-", " ").upper().split())


def format_entry(kind: str, action: str, at: float, **details: str | None) -> str:
    """One entry; `details` are among `DETAILS`. Each value stays on one line, so it forges none."""
    if action_type(kind) not in ACTION_TYPES:
        raise VibeError(f"{kind!r} is no type of action. Use one of {', '.join(ACTION_TYPES)}.")
    if not 0 < len(action.strip()) <= MAX_ACTION_LENGTH:
        raise VibeError(f"say what was done, in 1 to {MAX_ACTION_LENGTH} characters.")
    lines = [f"### {time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime(at))} | {action_type(kind)}"]
    for key, value in {"action": action, **details}.items():
        if value and value.strip():
            text = printable(" ".join(value.split())).replace("<!--", "<! --")
            lines.append(f"- **{key.capitalize()}:** {text}")
    return "\n".join(lines) + "\n"


def append_entry(path: str, entry: str) -> None:
    """Add `entry` in the file's own encoding and line endings; create the file if need be.

    For a path that a repository chose, pass what `disk.inside` returns.
    """
    if os.path.exists(path) and not stat.S_ISREG(os.stat(path).st_mode):
        raise InputError(path, None, "not a file", "Name a regular file.")
    with FileLock(_lock_for(path)), open(path, "a+b", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        head = file.read(_SAMPLE_BYTES)
        file.seek(max(0, size - _SAMPLE_BYTES))
        addition = _addition(head, file.read(), entry)
        try:
            while addition:
                addition = addition[file.write(addition) :]
        except OSError:
            file.truncate(size)  # a full disk leaves no half entry
            raise


def _lock_for(path: str) -> str:
    """The file itself, so that nothing new appears in the project."""
    if sys.platform == "win32":  # there a locked file cannot be read
        return os.path.join(os.environ.get("TEMP") or os.path.expanduser("~"), "vibe-spine.lock")
    return os.path.abspath(path)


def _addition(head: bytes, tail: bytes, entry: str) -> bytes:
    # Cut at line ends, as half a character would make UTF-8 look like Windows-1252.
    whole = len(head) < _SAMPLE_BYTES
    mark, codec = encoding_of(
        head if whole else head[: head.rfind(b"\n") + 1] + tail[tail.find(b"\n") + 1 :]
    )
    if head == mark:
        return f"{TITLE}\n{entry}".encode(codec)
    endings = ("\r\n", "\n", "\r")
    ending = next((each for each in endings if each.encode(codec) in tail), "\n")
    breaks = sum(tail.endswith((ending * count).encode(codec)) for count in (1, 2))
    text = ("\n" * (2 - breaks) + entry).replace("\n", ending)
    return text.encode(codec, "xmlcharrefreplace")
