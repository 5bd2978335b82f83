"""RQ.md: a research question, and the conditions under which work on it stops."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from vibe_hooks.inputs.markdown import Section, read_items, read_outline, unfenced
from vibe_hooks.inputs.record import Record, is_blank, word
from vibe_hooks.inputs.structured import front_matter

_FOLDER = re.compile(r"rq[-_ ]?(\d{1,9})", re.IGNORECASE)
_BOX = re.compile(r"\[([ xX]?)\]\s*")
_AVAILABLE = re.compile(r"data[ _]availab\w+(?: score)?[\s*:=]{1,6}(\d?[.,]?\d+)(?![\d%/-])", re.I)


class Condition(NamedTuple):
    text: str
    met: bool


@dataclass(frozen=True)
class Question:
    path: str
    status: str
    text: str
    success_criteria: list[Condition]
    kill_conditions: list[Condition]
    data_available: float | None


def question_number(name: str) -> int | None:
    """1 for `RQ-001-sleep`, or for a path that starts so."""
    found = _FOLDER.match(name)
    return int(found[1]) if found else None


def read_question(text: str, name: str) -> Question:
    values, body = front_matter(unfenced(text), name)
    sections = read_outline(body, name)
    available = _AVAILABLE.search(text)
    return Question(
        path=name,
        status=word(Record(values, name).text("status")),
        text=" ".join(_items(sections, "question") or _items(sections, "research question")),
        success_criteria=_conditions(_items(sections, "success")),
        kill_conditions=_conditions(_items(sections, "kill")),
        data_available=float(available[1].replace(",", ".")) if available else None,
    )


def _items(sections: list[Section], title: str) -> list[str]:
    return [item for part in sections if part.is_titled(title) for item in read_items(part.lines)]


def _conditions(items: list[str]) -> list[Condition]:
    conditions = []
    for item in items:
        box = _BOX.match(item)
        text = item[box.end() :] if box else item
        if not is_blank(text):
            conditions.append(Condition(text, bool(box and box[1].strip())))
    return conditions
