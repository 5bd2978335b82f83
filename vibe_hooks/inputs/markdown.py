"""A Markdown note as sections, each with its lines, fenced blocks, tables and parsed prose."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.comments import without_comments
from vibe_hooks.inputs.markdown_lines import cell_spans, cell_text, is_table_rule, label_at
from vibe_hooks.inputs.record import column_key, is_blank
from vibe_hooks.inputs.remarks import remark
from vibe_hooks.inputs.text import MEGABYTE, refuse_past

if TYPE_CHECKING:
    from markdown_it.token import Token

MAX_NOTE_BYTES = 4 * MEGABYTE
MAX_NESTING = 200  # a list within a list takes two

_BULLET = re.compile(r"\s*+(?:[-*+]|\d{1,3}[.)])\s++")
_RULE = re.compile(r"[\s|:*_-]*")
_FENCE = re.compile(r"\s*+(`{3,}+|~{3,}+)\s*+([^`\s]*+)[^`]*+")
# What pasting from a terminal, a page or a chat leaves, and its plain form.
_PASTED = {
    r"\x1b\[[\d;]{0,20}m|[\u200b\ufeff]": "",
    r"[\u00a0\u2000-\u200a\u3000]": " ",
    r"(?m)^([ \t]*+)[\u2022\u25e6\u25aa][ \t]": r"\1- ",
}
_HTML_HEADING = re.compile(r"^<h([1-6])\b[^<>\n]*+>(.*)</h\1>[ \t]*$", re.MULTILINE | re.IGNORECASE)


class Fence(NamedTuple):
    """A fenced block. `line` is that of the first line inside it."""

    line: int
    kind: str
    text: str


@dataclass
class Section:
    """A heading and all up to the next one. In `lines`, comments and fences are blank."""

    path: str
    title: str
    level: int
    line: int
    lines: list[str] = field(default_factory=list)
    fences: list[Fence] = field(default_factory=list)
    tokens: "list[Token]" = field(default_factory=list)

    def is_titled(self, *titles: str) -> bool:
        """Whether the title starts with one of these, in any case and after any numbering."""
        key = column_key(self.title).lstrip("0123456789")
        return key.startswith(tuple(map(column_key, titles)))

    def numbered(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.lines, self.line + 1)


def read_outline(text: str, name: str = "a note", limit: int = MAX_NOTE_BYTES) -> list[Section]:
    """The sections in order. The first has no title and holds what precedes all headings."""
    from markdown_it import MarkdownIt

    refuse_past(limit, len(text), name)
    text = _as_read(text)
    # Notes are indented and tagged too freely to take either for code.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING})
    tokens = parser.disable(["inline", "code", "html_block", "reference"]).parse(text)
    lines = text.split("\n")
    sections = [Section(name, "", 0, 0)]
    for at, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        if token.level >= MAX_NESTING - 1:  # the parser would skip all that follows
            raise InputError(name, start + 1, "nested too deeply", "Flatten it.")
        if token.type == "heading_open" and _is_heading(lines[start:end]):
            sections.append(Section(name, tokens[at + 1].content, int(token.tag[1]), start + 1))
            tokens[at + 1].content = ""
            lines[start:end] = [""] * (end - start)
        elif token.type == "fence":
            kind = token.info.strip().lower().partition(" ")[0]
            sections[-1].fences.append(Fence(start + 2, kind, token.content))
            held = len(token.content.removesuffix("\n").split("\n"))
            if held > 1 and start + 1 + held == end:  # no line is left to close it
                remark(name, start + 1, "this fence is never closed, so what follows is code.")
            lines[start:end] = [""] * (end - start)
        sections[-1].tokens.append(token)
    ends = [section.line - 1 for section in sections[1:]] + [len(lines)]
    for section, end in zip(sections, ends, strict=True):
        section.lines = lines[section.line : end]
    return sections


def _is_heading(lines: list[str]) -> bool:
    """Not in a quote or a bullet. A `---` below a table or `key: value` lines only ends them."""
    if _BULLET.match(lines[0]) or lines[0].lstrip().startswith(">"):
        return False
    return len(lines) == 1 or (len(lines) == 2 and not re.search("[:|]", lines[0]))


def _as_read(text: str) -> str:
    for pattern, plain in _PASTED.items():
        text = re.sub(pattern, plain, text)
    text = _HTML_HEADING.sub(lambda found: f"{'#' * int(found[1])} {found[2]}", text)
    return without_comments(_outer_fences_lengthened(textwrap.dedent(unfenced(text))))


def unfenced(text: str, kinds: tuple[str, ...] = ("markdown", "md")) -> str:
    """Without a fence of one of these kinds around the whole text, as a chat prints a file."""
    first, _, rest = text.lstrip().partition("\n")
    inner, _, last = rest.rstrip().rpartition("\n")
    fence = _FENCE.fullmatch(first)
    if not fence or fence[2].lower() not in kinds or last.strip() != fence[1]:
        return text
    return "\n" * (text.count("\n", 0, text.index(first)) + 1) + inner + "\n"


def _outer_fences_lengthened(text: str) -> str:
    """Agents quote Markdown in a fence no longer than those in it, which would end it early."""
    lines = text.split("\n")
    start, depth, mark, nests = 0, 0, "", False
    for at, fence in enumerate(map(_FENCE.fullmatch, lines)):
        if not fence or (depth and not fence[1].startswith(mark)):
            continue
        if not depth:
            start, depth, mark, nests = at, 1, fence[1], fence[2].lower() in ("markdown", "md")
        elif not fence[2]:
            depth -= 1
        elif nests:
            depth += 1
        if nests and not depth:
            for edge in (start, at):
                lines[edge] = lines[edge].replace(mark, mark * 3, 1)
    return "\n".join(lines)


def _unbulleted(line: str) -> str:
    bullet = _BULLET.match(line)
    if bullet:
        line = line[bullet.end() :]
    return line.strip()


def read_fields(lines: list[str]) -> dict[str, str]:
    """`- **Key:** value` and its plainer spellings. An indented line continues the value."""
    fields: dict[str, list[str]] = {}
    value: list[str] = []
    for line in lines:
        text = _unbulleted(line)
        if label := label_at(text, 0):
            key, start = label
            value = [text[start:].strip()]
            fields.setdefault(key, value)
        elif text and line[0].isspace():
            value.append(text)
        else:
            value = []
    return {key: " ".join(parts).strip() for key, parts in fields.items()}


def read_items(lines: list[str]) -> list[str]:
    """Each bullet or paragraph as one line, without those that say `None` or are struck out."""
    items: list[list[str]] = [[]]
    for line in lines:
        if _BULLET.match(line) or _RULE.fullmatch(line):
            items.append([])
        if not _RULE.fullmatch(line):
            items[-1].append(_unbulleted(line))
    texts = (" ".join(parts) for parts in items)
    return [
        text
        for text in texts
        if not is_blank(text.strip("()_*").removesuffix(" yet")) and not text.startswith("~~")
    ]


def items_under(sections: list[Section], *titles: str) -> list[str]:
    """The items under the headings that start with one of `titles`."""
    chosen = (section for section in sections if section.is_titled(*titles))
    return [item for section in chosen for item in read_items(section.lines)]


def read_rows(section: Section, markup: str = "*` ") -> Iterator[tuple[int, dict[str, str]]]:
    """The line and the cells, by column name and without `markup`, of each row of a table."""
    header: list[str] = []
    for (number, line), below in zip(section.numbered(), [*section.lines[1:], ""], strict=False):
        if "|" not in line:
            header = []
            continue
        cells = [cell_text(line[start:end]) for start, end in cell_spans(line)]
        if not header and is_table_rule(below):
            header = cells
        elif header and not _RULE.fullmatch(line):
            if any(cells[len(header) :]):
                remark(section.path, number, "cells beyond the header's are left out.")
            pairs = zip(header, cells, strict=False)
            yield number, {title.strip(markup): cell.strip(markup) for title, cell in pairs}
