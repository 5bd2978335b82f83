"""RQ.md: a research question, and the conditions under which work on it stops."""

import re
from typing import NamedTuple

from vibe_hooks.inputs.record import Record, is_blank, word
from vibe_hooks.inputs.structured import front_matter

_FOLDER = re.compile(r"rq[-_ ]?(\d{1,9})", re.IGNORECASE)
_BOX = re.compile(r"\[([ xX]?)\]\s*")
_AVAILABLE = re.compile(r"data[ _]availab\w+(?: score)?[\s*:=]{1,6}(\d?[.,]?\d+)(?![\d%/-])", re.I)


class Condition(NamedTuple):
    """A criterion of success or of giving up, and whether its box is ticked."""

    text: str
    met: bool


class Question(NamedTuple):
    """What an RQ.md says."""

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
    # Not at the top, as the commit hook needs only `question_number`.
    from vibe_hooks.inputs.markdown import items_under, read_outline, unfenced

    values, body = front_matter(unfenced(text), name)
    sections = read_outline(body, name)
    available = _AVAILABLE.search(text)
    return Question(
        path=name,
        status=word(Record(values, name).text("status")),
        text=" ".join(
            items_under(sections, "question") or items_under(sections, "research question")
        ),
        success_criteria=_conditions(items_under(sections, "success")),
        kill_conditions=_conditions(items_under(sections, "kill")),
        data_available=float(available[1].replace(",", ".")) if available else None,
    )


def _conditions(items: list[str]) -> list[Condition]:
    conditions = []
    for item in items:
        box = _BOX.match(item)
        text = item[box.end() :] if box else item
        if not is_blank(text):
            conditions.append(Condition(text, bool(box and box[1].strip())))
    return conditions
