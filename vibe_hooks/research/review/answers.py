"""Reads what a reviewer or a judge sent back: JSON, YAML, or a reply that holds one in a fence."""

import re
from typing import Any

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.markdown import read_outline
from vibe_hooks.inputs.record import Record, is_blank, word
from vibe_hooks.inputs.structured import parse_json, parse_yaml
from vibe_hooks.inputs.text import MEGABYTE, read_stdin, read_text
from vibe_hooks.research.review.faults import category_key
from vibe_hooks.research.review.store import Review
from vibe_hooks.text import listed

MAX_BYTES = 4 * MEGABYTE
MOST_FLAWS = 3  # or naming every category would catch every fault

_LABEL = re.compile(r"(?:item[-_ ]?)?0*(\d{1,6})", re.I)


def read_answer(path: str | None) -> Record:
    """From a file, or with None from stdin."""
    if path is not None:
        return _parse(read_text(path, limit=MAX_BYTES), path)
    return _parse(read_stdin("stdin", MAX_BYTES), "stdin")


def _parse(text: str, name: str) -> Record:
    """Of several fences, the last: a reply often quotes the form before it fills it in."""
    fences = [fence for section in read_outline(text, name) for fence in section.fences]
    labelled = [fence for fence in fences if fence.kind in ("yaml", "yml", "json")]
    fences = labelled or [fence for fence in fences if not fence.kind]
    if fences:
        body, line = fences[-1].text, fences[-1].line
    else:
        body, line = text, 1
    is_json = body.lstrip().startswith(("{", "//", "/*"))  # a comment is refused as JSON's
    if is_json:
        values = parse_json(body, name, line)
    else:
        values = parse_yaml(body, name, line)
    if not isinstance(values, dict):
        raise InputError(name, line, "not an answer", "Fill in the form at the end of the packet.")
    return Record(values, name)


def label_of(spelled: str) -> str:
    """`Item 3` and `3` are `item-3`."""
    found = _LABEL.fullmatch(spelled.strip())
    if not found:
        return spelled
    return f"item-{found[1]}"


def _rows(review: Review, answer: Record, *keys: str) -> list[Record]:
    """One for each item of the packet, labelled as it."""
    given = answer.get(*keys)
    if isinstance(given, dict):
        given = [{"item": key, **row} for key, row in given.items() if isinstance(row, dict)]
    rows: dict[str, Record] = {}
    labels = [item.label for item in review.items]
    if not isinstance(given, list):
        given = []
    for values in given:
        fields = {}
        if isinstance(values, dict):
            fields = values
        label = label_of(Record(fields, "").text("item", "id", "claim_id"))
        if label not in labels or label in rows:
            wrong = "no item of the packet"
            if label in rows:
                wrong = "answered twice"
            raise answer.error(f"{label or 'an entry'} is {wrong}", "Give each item one entry.")
        rows[label] = Record(fields, answer.path, label=label)
    if missing := [label for label in labels if label not in rows]:
        raise answer.error(f"`{keys[0]}` lacks {listed(missing)}", "Answer every item.")
    return list(rows.values())


def _choice(row: Record, key: str, *choices: str) -> str:
    said = row.text(key) or row.text("verdict")
    if word(said).upper() not in choices:
        raise row.error(f"{key} is {said or 'empty'}", f"Write one of {', '.join(choices)}.")
    return word(said).upper()


def texts_of(record: Record, *keys: str) -> list[str]:
    items = (item.values() if isinstance(item, dict) else [item] for item in record.items(*keys))
    texts = (": ".join(map(str, parts)) for parts in items)
    return [" ".join(text.split()) for text in texts if not is_blank(text)]


def blind_answers(review: Review, answer: Record) -> dict[str, dict[str, Any]]:
    answers = {}
    for row in _rows(review, answer, "assessments", "claims", "items"):
        assessment = _choice(row, "assessment", "SUSPICIOUS", "PLAUSIBLE", "STRONG")
        alternatives, test = texts_of(row, "alternatives"), " ".join(texts_of(row, "test"))
        if not alternatives or not test:
            raise row.error("an alternative or the test is missing", "Give both, for every item.")
        answers[row.label] = {"assessment": assessment, "alternatives": alternatives, "test": test}
    return answers


def full_answers(review: Review, answer: Record) -> dict[str, dict[str, Any]]:
    """Whether an answer is refused never depends on the key, so a refusal tells nothing."""
    answers = {}
    for row in _rows(review, answer, "claims", "claim_ledger", "items"):
        status = _choice(row, "status", "PASS", "WEAK", "FAIL")
        named = (name for text in texts_of(row, "flaws", "category") for name in text.split(","))
        flaws = sorted({category_key(name) for name in named} - {""})
        if unknown := [name for name in flaws if name not in review.categories]:
            raise row.error(f"{unknown[0]} is no category", "Take one from the packet, or `other`.")
        if len(flaws) > MOST_FLAWS:
            raise row.error(f"{len(flaws)} flaws are named", f"Name the worst {MOST_FLAWS}.")
        said = {key: " ".join(texts_of(row, key)) for key in ("objection", "test", "resolved")}
        doubted = review.blind[row.label]["assessment"] == "SUSPICIOUS"
        if doubted and status == "PASS" and not said["resolved"]:
            raise row.error("a suspicion has vanished", "Say under `resolved` what removed it.")
        answers[row.label] = {"status": status, "flaws": flaws, **said}
    return answers
