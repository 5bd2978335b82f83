"""What jsonschema finds, in words that name the field and what it needs."""

import json
from dataclasses import dataclass
from typing import Any

from vibe_hooks.text import counted, shortened

_TYPES = {
    "string": "text",
    "number": "a finite number",
    "integer": "a whole number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a mapping",
}
_PATTERNS = {r"\S": "filled in", r"^\d{4}-\d{2}-\d{2}": "a time like 2026-01-31T09:00:00Z"}


@dataclass(frozen=True)
class Violation:
    """One misfit. `path` leads to the value at fault, or to where a missing one belongs."""

    path: tuple[str | int, ...]
    keyword: str
    problem: str

    @property
    def field(self) -> str:
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.path)
        return "".join(steps).removeprefix(".")

    def __str__(self) -> str:
        return f"{self.field or 'the content'} {self.problem}"


def violations_of(error: Any) -> list[Violation]:
    path, keyword, wanted = tuple(error.absolute_path), str(error.validator), error.validator_value
    if keyword == "required" and isinstance(wanted, list):
        absent = [name for name in wanted if name not in error.instance]
        return [Violation((*path, name), keyword, "is missing") for name in absent]
    if keyword == "minItems":
        problem = f"needs {counted(wanted, 'entry', 'entries')}, and has {len(error.instance)}"
    elif need := _need(keyword, wanted):
        problem = f"must be {need}, not {_spelled(error.instance)}"
    else:
        problem = f"does not fit the schema ({shortened(error.message, 160)})"
    return [Violation(path, keyword, problem)]


def _need(keyword: str, wanted: Any) -> str | None:
    if keyword == "type":
        names = wanted if isinstance(wanted, list) else [wanted]
        return " or ".join(_TYPES.get(str(name), str(name)) for name in names)
    if keyword == "enum":
        return "one of " + shortened(", ".join(map(str, wanted)), 160)
    if keyword == "pattern":
        return _PATTERNS.get(wanted, f"of the form {shortened(wanted, 60)}")
    forms = {
        "const": "{}",
        "minimum": "at least {}",
        "maximum": "at most {}",
        "minLength": "at least {} characters long",
    }
    return forms[keyword].format(_spelled(wanted)) if keyword in forms else None


def _spelled(value: Any) -> str:
    return shortened(json.dumps(value, ensure_ascii=False, default=str), 50)
