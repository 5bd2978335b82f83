"""Adds entries to SPINE.md, in a form that lets two branches' entries merge."""

import os
import posixpath
from datetime import UTC, datetime

from vibe_hooks.disk import write_atomically
from vibe_hooks.errors import VibeError
from vibe_hooks.inputs.secrets import redact
from vibe_hooks.inputs.text import SavedText, read_bytes
from vibe_hooks.research.layout import MAX_ACTION_LENGTH, SPINE
from vibe_hooks.research.project import Project
from vibe_hooks.text import printable

ACTION_TYPES = (
    *("INIT", "DATA_LOAD", "DATASET_DOWNLOAD", "EXTRACT", "MODEL_TRAIN", "CALIBRATE"),
    *("CALIBRATION", "CONFORMAL_PREDICT", "FINDING", "REVIEW", "BUG_FIX", "DESIGN_CHANGE"),
    *("GATE_CHECK", "LITERATURE_SEARCH", "TOOL_USE", "COMPACT_SNAPSHOT"),
)
DETAILS = ("inputs", "outputs", "gate", "errors", "next")
TITLE = "# Research spine\n"

_ATTRIBUTES = ".gitattributes"


def action_type(text: str) -> str:
    """`data-load` as `DATA_LOAD`."""
    return "_".join(text.replace("-", " ").upper().split())


def format_entry(kind: str, action: str, at: float, **details: str | None) -> str:
    """One entry; `details` are among `DETAILS`, or its `id`. Secrets are taken out.

    Each value stays on one line, so it forges none. The first and last lines are the entry's own,
    by milliseconds and id: a union merge keeps only once the ends that both sides have in common.
    """
    if action_type(kind) not in ACTION_TYPES:
        raise VibeError(f"{kind!r} is no type of action. Use one of {', '.join(ACTION_TYPES)}.")
    if not 0 < len(action.strip()) <= MAX_ACTION_LENGTH:
        raise VibeError(f"say what was done, in 1 to {MAX_ACTION_LENGTH} characters.")
    stamp = datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds")
    lines = [f"### {stamp.removesuffix('+00:00')}Z | {action_type(kind)}"]
    own_id = details.pop("id", None) or os.urandom(4).hex()
    for key, value in {"action": action, **details, "id": own_id}.items():
        if value and value.strip():
            text = printable(" ".join(redact(value).split())).replace("<!--", "<! --")
            lines.append(f"- **{key.capitalize()}:** {text}")
    return "\n".join(lines) + "\n"


def append_entries(path: str, *entries: str) -> None:
    """Add those that the file lacks, in its own encoding and line endings. Hold `research_lock`."""
    content = b""
    if os.path.exists(path):
        content = read_bytes(path)
    saved = SavedText(content, path)
    text = saved.text or TITLE
    ending = next((each for each in ("\r\n", "\n", "\r") if each in text), "\n")
    lines = set(text.splitlines())
    new = [entry for entry in entries if entry.splitlines()[-1] not in lines]
    if new:
        breaks = sum(text.endswith(ending * count) for count in (1, 2))
        addition = "\n" * (2 - breaks) + "\n".join(new)
        write_atomically(path, saved.encoded(text + addition.replace("\n", ending)))


def merge_by_union(project: Project) -> str | None:
    """Have git keep both sides' entries. Return the path of the attributes, if that took a line."""
    name = posixpath.basename(project.path(SPINE))
    content = project.read_bytes(_ATTRIBUTES) or b""
    if name.encode() in content:
        return None
    if content and not content.endswith(b"\n"):
        content += b"\n"
    write_atomically(project.disk_path(_ATTRIBUTES), content + f"/{name} merge=union\n".encode())
    return project.path(_ATTRIBUTES)
