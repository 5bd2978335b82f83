"""JSON, YAML and front matter as plain values: dict, list, str, int, float, bool and None.

Keys are always text and dates stay text, so both formats give the same value. `NaN` and
`Infinity` are read, as training scripts write them. `first_line` places a snippet in its file.
"""

import json
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.text import MEGABYTE, refuse_past
from vibe_hooks.text import shortened

MAX_DEPTH = 64
MAX_YAML_BYTES = MEGABYTE
MAX_YAML_VALUES = 500_000  # with every alias spelled out

_LONGEST_INTEGER = 300  # digits; a longer one overflows as a float
_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?(\s*+:)?|[\[\]{}]', re.DOTALL)
_TAG = "tag:yaml.org,2002:"
_PLAIN_TAGS = ("map", "seq", "str", "int", "float", "bool", "null", "merge")
_NO_BREAK_KEY = re.compile(r"^[ -]*+[\w-]++:\u00a0", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S | re.M)


def parse_structured(text: str, name: str) -> Any:
    """JSON if the name says so, or if it says nothing and the text opens like it; else YAML."""
    lower = name.lower()
    opens_like_json = text.lstrip()[:1] in ("{", "[") and not lower.endswith((".yaml", ".yml"))
    if lower.endswith(".json") or opens_like_json:
        return parse_json(text, name)
    return parse_yaml(text, name)


def parse_json(text: str, name: str, first_line: int = 1) -> Any:
    _check_json_shape(text, name, first_line)
    try:
        return json.loads(text, parse_int=_whole_number)
    except json.JSONDecodeError as error:
        problem = f"not valid JSON ({_json_cause(text, error)})"
        raise InputError(name, first_line + error.lineno - 1, problem, "Correct it.") from None


def _whole_number(digits: str) -> float:
    if len(digits) > _LONGEST_INTEGER:
        return float(digits)
    return int(digits)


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
    if "\\" not in quoted:
        return quoted[1:-1]
    try:
        return str(json.loads(quoted))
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
    if not documents:
        return None
    return documents[0][1]


def parse_yaml_documents(text: str, name: str, first_line: int = 1) -> list[tuple[int, Any]]:
    """The line and value of each `---` document that is not empty."""
    from ruamel.yaml import YAML

    refuse_past(MAX_YAML_BYTES, len(text), name)
    yaml, documents = YAML(typ="safe", pure=True), []
    with _yaml_errors(text, name, first_line):
        for root in yaml.compose_all(text):
            for node in _nodes_within_limits(root, name, first_line):
                _keep_plain(node, name, first_line)
            value = yaml.constructor.construct_document(root)
            if value is not None:
                documents.append((first_line + root.start_mark.line, value))
    return documents


@contextmanager
def _yaml_errors(text: str, name: str, first_line: int) -> Iterator[None]:
    from ruamel.yaml.error import YAMLError

    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except RecursionError:
        raise _too_deep(name, first_line) from None
    except (YAMLError, ValueError, LookupError, OverflowError, AssertionError) as error:
        line = text.count("\n", 0, getattr(error, "position", 0))
        if mark := getattr(error, "problem_mark", None):
            line = mark.line
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        fix = "Indent with spaces, and quote text that holds ': '."
        if text.lstrip().startswith("```"):
            cause, fix = "a Markdown fence stands around it", "Remove the lines with ```."
        elif pasted := _NO_BREAK_KEY.search(text):
            line = text.count("\n", 0, pasted.start())
            cause, fix = "a no-break space after a key", "Type a plain space."
        raise InputError(name, first_line + line, f"not valid YAML ({cause})", fix) from None


def _nodes_within_limits(root: Any, name: str, first_line: int) -> Iterator[Any]:
    """Level by level, and as often as aliases repeat them."""
    level, values = [root], 0
    for _ in range(MAX_DEPTH + 1):
        below = []
        for node in level:
            yield node
            if node.id == "scalar":
                values += len(node.value) // 64  # a long text counts as several values
            else:
                values += len(node.value)
            if values > MAX_YAML_VALUES:
                problem = f"expands to more than {MAX_YAML_VALUES:,} values"
                raise InputError(name, first_line, problem, "Use fewer aliases.")
            below += [child for _, child in _children(node)]
        level = below
    if level:
        raise _too_deep(name, first_line + level[0].start_mark.line)


def _children(node: Any) -> list[tuple[Any, Any]]:
    """Each child of a YAML node, with its key or its index."""
    if node.id == "mapping":
        return [(str(key.value), child) for key, child in node.value]
    if node.id == "sequence":
        return list(enumerate(node.value))
    return []


def _keep_plain(node: Any, name: str, first_line: int) -> None:
    """Make dates and keys text, and refuse what JSON could not hold."""
    kind, line = node.tag.removeprefix(_TAG), first_line + node.start_mark.line
    if kind in ("timestamp", "value") or (kind == "int" and len(node.value) > _LONGEST_INTEGER):
        node.tag = _TAG + "str"
    elif kind not in _PLAIN_TAGS:
        raise InputError(name, line, f"a YAML tag ({node.tag})", "Write a plain value.")
    if node.id == "scalar" and not node.style and _NO_BREAK_KEY.match(node.value):
        raise InputError(name, line, "a no-break space after a key", "Type a plain space.")
    if node.id != "mapping":
        return
    seen = set()
    for key, _ in node.value:
        if key.id != "scalar":
            raise InputError(name, line, "a list or mapping as a key", "Quote it.")
        if key.value in seen:
            raise _repeated(name, first_line + key.start_mark.line, key.value)
        seen.add(key.value)
        if key.value != "<<":
            key.tag = _TAG + "str"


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
    node, line = _composed(text), 1
    if node is None:
        return line
    for step in path:
        child = dict(_children(node)).get(step)
        if child is None:
            break
        start = child
        if node.id == "mapping":
            start = next((key for key, _ in node.value if key.value == step), child)
        line = start.start_mark.line + 1
        node = child
    return line


@lru_cache(maxsize=4)
def _composed(text: str) -> Any:
    """The YAML nodes, of JSON too. None if there are none: a line is only a courtesy."""
    from ruamel.yaml import YAML

    with suppress(InputError), _yaml_errors(text, "", 1):
        refuse_past(MAX_YAML_BYTES, len(text), "")
        return YAML(typ="safe", pure=True).compose(text.replace("\t", " "))
