"""Reads the authorship logs that git-ai keeps in git notes."""

import codecs
import json
import re
from collections import Counter
from typing import Any

NOTES_REF = "refs/notes/ai"

_ENTRY = re.compile(r"  (\S+) ([\d,-]+)")
_RANGE = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")


def attested_lines(note: bytes) -> dict[str, Counter[tuple[str, str | None]]]:
    """By path, how many lines each tool and model wrote. A note of another form has none."""
    lines = note.removeprefix(codecs.BOM_UTF8).splitlines()
    text = b"".join(b"\n" + line.rstrip() for line in lines).decode("utf-8", "replace")
    attestations, _, metadata = text.partition("\n---\n")
    agents = _agents(metadata)
    files: dict[str, Counter[tuple[str, str | None]]] = {}
    path = ""
    for line in attestations.split("\n"):
        entry = _ENTRY.fullmatch(line)
        if entry is None:
            path = line[1:-1] if line.startswith('"') and line.endswith('"') else line
        elif agent := agents.get(entry[1].partition("::")[0]):
            spans = _RANGE.findall(entry[2])
            count = sum(max(0, int(last or first) - int(first) + 1) for first, last in spans)
            files.setdefault(path, Counter())[agent] += count
    return files


def _agents(metadata: str) -> dict[str, tuple[str, str | None]]:
    try:
        document = json.loads(metadata)
    except (ValueError, RecursionError):
        return {}
    agents = {}
    for key, record in (_table(document, "prompts") | _table(document, "sessions")).items():
        tool, model = (_table(record, "agent_id").get(name) for name in ("tool", "model"))
        if isinstance(tool, str) and tool:
            known = isinstance(model, str) and model not in ("", "unknown")
            agents[key] = tool, model if known else None
    return agents


def _table(parent: Any, name: str) -> dict[str, Any]:
    child = parent.get(name) if isinstance(parent, dict) else None
    return child if isinstance(child, dict) else {}
