"""The parts of a Markdown note: sections, fenced blocks, tables, bullets and `key: value` lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from vibe_hooks.inputs.record import is_blank
from vibe_hooks.inputs.table import column_key
from vibe_hooks.inputs.text import MEGABYTE, refuse_past

MAX_NOTE_BYTES = 4 * MEGABYTE

_BULLET = re.compile(r"\s*+(?:[-*+\u2022]|\d{1,3}[.)])\s++")
_FIELD = re.compile(r"[*_`]{0,3}([^\W\d_][\w /-]{0,40}?)[*_`]{0,3}\s?[:\uff1a](?!//)(?:\*\*|__)?")
_UNSEEN = re.compile(r"\x1b\[[\d;]{0,20}m|[\u200b\ufeff]")
_RULE = re.compile(r"[\s|:*_-]*")


class Fence(NamedTuple):
    line: int  # of the first line inside it
    kind: str
    text: str


@dataclass
class Section:
    """A heading and the prose up to the next one. Comments and fences are blank lines in it."""

    title: str
    level: int
    line: int
    lines: list[str] = field(default_factory=list)
    fences: list[Fence] = field(default_factory=list)

    def is_titled(self, *titles: str) -> bool:
        """Whether the title starts with one of these, in any case and after any numbering."""
        key = column_key(self.title).lstrip("0123456789")
        return key.startswith(tuple(map(column_key, titles)))

    def numbered(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.lines, self.line + 1)


def read_outline(text: str, name: str = "a note") -> list[Section]:
    """The sections in order. The first has no title and holds what precedes all headings."""
    from markdown_it import MarkdownIt

    refuse_past(MAX_NOTE_BYTES, len(text), name)
    text = as_read(text)
    # Only headings and fences matter here. Without containers, no depth of nesting hides one.
    unused = ["inline", "code", "reference", "list", "blockquote"]
    tokens = MarkdownIt("commonmark", {"html": False}).disable(unused).parse(text)
    lines = text.split("\n")
    sections = [Section("", 0, 0)]
    for at, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        if token.type == "heading_open" and _is_heading(lines[start:end]):
            sections.append(Section(tokens[at + 1].content, int(token.tag[1]), start + 1))
            lines[start:end] = [""] * (end - start)
        elif token.type == "fence":
            kind = token.info.strip().lower().partition(" ")[0]
            sections[-1].fences.append(Fence(start + 2, kind, token.content))
            lines[start:end] = [""] * (end - start)
    ends = [section.line - 1 for section in sections[1:]] + [len(lines)]
    for section, end in zip(sections, ends, strict=True):
        section.lines = lines[section.line : end]
    return sections


def _is_heading(lines: list[str]) -> bool:
    """A `---` below a list, a table or `key: value` lines ends them, and underlines nothing."""
    return len(lines) == 1 or (len(lines) == 2 and not re.search(r"[:|]|^\s*[-*+>]\s", lines[0]))


def as_read(text: str) -> str:
    """Without comments, and without what pasting leaves: colour codes and odd spaces."""
    return _UNSEEN.sub("", without_comments(text)).replace("\u00a0", " ")


def without_comments(text: str) -> str:
    kept, at = [], 0
    while (start := text.find("<!--", at)) >= 0 and (end := text.find("-->", start)) >= 0:
        kept += [text[at:start], "\n" * text.count("\n", start, end)]
        at = end + 3
    return "".join([*kept, text[at:]])


def _unbulleted(line: str) -> str:
    bullet = _BULLET.match(line)
    return line[bullet.end() if bullet else 0 :].strip()


def read_fields(lines: list[str]) -> dict[str, str]:
    """`- **Key:** value` and its plainer spellings. An indented line continues the value."""
    fields: dict[str, list[str]] = {}
    value: list[str] = []
    for line in lines:
        text = _unbulleted(line)
        if found := _FIELD.match(text):
            value = [text[found.end() :].strip()]
            fields.setdefault(found[1].strip(), value)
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


def read_rows(section: Section) -> Iterator[tuple[int, dict[str, str]]]:
    """The line and the cells, by column name, of each row of the section's tables."""
    header: list[str] = []
    for number, line in section.numbered():
        cells = [cell.strip(" \t*`") for cell in re.split(r"(?<!\\)\|", line.strip().strip("|"))]
        if len(cells) < 2:
            header = []
        elif header and not _RULE.fullmatch(line):
            yield number, dict(zip(header, cells, strict=False))
        elif not header and _underlined(section, number):
            header = cells


def _underlined(section: Section, number: int) -> bool:
    below = section.lines[number - section.line : number - section.line + 1]
    return any("|" in line and _RULE.fullmatch(line) for line in below)
