"""Validates values against a schema by name. A project's schema replaces ours of that name.

`$ref` reaches only the project's other schemas and ours, by file name: never the network.
"""

import json
import math
import os
import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import Any

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.text import MEGABYTE, read_bytes, refuse_past
from vibe_hooks.research.schemas.budget import Budget, OutOfTime, can_interrupt
from vibe_hooks.research.schemas.violations import Violation, violations_of
from vibe_hooks.text import shortened

SUFFIX = ".schema.json"
_MOST_ERRORS = 200
_MOST_REPEATS = 100_000
_FOLDER = os.path.dirname(__file__)

#: Given a file name such as `claim.schema.json`: the path and text of the project's copy.
OwnSchema = Callable[[str], tuple[str, str] | None]


class Schemas:
    """The schemas of one project, each loaded once."""

    def __init__(self, own: OwnSchema = lambda _file: None) -> None:
        self._own = cache(own)
        self._validators: dict[str, Any] = {}
        self._broken: dict[str, InputError] = {}
        self._budget = Budget()

    def own_path(self, name: str) -> str | None:
        """Where the project keeps its own schema of this name, if it has one."""
        found = self._own(name + SUFFIX)
        if not found:
            return None
        return found[0]

    def validate(self, name: str, value: Any) -> list[Violation]:
        """Empty if `value` fits. `InputError` if the project's schema is unusable."""
        path = self.own_path(name)
        if path is None:
            return _violations(_shipped_validator(name), value)
        if name not in self._broken:
            try:
                return self._validate_own(name, path, value)
            except InputError as error:
                self._broken[name] = error
        raise self._broken[name].with_traceback(None)

    def _validate_own(self, name: str, path: str, value: Any) -> list[Violation]:
        from referencing.exceptions import Unresolvable

        _shipped_validator("common")  # loads jsonschema before the clock starts
        try:
            with self._budget.spending():
                if name not in self._validators:
                    self._validators[name] = _validator(self._load, name, self._budget)
                return _violations(self._validators[name], value)
        except OutOfTime:
            problem, fix = "the schema takes too long", "Simplify its patterns and references."
        except RecursionError:
            problem, fix = "the schema refers to itself without end", "Break the $ref cycle."
        except Unresolvable as error:
            problem = f"cannot follow $ref {shortened(str(error.ref), 80)}"
            fix = "Nothing is fetched: put a valid copy of that schema beside this one."
        except InputError:
            raise
        except Exception as error:  # jsonschema trusts a schema, and fails in many ways
            cause = getattr(error, "message", None) or str(error)
            problem, fix = f"not a usable JSON Schema ({shortened(cause, 120)})", "Correct it."
        raise InputError(path, None, problem, fix)

    def _load(self, file: str) -> Any:
        found = self._own(file)
        if found is None:
            return shipped_schema(file)
        path, text = found
        refuse_past(MEGABYTE, len(text), path)
        from vibe_hooks.inputs.structured import parse_json

        schema = parse_json(text, path)
        _draft_of(schema).check_schema(schema)
        if any(_least_repeats(pattern) > _MOST_REPEATS for pattern in _patterns(schema)):
            problem = f"a pattern repeats a group more than {_MOST_REPEATS:,} times"
            raise InputError(path, None, problem, "Simplify it.")
        if not can_interrupt() and any(map(_may_run_long, _patterns(schema))):
            problem = "a pattern repeats a group or has many repeats, and cannot be timed here"
            raise InputError(path, None, problem, "Simplify it.")
        return schema


@cache
def shipped_schema(file: str) -> Any:
    if file not in os.listdir(_FOLDER):
        raise LookupError(file)
    return json.loads(read_bytes(os.path.join(_FOLDER, file)))


@cache
def _shipped_validator(name: str) -> Any:
    return _validator(shipped_schema, name, None)


def _draft_of(schema: Any) -> Any:
    from jsonschema.validators import Draft202012Validator, validator_for

    if not isinstance(schema, dict):
        return Draft202012Validator
    return validator_for(schema, default=Draft202012Validator)


def _validator(load: Callable[[str], Any], name: str, budget: Budget | None) -> Any:
    from jsonschema.validators import extend
    from referencing import Registry, Resource
    from referencing.jsonschema import DRAFT202012

    @cache
    def retrieve(uri: str) -> Any:
        file = uri.rpartition("/")[2]
        if not file.endswith(".json"):
            file += SUFFIX
        contents = load(file)
        return Resource.from_contents(_without_dialect(contents), DRAFT202012)

    def follow(*args: Any) -> Any:
        if budget:
            budget.check()
        return draft.VALIDATORS["$ref"](*args)

    def is_finite(_checker: Any, value: Any) -> bool:  # NaN is within every range
        return type(value) is int or (type(value) is float and math.isfinite(value))

    schema = load(name + SUFFIX)
    draft = _draft_of(schema)
    types = draft.TYPE_CHECKER.redefine("number", is_finite)
    ours = extend(draft, {"$ref": follow}, type_checker=types)  # type: ignore[no-untyped-call]
    registry: Any = Registry(retrieve=retrieve)  # type: ignore[call-arg]
    return ours(_without_dialect(schema), registry=registry)


def _without_dialect(schema: Any) -> Any:
    """At a `$schema`, jsonschema would go back to its stock validator."""
    if not isinstance(schema, dict):
        return schema
    return {key: value for key, value in schema.items() if key != "$schema"}


def _violations(validator: Any, value: Any) -> list[Violation]:
    errors = islice(validator.iter_errors(value), _MOST_ERRORS)
    found = (each for error in errors for each in violations_of(error, validator.schema))
    return list(dict.fromkeys(found))


def _patterns(schema: Any) -> Iterator[str]:
    if isinstance(schema, dict):
        if isinstance(schema.get("pattern"), str):
            yield schema["pattern"]
        if isinstance(schema.get("patternProperties"), dict):
            yield from schema["patternProperties"]
        schema = list(schema.values())
    if not isinstance(schema, list):
        return
    for part in schema:
        yield from _patterns(part)


def _least_repeats(pattern: str) -> int:
    """A group that matches nothing is still repeated, and each round takes memory."""
    return math.prod(max(1, int(n)) for n in re.findall(r"(?:[)\s]|\\\d\d?)\{(\d+)", pattern))


def _may_run_long(pattern: str) -> bool:
    repeats = len(re.findall(r"[*+]|,\d*\}", pattern))
    choices = len(re.findall(r"\?|\)", pattern))
    return bool(re.search(r"\)[*+{]", pattern)) or repeats > 3 or choices > 12
