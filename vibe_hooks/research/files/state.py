"""STATE.md: where the research stands. With front matter, or as the plugin's summary."""

import re
from dataclasses import dataclass
from typing import Any

from vibe_hooks.inputs.markdown import Section, items_under, read_fields, read_outline, unfenced
from vibe_hooks.inputs.record import Record, word
from vibe_hooks.inputs.structured import front_matter
from vibe_hooks.research.layout import STATE

LAST_STAGE = 5

_GATE_KEYS = ("gates_status", "stage_gates", "dq_gates", "new_gates", "gates")
_LISTED_GATE = re.compile(r"\W*([A-Z]{1,2}-?\d)\W+(pass|fail|warn|pending)", re.IGNORECASE)
_OVERVIEWS = ("current state", "current tree", "tree state", "state", "status", "overview")


@dataclass(frozen=True)
class State:
    """What STATE.md says; the rest is None or empty. `gates` is its own word, in lower case."""

    rq: str | None
    phase: str | None
    stage: int | None
    cycle: int | None
    tree_mode: str | None
    current_node: str | None
    claims_total: int | None
    gates: dict[str, str]
    fields: Record
    sections: list[Section]

    def items(self, *titles: str) -> list[str]:
        return items_under(self.sections, *titles)

    @property
    def focus(self) -> str:
        return " ".join(self.items("current focus", "focus") or self.items("summary"))

    @property
    def next_actions(self) -> list[str]:
        return self.items("next action", "next step")

    @property
    def blockers(self) -> list[str]:
        return self.items("blocker")


def stage_in(fields: Record, *keys: str) -> int | None:
    stage = fields.count(*keys)
    if stage is not None and not 0 <= stage <= LAST_STAGE:
        raise fields.error(f"there is no stage {stage}", f"Write 1 to {LAST_STAGE}.")
    return stage


def read_state(text: str, name: str = STATE) -> State:
    """Raises `InputError` for front matter, a stage or a count that cannot be read."""
    values, body = front_matter(unfenced(text), name)
    sections = read_outline(body, name)
    fields = Record(_stated_in_body(sections, name) | values, name)
    return State(
        rq=fields.text("rq", "rq_id") or None,
        phase=fields.text("phase").lower() or None,
        stage=stage_in(fields, "stage", "current_stage"),
        cycle=fields.count("cycle"),
        tree_mode=word(fields.text("tree_mode")) or None,
        current_node=fields.text("current_node", "node").partition(" ")[0].strip("`*") or None,
        claims_total=fields.count("claims_total"),
        gates=_gates(fields, sections),
        fields=fields,
        sections=sections,
    )


def _stated_in_body(sections: list[Section], name: str) -> dict[str, Any]:
    """Agents also put the front matter below the title, in a fence, or in bullets."""
    values: dict[str, Any] = {}
    for at, section in enumerate(sections):
        on_top = at == 0 or (at == 1 and section.level == 1)
        if on_top or section.is_titled(*_OVERVIEWS):
            values = read_fields(section.lines) | values
        if not on_top:
            continue
        for fence in section.fences:
            inner = fence.text.strip("-\n")
            if fence.kind in ("yaml", "yml"):
                values |= front_matter("\n" * (fence.line - 1) + f"---\n{inner}\n---\n", name)[0]
    return values


def _gates(fields: Record, sections: list[Section]) -> dict[str, str]:
    gates: dict[str, str] = {}
    for section in sections:
        if section.is_titled("pending gates", "gates"):
            listed = filter(None, map(_LISTED_GATE.match, reversed(section.lines)))
            gates |= {found[1].upper(): found[2].lower() for found in listed}
    for key in _GATE_KEYS:
        stated = fields.get(key)
        if isinstance(stated, dict):
            gates |= {gate.upper(): word(str(value)) for gate, value in stated.items()}
    return {gate: {"passed": "pass", "failed": "fail"}.get(w, w) for gate, w in gates.items()}
