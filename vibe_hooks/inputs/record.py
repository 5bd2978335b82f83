"""A set of named values, read the same from JSON, YAML, bullets or a table's row."""

import math
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.numbers import is_missing, parse_number
from vibe_hooks.text import shortened

_LEADING_NUMBER = re.compile(r"(?:[a-z]{1,8} ?#?)?(-?\d{1,9}(?:[.,]\d{1,9})?)(?![\d.,]*\d)", re.I)
_UNFILLED = re.compile(r"\[[^\]]*\]|<[^>]*>|[\w-]+( ?\| ?[\w-]+)+|tbd|todo|x+/20", re.I)
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """What `Vibe Score`, `vibe_score` and `vibeScore` have in common."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def is_blank(value: Any) -> bool:
    """Whether a value is absent, says `none`, or is still a template's `[...]` or `a|b`."""
    if not isinstance(value, str):
        return value is None
    text = value.strip()
    return is_missing(text.removesuffix(".")) or bool(_UNFILLED.fullmatch(text))


def word(text: str) -> str:
    """The word that opens a status or a type, in lower case: `**Good** (2 seeds)` is `good`."""
    found = re.search(r"[^\W\d_]+", unicodedata.normalize("NFKC", text))
    if not found:
        return ""
    return found[0].lower()


class Record:
    """Named values. Keys match in any case and spacing; a reader takes a key, then synonyms."""

    def __init__(
        self, values: Mapping[str, Any], path: str, line: int | None = None, label: str = ""
    ) -> None:
        self.values = values
        self.path = path
        self.line = line
        self.label = label
        self._by_key = {column_key(str(key)): value for key, value in values.items()}

    def error(self, problem: str, fix: str) -> InputError:
        if self.label:
            problem = f"in {self.label}, {problem}"
        return InputError(self.path, self.line, problem, fix)

    def has(self, *keys: str) -> bool:
        return any(column_key(key) in self._by_key for key in keys)

    def get(self, *keys: str) -> Any:
        values = (self._by_key.get(column_key(key)) for key in keys)
        return next((value for value in values if not is_blank(value)), None)

    def text(self, *keys: str) -> str:
        value = self.get(*keys)
        if isinstance(value, list):
            return "; ".join(str(item) for item in value if not is_blank(item))
        if value is None:
            return ""
        return str(value).strip()

    def number(self, *keys: str) -> float | None:
        """May be NaN or infinite, as training scripts write them."""
        return self.as_number(self.get(*keys), keys[0])

    def as_number(self, value: Any, key: str) -> float | None:
        if is_blank(value):
            return None
        if isinstance(value, int | float) and not isinstance(value, bool):
            return float(value)
        try:
            return parse_number(str(value))
        except ValueError:
            raise self._not_a("number", key, value, "0.75") from None

    def count(self, *keys: str) -> int | None:
        """The whole number in `3`, `1,200`, `Stage 2 (tuning)` or `12/20`."""
        value = self.get(*keys)
        if value is None:
            return None
        if isinstance(value, int | float) and math.isfinite(value):
            return int(value)
        found = _LEADING_NUMBER.match(unicodedata.normalize("NFKC", str(value)).strip("*`_ "))
        if not found:
            raise self._not_a("whole number", keys[0], value, "3")
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", found[1]):
            return int(found[1].replace(",", ""))
        return int(float(found[1].replace(",", ".")))

    def flag(self, *keys: str) -> bool | None:
        value = self.get(*keys)
        if value is None:
            return None
        if str(value).strip().lower() not in _FLAGS:
            raise self._not_a("yes or no", keys[0], value, "true")
        return _FLAGS[str(value).strip().lower()]

    def items(self, *keys: str) -> list[Any]:
        """A list; a single value is a list of one."""
        value = self.get(*keys)
        if value is None:
            return []
        if isinstance(value, list):
            return value
        return [value]

    def part(self, *keys: str) -> "Record":
        """The mapping under a key; empty if there is none."""
        value = self.get(*keys)
        if value not in (None, []) and not isinstance(value, dict):
            raise self._not_a("set of names and values", keys[0], value, '{"name": 0.75}')
        return Record(value or {}, self.path, self.line, self.label or keys[0])

    def _not_a(self, kind: str, key: str, value: Any, example: str) -> InputError:
        problem = f"{key} is {shortened(repr(value), 40)}, not a {kind}"
        return self.error(problem, f"Write one, such as {example}.")
