"""The entries of a project's decision logs."""

import re
from typing import NamedTuple

from vibe_hooks.inputs.markdown import Section, read_outline
from vibe_hooks.inputs.markdown_lines import label_at
from vibe_hooks.inputs.record import column_key
from vibe_hooks.research.files.documents import evidence_files
from vibe_hooks.research.project import Project

DECISION_ID = re.compile(r"\bDEC[-_ ]?\d[\d-]{0,20}(?<!-)", re.I)
_FIELDS = {
    "decision": ("decision",),
    "justification": ("justification", "rationale", "reason", "why"),
    "alternatives": ("alternative",),
    "trade-offs": ("tradeoff",),
    "reversibility": ("reversib",),
    "claims": ("claims", "affectedclaims"),
    "other": ("date", "context", "gate", "node"),
}


class Decision(NamedTuple):
    """One entry, at `line` of the file `name`."""

    id: str
    title: str
    name: str
    line: int
    lines: list[str]


def read_decisions(project: Project) -> list[Decision]:
    found = []
    for name in evidence_files(project, "*decision-log.md", "*decisions.md"):
        found += _decisions_in(
            read_outline(project.read_text(name) or "", project.path(name)), name
        )
    return [decision for decision in found if "YYYY" not in decision.id]


def _decisions_in(sections: list[Section], name: str) -> list[Decision]:
    found: list[Decision] = []
    level = 0  # of the heading with an id that we are under
    for section in sections:
        entry = Decision("", section.title, name, section.line or 1, list(section.lines))
        if named := DECISION_ID.search(section.title):
            found.append(entry._replace(id=named[0].upper()))
            level = section.level
        elif level and section.level > level:
            found[-1].lines.extend([f"{section.title.rstrip(':')}:", *section.lines])
        else:
            level = 0
            if "decision" in decision_fields(section.lines):
                found.append(entry._replace(id=section.title or "An entry"))
    return found


def decision_fields(lines: list[str]) -> dict[str, list[str]]:
    """A field runs to the next label that we know, as lists under it are often not indented."""
    fields: dict[str, list[str]] = {}
    current = "other"
    for line in lines:
        text = line.lstrip(" \t+-").removeprefix("* ")
        if labelled := label_at(text, 0):
            label, start = column_key(labelled[0]), labelled[1]
            key = next((key for key, starts in _FIELDS.items() if label.startswith(starts)), None)
            # "Alternative 1:" is an entry of the list, and no new field.
            if key and not (key == current == "alternatives"):
                current, line = key, text[start:]
        fields.setdefault(current, []).append(line)
    return fields
