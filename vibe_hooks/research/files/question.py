"""RQ.md: a research question, and the conditions under which work on it stops."""

import re
from typing import NamedTuple

from vibe_hooks.research.patterns import pattern

_FOLDER = pattern(r"rq[-_ ]?(\d{1,9})", re.IGNORECASE)
_BOX = pattern(r"\[([ xX]?)\]\s*")
_AVAILABLE = pattern(r"data[ _]availab\w+(?: score)?[\s*:=]{1,6}(\d?[.,]?\d+)(?![\d%/-])", re.I)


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
    if not found:
        return None
    return int(found[1])


def read_question(text: str, name: str) -> Question:
    # Not at the top, as the commit hook needs only `question_number`.
    from vibe_hooks.inputs.markdown import items_under, read_outline, unfenced
    from vibe_hooks.inputs.record import Record, is_blank, word
    from vibe_hooks.inputs.structured import front_matter

    values, body = front_matter(unfenced(text), name)
    sections = read_outline(body, name)
    available = None
    if found := _AVAILABLE.search(text):
        available = float(found[1].replace(",", "."))

    def conditions(title: str) -> list[Condition]:
        listed = map(_condition, items_under(sections, title))
        return [condition for condition in listed if not is_blank(condition.text)]

    return Question(
        path=name,
        status=word(Record(values, name).text("status")),
        text=" ".join(
            items_under(sections, "question") or items_under(sections, "research question")
        ),
        success_criteria=conditions("success"),
        kill_conditions=conditions("kill"),
        data_available=available,
    )


def _condition(item: str) -> Condition:
    if box := _BOX.match(item):
        return Condition(item[box.end() :], bool(box[1].strip()))
    return Condition(item, False)
