"""Small edits to a YAML text that leave every other byte as it is.

Loading and dumping would keep comments, but not indentation, quotes or line breaks. So the parser
only tells us where things are. A path is the keys and indexes that lead to a value.
"""

import json
import re
from collections.abc import Sequence
from typing import Any

from vibe_hooks.install.user_file import newline_of

Location = Sequence[str | int]


class UneditableError(Exception):
    """The value is not spelled out where it stands, as with a merge key."""


def append_item(text: str, path: Location, value: Any) -> str:
    """Add to the end of a list. A key with no value counts as an empty one."""
    key, node = _find(text, path)
    items = []
    if node.id == "sequence":
        items = node.value
    if items and node.flow_style:
        at = items[-1].end_mark.index
        return f"{text[:at]}, {_flow(value, text)}{text[at:]}"
    if items:
        start = _line_start(text, items[-1].start_mark.index)
        column = _indentation(text[_dash_line(text, start) :])
        lines = _block([value], _width_of_dash(text, items[-1]))
        return _insert(text, _end_of_content(text, node.end_mark.index, column), lines, column)
    start, end = node.start_mark.index, node.end_mark.index
    if not isinstance(value, dict) or _is_json(text):
        listed = f"[{_flow(value, text)}]"
        if start == end:  # right after the colon
            listed = " " + listed
        return text[:start] + listed + text[end:]
    after_colon = text.index(":", key.end_mark.index) + 1
    if node.id == "sequence" or node.value:
        text = text[:start].rstrip(" ") + text[end:]
    return _insert(text, _line_end(text, after_colon), _block([value]), key.start_mark.column + 2)


def insert_key(text: str, before: str, name: str, value: Any) -> str:
    """Add a top-level key in front of another."""
    key, _ = _find(text, [before])
    at = key.start_mark.index
    if _is_json(text):
        return f"{text[:at]}{json.dumps(name)}: {json.dumps(value)}, {text[at:]}"
    line = f"{name}: {_flow(value, text)}"
    return _insert(text, _line_start(text, at), [line], key.start_mark.column)


def remove(text: str, path: Location) -> str:
    """Remove a list's item or a top-level key. A list that is left empty becomes `[]`."""
    key, node = _find(text, path)
    parent_key, parent = _find(text, path[:-1])
    first = key or node
    if parent.flow_style:
        head, tail = text[: first.start_mark.index], text[node.end_mark.index :]
        comma = re.match(r"\s*+,\s*+", tail)
        if comma:
            return head + tail[comma.end() :]
        return head.rstrip().removesuffix(",") + tail
    start = _line_start(text, first.start_mark.index)
    if key is None:
        start = _dash_line(text, start)
    end = _end_of_content(text, node.end_mark.index, _indentation(text[start:]))
    text = text[:start] + text[end:]
    if key is None and len(parent.value) == 1:
        at = text.index(":", parent_key.end_mark.index) + 1
        text = f"{text[:at]} []{text[at:]}"
    return text


def _find(text: str, path: Location) -> tuple[Any, Any]:
    """The key's node (None for a list's item) and the value's."""
    from ruamel.yaml import YAML  # slow to load, and most runs of `install` edit no YAML

    key, node = None, YAML(typ="safe", pure=True).compose(text)
    for step in path:
        if isinstance(step, int) and node.id == "sequence":
            key, node = None, node.value[step]
            continue
        if node.id != "mapping":
            raise UneditableError
        key, node = next((pair for pair in node.value if pair[0].value == step), (None, None))
        if key is None or node is None or node.start_mark.index < key.start_mark.index:  # an alias
            raise UneditableError
    return key, node


def _is_json(text: str) -> bool:
    return bool(_find(text, [])[1].flow_style)


def _flow(value: Any, text: str) -> str:
    if isinstance(value, dict) or _is_json(text):
        return json.dumps(value)
    return _inline(value)


def _inline(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    if not isinstance(value, str):
        return json.dumps(value)
    starts_plain = re.match(r"[a-zA-Z/]", value) and value.isprintable()
    means_more = re.search(r"(?i): | #|[: ]$|^(y|n|yes|no|on|off|true|false|null)$", value)
    if starts_plain and not means_more:
        return value
    return json.dumps(value)


def _block(items: list[Any], dash: int = 2) -> list[str]:
    """The lines of a list, with `dash` columns from each dash to its item."""
    lines = []
    for item in items:
        if isinstance(item, dict):
            first, *rest = _mapping(item, dash)
        else:
            first, rest = _inline(item), []
        lines.append("-".ljust(dash) + first)
        lines += [" " * dash + line for line in rest]
    return lines


def _mapping(fields: dict[str, Any], dash: int) -> list[str]:
    indent = ""
    if dash == 2:  # a wider dash sets a list off by itself
        indent = "  "
    lines = []
    for name, value in fields.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            lines += [f"{name}:", *(indent + line for line in _block(value, dash))]
        else:
            lines.append(f"{name}: {_inline(value)}")
    return lines


def _width_of_dash(text: str, item: Any) -> int:
    at = item.start_mark.index
    return max(2, len(text[_line_start(text, at) : at].lstrip(" ")))


def _insert(text: str, at: int, lines: list[str], column: int) -> str:
    newline = newline_of(text)
    added = "".join(" " * column + line + newline for line in lines)
    if at and text[at - 1] != "\n":
        added = newline + added
    return text[:at] + added + text[at:]


def _line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1


def _line_end(text: str, at: int) -> int:
    return text.find("\n", at) + 1 or len(text)


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _dash_line(text: str, start: int) -> int:
    """The start of the line with an item's dash, which may stand above the item."""
    while start and not text[start : _line_end(text, start)].lstrip().startswith("-"):
        start = _line_start(text, start - 1)
    return start


def _end_of_content(text: str, at: int, column: int) -> int:
    """Where a value's last line ends. The parser's end is past the comments that follow it."""
    end = _line_start(text, at)
    if text[end:at].strip():
        end = _line_end(text, at)
    while end:
        start = _line_start(text, end - 1)
        line = text[start:end]
        if line.strip() and not (line.lstrip().startswith("#") and _indentation(line) <= column):
            break
        end = start
    return end
