"""What jsonschema finds, in words that name the field and what it needs."""

import json
from typing import Any, NamedTuple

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


class Violation(NamedTuple):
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


def violations_of(error: Any, schema: Any) -> list[Violation]:
    path, keyword, wanted = tuple(error.absolute_path), str(error.validator), error.validator_value
    if keyword == "required" and isinstance(wanted, list):
        absent = [name for name in wanted if name not in error.instance]
        return [
            Violation((*path, name), keyword, "is missing" + _contents(schema, [*path, name]))
            for name in absent
        ]
    if keyword == "minItems":
        problem = f"needs {counted(wanted, 'entry', 'entries')}, and has {len(error.instance)}"
        problem += _contents(schema, list(path))
    elif need := _need(keyword, wanted):
        problem = f"must be {need}, not {_spelled(error.instance)}"
    else:
        problem = f"does not fit the schema ({shortened(error.message, 160)})"
    return [Violation(path, keyword, problem)]


def _contents(schema: Any, path: list[str | int]) -> str:
    """What the value at `path` must hold at every depth, so that one attempt can get it right."""
    for step in path:
        if isinstance(step, int):
            schema = _part(schema, "items")
        else:
            schema = _part(_part(schema, "properties"), step)
    shape = _shape(schema)
    if not shape:
        return ""
    return f"; it takes {shape}"


def _part(schema: Any, key: str) -> Any:
    if not isinstance(schema, dict):
        return None
    return schema.get(key)


def _shape(schema: Any) -> str:
    """Such as `a list of 3 or more {name, kind: a|b}`; empty for a plain value."""
    constant = _part(schema, "const")
    choices = _part(schema, "enum")
    if constant is not None:
        choices = [constant]
    if choices:
        return "|".join(_spelled(choice).strip('"') for choice in choices)
    if _part(schema, "items") and (inner := _shape(schema["items"])):
        return f"a list of {_part(schema, 'minItems') or 0} or more {inner}"
    branches = (schema, _part(schema, "then"), _part(schema, "else"))
    required = [
        names for branch in branches if isinstance(names := _part(branch, "required"), list)
    ]
    shapes = {
        name: _shape(_part(_part(schema, "properties"), name))
        for names in required
        for name in names
    }
    fields = [f"{name}: {shape}" if shape else name for name, shape in shapes.items()]
    if not fields:
        return ""
    return "{" + ", ".join(fields) + "}"


def _need(keyword: str, wanted: Any) -> str | None:
    if keyword == "type":
        names = wanted
        if not isinstance(wanted, list):
            names = [wanted]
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
    if keyword not in forms:
        return None
    return forms[keyword].format(_spelled(wanted))


def _spelled(value: Any) -> str:
    return shortened(json.dumps(value, ensure_ascii=False, default=str), 50)
