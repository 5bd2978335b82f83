"""Small edits to a JSON text that leave every other byte as it is, comments included.

The parser only tells us where things are. A path is the keys and indexes that lead to a value.
"""

import json
import re
from collections.abc import Sequence
from typing import Any

from tree_sitter import Node

from vibe_hooks.adapters.commented_json import syntax_tree
from vibe_hooks.install.user_file import newline_of

Location = Sequence[str | int]


def add(text: str, path: Location, value: Any, key: str | None = None) -> str:
    """Add to the end of a list or, with a key, of an object, in the style of what is there."""
    content = text.encode()
    container = _value_of(_find(content, path))
    items = _items(container)
    label = ""
    if key is not None:
        label = f"{json.dumps(key)}: "
    if items and container.start_point.row == items[-1].start_point.row:
        at = items[-1].end_byte
        return _splice(content, at, at, f", {label}{json.dumps(value)}").decode()

    step, newline = _indentation_step(text), newline_of(text)
    outer = _indentation_at(content, container)
    inner = outer + step
    if items:
        inner = _indentation_at(content, items[-1])
    lines = f"\n{label}{json.dumps(value, indent=step)}".replace("\n", newline + inner)
    # After any comment that follows the last item, as that one may run to the end of its line.
    at = len(content[: container.end_byte - 1].rstrip())
    if not items and b"\n" not in content[at : container.end_byte]:
        lines += newline + outer
    content = _splice(content, at, at, lines)
    if items:
        content = _splice(content, items[-1].end_byte, items[-1].end_byte, ",")
    return content.decode()


def remove(text: str, path: Location) -> str:
    """Remove an item or a member, with its comma and the blanks before it."""
    content = text.encode()
    item = _find(content, path)
    start = len(content[: item.start_byte].rstrip())
    comma = _comma_of(item)
    end = item.end_byte
    if comma and comma.start_byte == end:
        end, comma = comma.end_byte, None
    follows_comment = item.prev_sibling is not None and item.prev_sibling.type == "comment"
    if follows_comment and not re.match(rb"[ \t]*\r?\n", content[end:]):
        start = item.start_byte  # or the comment would swallow the rest of the line
    spans = [(start, end)]
    if comma:
        spans.append((comma.start_byte, comma.end_byte))
    for start, end in sorted(spans, reverse=True):
        content = _splice(content, start, end, "")
    return content.decode()


def is_empty(text: str, path: Location) -> bool:
    """Whether the list or object holds nothing, not even a comment."""
    return not _value_of(_find(text.encode(), path)).named_children


def line_of(text: str, path: Location) -> int:
    return _find(text.encode(), path).start_point.row + 1


def _find(content: bytes, path: Location) -> Node:
    """A list's item, or an object's member with its key."""
    node = _items(syntax_tree(content))[0]
    for step in path:
        items = _items(_value_of(node))
        if isinstance(step, int):
            node = items[step]
        else:
            node = next(item for item in items if json.loads(item.children[0].text or "") == step)
    return node


def _value_of(node: Node) -> Node:
    return node.child_by_field_name("value") or node


def _items(container: Node) -> list[Node]:
    return [child for child in container.named_children if not child.is_extra]


def _comma_of(item: Node) -> Node | None:
    """The one after it or, for the last item, the one before."""
    commas = []
    if item.parent:
        commas = [child for child in item.parent.children if child.type == ","]
    for comma in commas:
        if comma.start_byte >= item.end_byte:
            return comma
    if commas:
        return commas[-1]
    return None


def _indentation_step(text: str) -> str:
    first = re.search(r'^([ \t]++)"', text, re.MULTILINE)
    if first:
        return first[1]
    return "  "


def _indentation_at(content: bytes, node: Node) -> str:
    line = content[content.rfind(b"\n", 0, node.start_byte) + 1 : node.start_byte]
    return line[: len(line) - len(line.lstrip())].decode()


def _splice(content: bytes, start: int, end: int, new: str) -> bytes:
    return content[:start] + new.encode() + content[end:]
