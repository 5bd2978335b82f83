"""Reads the authorship logs that git-ai keeps in git notes."""

import json
import re
from collections import Counter, defaultdict
from typing import Any, NamedTuple

NOTES_REF = "refs/notes/ai"

_ENTRY = re.compile(r"  (\S+) ([\d,-]+)")
_RANGE = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")


class Assistant(NamedTuple):
    """A coding assistant, and its model if that is named."""

    tool: str
    model: str | None = None


def attested_lines(note: bytes) -> dict[str, Counter[Assistant]]:
    """By path, how many lines each assistant wrote. A note of another form has none.

    A log is lines by file, `---`, and JSON. An amend or a squash joins several in one note.
    """
    text = "\n".join(line.rstrip() for line in note.decode("utf-8-sig", "replace").splitlines())
    attestations, *parts = text.split("\n---\n")
    agents: dict[str, Assistant] = {}
    for part in map(str.lstrip, parts):
        try:
            metadata, end = json.JSONDecoder().raw_decode(part)
        except (ValueError, RecursionError):
            metadata, end = None, 0
        agents |= _agents(metadata)
        attestations += "\n" + part[end:]
    spans: dict[tuple[str, Assistant], set[tuple[str, str]]] = defaultdict(set)
    path = ""
    for line in attestations.split("\n"):
        entry = _ENTRY.fullmatch(line)
        if entry is None:
            path = line.strip('"')
        elif agent := agents.get(entry[1].partition("::")[0]):
            spans[path, agent].update(_RANGE.findall(entry[2]))
    files: dict[str, Counter[Assistant]] = defaultdict(Counter)
    for (path, agent), own in spans.items():
        files[path][agent] = sum(max(0, int(last or first) - int(first) + 1) for first, last in own)
    return dict(files)


def _agents(metadata: object) -> dict[str, Assistant]:
    agents = {}
    for key, record in (_table(metadata, "prompts") | _table(metadata, "sessions")).items():
        tool, model = (_table(record, "agent_id").get(name) for name in ("tool", "model"))
        if isinstance(tool, str) and tool:
            known = isinstance(model, str) and model not in ("", "unknown")
            agents[key] = Assistant(tool, model if known else None)
    return agents


def _table(parent: Any, name: str) -> dict[str, Any]:
    child = parent.get(name) if isinstance(parent, dict) else None
    return child if isinstance(child, dict) else {}
