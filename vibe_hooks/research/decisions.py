"""The entries of a project's decision logs."""

import re
from typing import NamedTuple

from vibe_hooks.inputs.markdown import read_outline
from vibe_hooks.inputs.record import column_key
from vibe_hooks.research.files.documents import evidence_files
from vibe_hooks.research.project import Project

DECISION_ID = re.compile(r"\bDEC[-_ ]?\d[\d-]{0,20}(?<!-)", re.I)
_LABEL = re.compile(r"[\s*+_-]*+([A-Za-z][A-Za-z -]{2,30})[*_]*+:[*_]*+(.*)")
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
        level = 0
        for section in read_outline(project.read_text(name) or "", project.path(name)):
            named = DECISION_ID.search(section.title)
            if named or (not level and "decision" in decision_fields(section.lines)):
                if named:
                    title = named[0].upper()
                else:
                    title = section.title or "An entry"
                found.append(
                    Decision(title, section.title, name, section.line or 1, list(section.lines))
                )
                if named:
                    level = section.level
                else:
                    level = 0
            elif level and section.level > level:
                found[-1].lines.extend([f"{section.title.rstrip(':')}:", *section.lines])
            else:
                level = 0
                if "decision" in decision_fields(section.lines):
                    found.append(
                        Decision(section.title, section.title, name, section.line, section.lines)
                    )
    return [decision for decision in found if "YYYY" not in decision.id]


def decision_fields(lines: list[str]) -> dict[str, list[str]]:
    """A field runs to the next label that we know, as lists under it are often not indented."""
    fields: dict[str, list[str]] = {}
    current = "other"
    for line in lines:
        labelled = _LABEL.match(line)
        label = ""
        if labelled:
            label = column_key(labelled[1])
        key = next((key for key, starts in _FIELDS.items() if label.startswith(starts)), None)
        if labelled and key and not (key == current == "alternatives"):
            current, line = key, labelled[2]
        fields.setdefault(current, []).append(line)
    return fields
