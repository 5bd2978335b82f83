"""Reads exported records, and adds the new ones to the journal."""

import hashlib
import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from vibe_hooks import clock
from vibe_hooks.errors import InputError
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.dates import parse_time
from vibe_hooks.inputs.numbers import is_missing, parse_number
from vibe_hooks.inputs.structured import parse_json
from vibe_hooks.instruments.scales import RATING_ITEMS, SURVEY_ITEMS, ScaleItem
from vibe_hooks.levels.experiment import FORMULA, LEARNED
from vibe_hooks.levels.formula import QUESTIONS, TOP_LEVEL
from vibe_hooks.sessions.exporting import GIT_METRICS, SEMANTIC_METRICS, MetricNames, camel_case
from vibe_hooks.sessions.model import Figures, GivenAdvice, Result
from vibe_hooks.sessions.records import read_sessions
from vibe_hooks.signals.score import WEIGHTS
from vibe_hooks.signals.smoothness import Course
from vibe_hooks.store import kinds
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.registry import remember
from vibe_hooks.text import shortened

Fields = dict[str, Any]

MAX_PROBLEMS = 1000
_MAX_RECORD = 100_000
_BETWEEN_RECORDS = re.compile(r"(?:[\s\ufeff\x1a\x1e,\[\]]++|(?:#|//|```)[^\n]*+)*+")
_UNBOUNDED = ("debug_spiral_minutes", "iteration_velocity")


def parse_import(text: str, name: str) -> tuple[list[Fields], list[InputError]]:
    """The good records, as the journal keeps them, and what is wrong with the others."""
    records, problems = [], []
    for line, source in _split(text):
        try:
            records.append(_fields(_Table(parse_json(source, name, line), "a record")))
        except ValueError as error:
            problems.append(InputError(name, line, str(error), "Correct or remove it."))
        except InputError as error:
            problems.append(error)
        if len(problems) >= MAX_PROBLEMS:
            raise problems[0]
    return records, problems


def _split(text: str) -> Iterator[tuple[int, str]]:
    """Each record and its line, whether they stand a line each, indented or in an array."""
    decoder, at, line = json.JSONDecoder(), 0, 1
    while (gap := _BETWEEN_RECORDS.match(text, at)) and gap.end() < len(text):
        start = gap.end()
        line += gap[0].count("\n")
        window = text[start : start + _MAX_RECORD]
        try:
            source = window[: decoder.raw_decode(window)[1]]
        except (ValueError, RecursionError):
            # A broken record runs up to the next line that opens one.
            following = re.search(r"\n[ \t]*\{", window)
            if following:
                source = window[: following.start()]
            else:
                source = window
        yield line, source
        at, line = start + len(source), line + source.count("\n")


class _Table:
    """An object whose keys may be in any letter case, with or without `_`. Raises ValueError."""

    def __init__(self, value: Any, name: str) -> None:
        if not isinstance(value, Mapping):
            raise ValueError(f"{name} must be a JSON object")
        self._values = {re.sub(r"[\s_-]", "", key.lower()): item for key, item in value.items()}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._values

    def get(self, *names: str) -> Any:
        values = (self._values.get(name.lower()) for name in names)
        return next((value for value in values if value not in (None, "")), None)

    def need(self, *names: str) -> Any:
        if (value := self.get(*names)) is None:
            raise ValueError(f"{names[0]} is missing")
        return value

    def text(self, name: str) -> str | None:
        value = self.get(name)
        if value is None:
            return None
        return _text(value, name)

    def flag(self, name: str) -> bool:
        value = str(self.get(name) or False).strip().lower()
        if value not in ("true", "false"):
            raise ValueError(f"{name} must be true or false")
        return value == "true"

    def table(self, name: str) -> "_Table":
        return _Table(self.get(name) or {}, name)


def _text(value: Any, name: str) -> str:
    if isinstance(value, list | dict | bool) or len(str(value)) > 200 or not str(value).strip():
        raise ValueError(f"{name} must be a short text")
    return str(value).strip()


def _number(value: Any, name: str, low: float, high: float) -> float:
    number = value
    if isinstance(value, str):
        try:
            number = parse_number(value)
        except ValueError as error:
            raise ValueError(f"{name}: {shortened(str(error), 80)}") from None
    if isinstance(number, bool) or not isinstance(number, int | float) or not low <= number <= high:
        shown = shortened(json.dumps(value), 30)
        raise ValueError(f"{name} is {shown}, but must be a number from {low:g} to {high:g}")
    return float(number)


def _whole(value: Any, name: str, low: int, high: int) -> int:
    number = _number(value, name, low, high)
    if not number.is_integer():
        raise ValueError(f"{name} is {number:g}, but must be a whole number")
    return int(number)


def _answers(record: _Table) -> dict[str, int] | None:
    """`"questions": null` is a session whose level was chosen without them."""
    given = record.get("questions", "answers")
    if given is None and "questions" in record:
        return None
    given = record.need("questions", "answers")
    if isinstance(given, list) and len(given) == len(QUESTIONS):
        given = dict(zip(QUESTIONS, given, strict=True))
    table = _Table(given, "questions")
    return {key: _whole(table.need(camel_case(key)), camel_case(key), -2, 1) for key in QUESTIONS}


def _metrics(table: _Table, names: MetricNames) -> Figures:
    figures: dict[str, float | None] = {}
    for ours, (theirs, units) in names.items():
        value = table.get(theirs, camel_case(ours))
        if isinstance(value, str) and units == 100:
            value = value.strip().removesuffix("%")
        if value is None or is_missing(str(value)):
            figures[ours] = None
        elif ours in _UNBOUNDED:
            figures[ours] = _number(value, theirs, 0, 1e9) / units
        else:
            figures[ours] = _number(value, theirs, 0, units) / units
    return figures


def _weights(record: _Table, name: str, count: int, low: float) -> tuple[float, ...] | None:
    """Weights of another model than ours are of no use here, and are left out."""
    given = record.get(name)
    if not isinstance(given, list) or len(given) != count:
        return None
    return tuple(_number(weight, name, low, 1e9) for weight in given)


def _scale(table: _Table, items: Mapping[str, ScaleItem]) -> dict[str, int]:
    return {
        name: _whole(value, camel_case(name), item.low, item.high)
        for name, item in items.items()
        if (value := table.get(camel_case(name))) is not None
    }


def _advice(record: _Table) -> Fields | None:
    level = record.get("recommendedLevel")
    arm = (record.text("arm") or "").lower() or None
    if arm not in (None, FORMULA, LEARNED):
        raise ValueError(f"arm must be {FORMULA} or {LEARNED}")
    if level is None and arm is None:
        return None
    advice = GivenAdvice(
        _whole(record.need("recommendedLevel"), "recommendedLevel", 0, TOP_LEVEL),
        _optional_share(record, "levelConfidence"),
        arm,
        _weights(record, "recommenderWeights", 14, -1e9),
        record.text("modelVersion"),
    )
    return asdict(advice)


def _result(record: _Table) -> Fields:
    weights = _weights(record, "scoreWeights", len(WEIGHTS), 0)
    result = Result(
        _number(record.need("vibeScore", "score"), "vibeScore", 0, 1),
        _metrics(record.table("gitMetrics"), GIT_METRICS),
        _metrics(record.table("semanticMetrics"), SEMANTIC_METRICS),
        dict(zip(WEIGHTS, weights, strict=True)) if weights else None,
        settled=not record.flag("provisional"),
    )
    return asdict(result)


def _course(record: _Table) -> Fields | None:
    if record.get("course") is None:
        return None
    table = record.table("course")
    course = Course(
        spiral_share=_number(table.need("spiralShare"), "spiralShare", 0, 1),
        lines_kept=_optional_share(table, "linesKept"),
        left_failing=table.flag("leftFailing"),
        fixed_share=_optional_share(table, "fixedShare"),
    )
    return asdict(course)


def _optional_share(table: _Table, name: str) -> float | None:
    value = table.get(name)
    if value is None:
        return None
    return _number(value, name, 0, 1)


def _anonymous(developer: str | None) -> str | None:
    if developer is None or re.fullmatch("[0-9a-f]{8,64}", developer):
        return developer
    return hashlib.sha256(developer.encode(errors="replace")).hexdigest()[:16]


def _fields(record: _Table) -> Fields:
    name = _text(record.need("sessionId", "id"), "sessionId")
    when = record.need("timestamp", "time")
    if isinstance(when, float) and math.isfinite(when):
        when = math.floor(when)
    level = record.need("actualLevelUsed", "level", "recommendedLevel")
    ratings = record.get("ratings") or {}
    if not isinstance(ratings, dict):
        raise ValueError("ratings must be a JSON object, by rater")
    features = _metrics(record.table("startMetrics"), SEMANTIC_METRICS | GIT_METRICS)
    return {
        "session": name,
        "started": clock.iso(parse_time(_text(when, "timestamp"), clock.now()), 0),
        "developer": _anonymous(record.text("developerId")),
        "domain": record.text("domain"),
        "answers": _answers(record),
        "level": _whole(level, "the level", 0, TOP_LEVEL),
        "advice": _advice(record),
        "features": features if record.get("startMetrics") else None,
        "result": _result(record),
        "imported_course": _course(record),
        "automatic": record.flag("automatic"),
        "survey": _scale(record.table("survey"), SURVEY_ITEMS) or None,
        "ratings": {
            rater: _scale(_Table(rating, "a rating"), RATING_ITEMS)
            for rater, rating in ratings.items()
        },
    }


def add_imports(repo: Repository, records: Sequence[Fields]) -> tuple[int, int]:
    """How many were new, and how many replaced a provisional score by its settled one."""
    journal = Journal.of(repo)
    with journal.lock:
        sessions = read_sessions(repo)
        owners = {session.id: session.developer for session in sessions}
        unsettled = {s.id for s in sessions if s.imported and s.result and not s.result.settled}
        added, updated = [], []
        for record in records:
            name, developer = record["session"], record["developer"]
            if developer and owners.get(name) not in (None, developer):
                name = f"{name}@{developer}"  # two people each numbered their sessions from 1
            if name not in owners:
                added.append(record | {"session": name})
                owners[name] = developer
            elif name in unsettled and record["result"]["settled"]:
                updated.append(record | {"session": name})
                unsettled.remove(name)
        if added or updated:
            journal.extend(kinds.SESSION_IMPORT, added + updated)
    remember(repo)
    return len(added), len(updated)
