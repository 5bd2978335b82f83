"""JSON with comments, as several clients allow in their settings."""

import re
from typing import Any

import tree_sitter_json
from tree_sitter import Language, Node, Parser

from vibe_hooks.inputs.structured import parse_json


def syntax_tree(content: bytes) -> Node:
    """The document's nodes, each with its place in `content`, which is UTF-8."""
    content = re.sub(rb"(?<=\d[eE])\+", b"-", content)  # the grammar lacks the sign of `2e+5`
    return Parser(Language(tree_sitter_json.language())).parse(content).root_node


def without_comments(text: str) -> str:
    """Comments become blanks, so that everything else stays on its line."""
    content = bytearray(text.encode())
    pending = [syntax_tree(bytes(content))]
    while pending:
        node = pending.pop()
        pending.extend(node.children)
        if node.type != "comment":
            continue
        for place in range(node.start_byte, node.end_byte):
            if content[place] != ord("\n"):
                content[place] = ord(" ")
    return content.decode()


def parse_commented(text: str, name: str) -> Any:
    """A text without a value counts as an empty object."""
    plain = without_comments(text)
    if not plain.strip():
        return {}
    return parse_json(plain, name)
