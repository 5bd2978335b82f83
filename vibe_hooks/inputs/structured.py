"""JSON, YAML and front matter as plain values: dict, list, str, int, float, bool and None.

Keys are always text and dates stay text, so both formats give the same value. `NaN` and
`Infinity` are read, as training scripts write them. `first_line` places a snippet in its file.
"""

import json
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.text import MEGABYTE, refuse_past
from vibe_hooks.text import shortened

MAX_DEPTH = 64
MAX_YAML_BYTES = MEGABYTE
MAX_YAML_VALUES = 500_000  # with every alias spelled out

_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?(\s*+:)?|[\[\]{}]', re.DOTALL)
_INTEGER = re.compile(r"[-+]?[0-9]{1,300}")
_FLOAT = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False} | {
    sign + "." + word: float(sign + word) for word in ("inf", "nan") for sign in ("", "+", "-")
}
_TAGS = "tag:yaml.org,2002:"
_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S | re.M)


def parse_structured(text: str, name: str) -> Any:
    """JSON if the name says so, or if it says nothing and the text opens like it; else YAML."""
    lower = name.lower()
    opens_like_json = text.lstrip()[:1] in ("{", "[") and not lower.endswith((".yaml", ".yml"))
    return (parse_json if lower.endswith(".json") or opens_like_json else parse_yaml)(text, name)


def parse_json(text: str, name: str, first_line: int = 1) -> Any:
    _check_json_shape(text, name, first_line)
    try:
        return json.loads(text, parse_int=_whole_number)
    except json.JSONDecodeError as error:
        problem = f"not valid JSON ({_json_cause(text, error)})"
        raise InputError(name, first_line + error.lineno - 1, problem, "Correct it.") from None


def _whole_number(digits: str) -> float:
    return int(digits) if len(digits) <= 300 else float(digits)  # longer ones overflow later


def _json_cause(text: str, error: json.JSONDecodeError) -> str:
    before, after = text[: error.pos].rstrip(), text[error.pos :].lstrip()
    if not before and not after:
        return "the file is empty"
    if before.endswith(",") and after.startswith(("}", "]")):
        return "a comma before the closing bracket"
    if after.startswith(("```", "~~~")):
        return "a Markdown fence stands around it"
    if after.startswith(("//", "/*", "#")):
        return "JSON has no comments"
    if after.startswith(("'", "\u201c", "\u2018")):
        return 'text needs plain "double" quotes'
    return error.msg.removesuffix(" at").removesuffix(" starting").lower()


def _check_json_shape(text: str, name: str, first_line: int) -> None:
    """`json` would recurse without limit, and let the last of two equal keys win unseen."""
    keys: list[set[str]] = []
    for token in _JSON_TOKEN.finditer(text):
        mark = token[0]
        if mark in "[{":
            keys.append(set())
            if len(keys) > MAX_DEPTH:
                raise _too_deep(name, first_line + text.count("\n", 0, token.start()))
        elif mark in "]}":
            del keys[-1:]
        elif token[1] and keys:
            key = _json_key(mark[: -len(token[1])])
            if key in keys[-1]:
                raise _repeated(name, first_line + text.count("\n", 0, token.start()), key)
            keys[-1].add(key)


def _json_key(quoted: str) -> str:
    try:
        return str(json.loads(quoted)) if "\\" in quoted else quoted[1:-1]
    except ValueError:
        return quoted


def _too_deep(name: str, line: int) -> InputError:
    return InputError(name, line, f"nested more than {MAX_DEPTH} levels deep", "Flatten it.")


def _repeated(name: str, line: int, key: str) -> InputError:
    return InputError(name, line, f"the key {shortened(key, 40)!r} stands twice", "Keep one.")


def parse_yaml(text: str, name: str, first_line: int = 1) -> Any:
    """One document; None if there is none."""
    documents = parse_yaml_documents(text, name, first_line)
    if len(documents) > 1:
        raise InputError(name, documents[1][0], "a second YAML document", "Keep one a file.")
    return documents[0][1] if documents else None


def parse_yaml_documents(text: str, name: str, first_line: int = 1) -> list[tuple[int, Any]]:
    """The line and value of each `---` document that is not empty."""
    builder = _Builder(name)
    for line, event in _yaml_events(text, name, first_line):
        builder.take(line, event)
    return builder.documents


def _yaml_events(text: str, name: str, first_line: int) -> Iterator[tuple[int, Any]]:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    refuse_past(MAX_YAML_BYTES, len(text), name)
    try:
        with warnings.catch_warnings(action="ignore"):
            for event in YAML(typ="safe", pure=True).parse(text):
                yield first_line + event.start_mark.line, event
    except (YAMLError, ValueError, OverflowError, AssertionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line if mark else text.count("\n", 0, getattr(error, "position", 0))
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        fix = "Indent with spaces, and quote text that holds ': '."
        if text.lstrip().startswith("```"):
            cause, fix = "a Markdown fence stands around it", "Remove the lines with ```."
        raise InputError(name, first_line + line, f"not valid YAML ({cause})", fix) from None


@dataclass
class _Open:
    """A list or mapping that is being filled."""

    value: Any
    anchor: str | None
    line: int
    values_before: int
    key: str | None = None
    height: int = 1


class _Builder:
    """Values from YAML events, without recursion, counting what aliases would expand to."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.documents: list[tuple[int, Any]] = []
        self._open: list[_Open] = []
        self._anchors: dict[str | None, tuple[Any, int, int]] = {}
        self._values = 0

    def take(self, line: int, event: Any) -> None:
        kind = type(event).__name__
        tag = getattr(event, "tag", None)
        if tag not in (None, "!") and (not tag.startswith(_TAGS) or "/" in tag):
            raise InputError(self.name, line, f"a YAML tag ({tag})", "Write a plain value.")
        if kind in ("MappingStartEvent", "SequenceStartEvent"):
            if len(self._open) >= MAX_DEPTH:
                raise _too_deep(self.name, line)
            empty: Any = {} if kind == "MappingStartEvent" else []
            self._open.append(_Open(empty, event.anchor, line, self._values))
        elif kind in ("MappingEndEvent", "SequenceEndEvent"):
            done = self._open.pop()
            value = self._merged(done)
            self._anchors[done.anchor] = value, self._values - done.values_before + 1, done.height
            self._add(done.line, value, 1, done.height)
        elif kind == "AliasEvent":
            if event.anchor not in self._anchors:
                problem = f"*{event.anchor} refers to nothing complete"
                raise InputError(self.name, line, problem, "Quote text that starts with *.")
            self._add(line, *self._anchors[event.anchor])
        elif kind == "ScalarEvent":
            literal = event.style or tag == _TAGS + "str" or self._wants_key()
            value = event.value if literal else _plain_scalar(event.value)
            size = 1 + len(event.value) // 64
            self._anchors[event.anchor] = value, size, 0
            self._add(line, value, size, 0)

    def _wants_key(self) -> bool:
        return any(isinstance(top.value, dict) and top.key is None for top in self._open[-1:])

    def _add(self, line: int, value: Any, size: int, height: int) -> None:
        self._values += size
        if self._values > MAX_YAML_VALUES:
            problem = f"expands to more than {MAX_YAML_VALUES:,} values"
            raise InputError(self.name, line, problem, "Use fewer aliases.")
        if len(self._open) + height > MAX_DEPTH:
            raise _too_deep(self.name, line)
        if not self._open:
            self.documents += [] if value is None else [(line, value)]
            return
        top = self._open[-1]
        top.height = max(top.height, height + 1)
        if isinstance(top.value, list):
            top.value.append(value)
        elif top.key is not None:
            top.value[top.key], top.key = value, None
        elif height:
            raise InputError(self.name, line, "a list or mapping as a key", "Quote it.")
        elif str(value) in top.value:
            raise _repeated(self.name, line, str(value))
        else:
            top.key = str(value)

    def _merged(self, done: _Open) -> Any:
        if not isinstance(done.value, dict) or "<<" not in done.value:
            return done.value
        bases = done.value.pop("<<")
        merged = {}
        for base in reversed(bases if isinstance(bases, list) else [bases]):
            if not isinstance(base, dict):
                raise InputError(self.name, done.line, "<< needs a mapping", "Give it one.")
            merged.update(base)
        return merged | done.value


def _plain_scalar(text: str) -> Any:
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _FLOAT.fullmatch(text) else _WORDS.get(text.lower(), text)


def front_matter(text: str, name: str) -> tuple[dict[str, Any], str]:
    """The YAML between the opening `---` lines, and the text with those lines blanked.

    The text keeps its line numbers. Prose between two rules is no front matter.
    """
    found = _FRONT_MATTER.match(text)
    if not found or not re.search(r"^[\w\"'-]++ *+:", found[1], re.MULTILINE):
        return {}, text
    fields = parse_yaml(found[1], name, 1 + text.count("\n", 0, found.start(1)))
    if not isinstance(fields, dict):
        return {}, text
    return fields, "\n" * found[0].count("\n") + text[found.end() :]


def line_of(text: str, path: Sequence[str | int]) -> int:
    """The line of the value at `path` in JSON or YAML, or of the nearest one that holds it."""
    lines = _lines_by_path(text)
    holders = (tuple(path[:length]) for length in range(len(path), 0, -1))
    return next((lines[holder] for holder in holders if holder in lines), 1)


@lru_cache(maxsize=4)
def _lines_by_path(text: str) -> dict[tuple[str | int, ...], int]:
    lines: dict[tuple[str | int, ...], int] = {}
    trail: list[Any] = []  # a level's index, or its key (None while one is awaited)
    with suppress(InputError):  # a line is a courtesy; those found so far will do
        for line, event in _yaml_events(text.replace("\t", " "), "", 1):
            kind = type(event).__name__
            is_key = kind == "ScalarEvent" and trail[-1:] == [None]
            if is_key:
                trail[-1] = event.value
            if kind.endswith("EndEvent"):
                del trail[-1:]
            else:
                lines.setdefault(tuple(trail), line)
            if len(trail) > MAX_DEPTH:
                break
            if kind in ("MappingStartEvent", "SequenceStartEvent"):
                trail.append(None if kind == "MappingStartEvent" else 0)
            elif trail and not is_key:
                trail[-1] = trail[-1] + 1 if isinstance(trail[-1], int) else None
    return lines
