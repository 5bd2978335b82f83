"""SPINE.md: the logbook of actions, newest last. `spine_log` adds to it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.dates import TimeError, parse_time
from vibe_hooks.inputs.markdown import read_fields, read_outline
from vibe_hooks.inputs.numbers import is_missing
from vibe_hooks.inputs.record import Record
from vibe_hooks.inputs.text import MAX_TEXT_BYTES, decode_in_hook, searchable_text
from vibe_hooks.research.files.spine_log import ACTION_TYPES, DETAILS, action_type
from vibe_hooks.research.layout import SPINE
from vibe_hooks.research.project import Project

# In a spine this long, entries in the plain form that we write bypass the Markdown parser.
_LONG = 4 << 10
_LATEST_BYTES = 12 << 10
_OWN_ENTRY = re.compile(
    r"^### ([^|\n]++\| [A-Z_]++)\n((?:- \*\*\w++[:*]{3} .*+\n)++)(?=\n*+(?:#|\Z))", re.MULTILINE
)
_DESIGN_CHANGE = re.compile(r"design[\s_-]++change")


@dataclass(frozen=True)
class SpineEntry:
    """One action. `time` is None if it cannot be read; a detail that says `none` is empty."""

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
    """The logbook. An entry with a problem is among the entries too, with what could be read."""

    entries: list[SpineEntry]
    problems: list[InputError]


def read_spine(text: str, name: str = SPINE, now: float = 0.0) -> Spine:
    spine = Spine([], [])
    for line, heading, body in sorted(_sections(text, name)):
        fields = Record(read_fields(body), name, line)
        if "|" in heading or (heading and fields.has("action")):
            spine.entries.append(_entry(heading, fields, now, spine.problems))
    return spine


def _sections(text: str, name: str) -> Iterator[tuple[int, str, list[str]]]:
    """The line, title and body of each, in no order."""
    rest, line, end = [], 1, 0
    own_entries = []
    if len(text) > _LONG:
        own_entries = list(_OWN_ENTRY.finditer(text))
    for own in own_entries:
        between, length = text[end : own.start()], own[0].count("\n")
        line += between.count("\n")
        yield line, own[1], own[2].split("\n")
        rest += [between, "\n" * length]
        line, end = line + length, own.end()
    for section in read_outline("".join([*rest, text[end:]]).rstrip(), name, MAX_TEXT_BYTES):
        yield section.line, section.title, section.lines


def latest_entries(project: Project) -> Spine:
    """For hooks: the end of the file on disk. If that is not all of it, no problem is named."""
    if not project.find(SPINE):
        return Spine([], [])
    with open(project.disk_path(SPINE), "rb") as file:
        start = file.seek(max(0, file.seek(0, os.SEEK_END) - _LATEST_BYTES))
        content = file.read()
    if start:
        content = b"#" + content.partition(b"\n#")[2]
    spine = read_spine(decode_in_hook(content, project.path(SPINE)), project.path(SPINE))
    if start:
        return Spine(spine.entries, [])
    return spine


def design_changes(project: Project) -> Iterator[SpineEntry]:
    """For the push. It holds a piece of the file at a time, and parses only those with the type."""
    path, lines = project.path(SPINE), 0
    if not project.find(SPINE):
        return
    for piece in _pieces(project.snapshot.chunks(path)):
        if _DESIGN_CHANGE.search(searchable_text(piece).lower()):
            for entry in read_spine(decode_in_hook(piece, path), path).entries:
                if entry.type == "DESIGN_CHANGE":
                    yield replace(entry, line=lines + entry.line)
        lines += piece.count(b"\n")


def _pieces(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The same bytes, cut before headings only."""
    held = next(chunks, b"")
    for chunk in chunks:
        cut = held.rfind(b"\n#") + 1
        yield held[:cut]
        held = held[cut:] + chunk
    yield held


def _entry(heading: str, fields: Record, now: float, problems: list[InputError]) -> SpineEntry:
    stamp, kind, *_ = (part.strip(" \t*`[]#") for part in f"{heading}|".split("|"))
    time = None
    try:
        time = parse_time(stamp, now)
    except TimeError as error:
        problems.append(fields.error(error.problem, f"{error.fix}."))
    if action_type(kind) not in ACTION_TYPES:
        fix = "Write `### TIME | TYPE`; `research spine --help` lists the types."
        problems.append(fields.error(f"{kind!r} is no type of action", fix))
    # Not `Record.text`, which would take a logged `ls | wc` for a template's list of choices.
    said = {key.lower().removesuffix("s"): value for key, value in fields.values.items()}
    if not said.get("action"):
        problems.append(fields.error("an entry without an action", "Add `- **Action:** ...`."))
    details = []
    for key in DETAILS:
        detail = said.get(key.removesuffix("s"), "")
        if is_missing(detail):
            detail = ""
        details.append(detail)
    return SpineEntry(fields.line or 1, time, action_type(kind), said.get("action", ""), *details)
