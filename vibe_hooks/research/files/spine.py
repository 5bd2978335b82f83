"""SPINE.md: the logbook of actions, newest last. `spine_log` appends to it."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.dates import parse_time
from vibe_hooks.inputs.markdown import as_read, read_fields
from vibe_hooks.inputs.numbers import is_missing
from vibe_hooks.inputs.record import Record
from vibe_hooks.research.files.spine_log import ACTION_TYPES, DETAILS, action_type
from vibe_hooks.research.layout import SPINE

_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]*+(.*)", re.MULTILINE)


@dataclass(frozen=True)
class Entry:
    """`time` is None if it cannot be read. A detail that says `none` or a dash is empty."""

    line: int
    time: float | None
    type: str
    action: str
    inputs: str
    outputs: str
    gate: str
    errors: str
    next: str


class Spine(NamedTuple):
    """An entry with a problem is among the entries too, with what could be read."""

    entries: list[Entry]
    problems: list[InputError]


def read_spine(text: str, name: str = SPINE, now: float = 0.0) -> Spine:
    """Split at headings directly: hooks make this file too long for a Markdown parser."""
    parts = _HEADING.split(as_read(text))
    spine = Spine([], [])
    line = parts[0].count("\n") + 1
    for heading, body in zip(parts[1::2], parts[2::2], strict=True):
        fields = Record(read_fields(body.split("\n")), name, line)
        if "|" in heading or fields.has("action"):
            spine.entries.append(_entry(heading, fields, now, spine.problems))
        line += body.count("\n")
    return spine


def _entry(heading: str, fields: Record, now: float, problems: list[InputError]) -> Entry:
    stamp, kind, *_ = (part.strip(" \t*`[]#") for part in f"{heading}|".split("|"))
    time = None
    try:
        time = parse_time(stamp, now)
    except ValueError as error:
        problem, _, fix = str(error).rpartition(". ")
        problems.append(fields.error(problem, f"{fix}."))
    if action_type(kind) not in ACTION_TYPES:
        fix = "Write `### TIME | TYPE`; `research spine --help` lists the types."
        problems.append(fields.error(f"{kind!r} is no type of action", fix))
    # Not `Record.text`, which would take a logged `ls | wc` for a template's list of choices.
    said = {key.lower().removesuffix("s"): value for key, value in fields.values.items()}
    if not said.get("action"):
        problems.append(fields.error("an entry without an action", "Add `- **Action:** ...`."))
    details = (said.get(key.removesuffix("s"), "") for key in DETAILS)
    return Entry(
        fields.line or 1,
        time,
        action_type(kind),
        said.get("action", ""),
        *("" if is_missing(detail) else detail for detail in details),
    )
