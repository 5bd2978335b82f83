"""`citations.lock.json`: what the registries said of each cited work. Gates read it offline."""

from collections.abc import Mapping
from typing import NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.structured import line_of, parse_json
from vibe_hooks.research.citations.references import LOCK
from vibe_hooks.research.project import Project

FOUND, NOT_FOUND, RETRACTED, UNCHECKED = "found", "not-found", "retracted", "unchecked"


class Lookup(NamedTuple):
    """A registry's answer on one work. `UNCHECKED` means that it could not be asked."""

    status: str
    source: str
    title: str = ""
    note: str = ""
    checked_on: str = ""


def read_lock(project: Project) -> dict[str, Lookup] | None:
    """By reference. None if `research cite` has never run."""
    text, path = project.read_text(LOCK), project.path(LOCK)
    if text is None:
        return None
    fields, fix = parse_json(text, path), "Delete the file, and run `research cite` again."
    entries = fields.get("citations") if isinstance(fields, dict) else None
    if not isinstance(entries, dict):
        raise InputError(path, 1, "it has no citations", fix)
    lock = {}
    for reference, entry in entries.items():
        if not isinstance(entry, dict) or entry.get("status") not in (FOUND, NOT_FOUND, RETRACTED):
            line = line_of(text, ["citations", reference])
            raise InputError(path, line, f"{reference} has no known status", fix)
        lock[reference] = Lookup(*(str(entry.get(key, "")) for key in Lookup._fields))
    return lock


def write_lock(project: Project, lock: Mapping[str, Lookup]) -> str:
    entries = {reference: lock[reference]._asdict() for reference in sorted(lock)}
    return project.write(LOCK, {"schema_version": 1, "citations": entries})
