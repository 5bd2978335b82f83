"""`citations.lock.json`: what the registries said of each cited work. Gates read it offline."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.structured import line_of, parse_json
from vibe_hooks.research.project import Project

LOCK = "citations.lock.json"
FOUND, NOT_FOUND, RETRACTED, UNCHECKED = "found", "not-found", "retracted", "unchecked"


class Lookup(NamedTuple):
    """A registry's answer on one work. `UNCHECKED` means that it could not be asked."""

    status: str
    source: str
    title: str = ""
    note: str = ""
    checked_on: str = ""
    #: Their family names, or their whole names where the registry does not tell these apart.
    authors: tuple[str, ...] = ()
    #: Each year in which it came out in some form.
    years: tuple[int, ...] = ()
    #: False if a part of the answer is missing, so that the registry should be asked again.
    is_complete: bool = True


def read_lock(project: Project) -> dict[str, Lookup] | None:
    """By reference. None if `research cite` has never run."""
    text, path = project.read_text(LOCK), project.path(LOCK)
    if text is None:
        return None
    fields, fix = parse_json(text, path), "Delete the file, and run `research cite` again."
    if not isinstance(fields, dict) or not isinstance(fields.get("citations"), dict):
        raise InputError(path, 1, "it has no citations", fix)
    lock = {}
    for reference, entry in fields["citations"].items():
        try:
            lock[reference] = _lookup(entry)
        except (KeyError, TypeError, ValueError, OverflowError):
            line = line_of(text, ["citations", reference])
            raise InputError(path, line, f"the entry of {reference} is damaged", fix) from None
    return lock


def _lookup(entry: Mapping[str, Any]) -> Lookup:
    """Release 0.2.0 stored neither authors nor years, so its answers are not complete."""
    if entry["status"] not in (FOUND, NOT_FOUND, RETRACTED):
        raise ValueError
    return Lookup(
        status=entry["status"],
        source=str(entry.get("source", "")),
        title=str(entry.get("title", "")),
        note=str(entry.get("note", "")),
        checked_on=str(entry.get("checked_on", "")),
        authors=tuple(str(name) for name in entry.get("authors", ())),
        years=tuple(int(year) for year in entry.get("years", ())),
        is_complete=bool(entry.get("is_complete")),
    )


def write_lock(project: Project, lock: Mapping[str, Lookup]) -> str:
    entries = {reference: lock[reference]._asdict() for reference in sorted(lock)}
    return project.write(LOCK, {"schema_version": 1, "citations": entries})
