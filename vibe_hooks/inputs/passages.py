"""An outline's prose as plain passages, each with the headings and labels that it stands under."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt

from vibe_hooks.inputs.markdown import Section, read_rows

_INLINE = MarkdownIt("commonmark").enable("strikethrough")


class Passage(NamedTuple):
    """A heading, a list's item, a sentence or a table's row. Only code keeps its markup."""

    kind: Literal["heading", "item", "prose", "row"]
    text: str
    line: int
    #: The headings above, outermost first.
    headings: tuple[str, ...]
    #: What introduces the list: the passage before it, then the items that it is nested in.
    labels: tuple[str, ...] = ()
    numbered: bool = False
    #: For a row, each cell with its column's title.
    cells: tuple[tuple[str, str], ...] = ()


def read_passages(sections: list[Section]) -> Iterator[Passage]:
    """Fenced blocks, comments and struck-out text are left out."""
    above: dict[int, str] = {}
    for section in sections:
        if section.level:
            above = {level: title for level, title in above.items() if level < section.level}
            title = _plain(section.title)
            yield Passage("heading", title, section.line, tuple(above.values()))
            above[section.level] = title
        yield from _in_section(section, tuple(above.values()))


def _in_section(section: Section, headings: tuple[str, ...]) -> Iterator[Passage]:
    rows = dict(read_rows(section, markup=""))
    labels, numbered = [""], False  # the introduction, then each open item's text
    for token in section.tokens:
        if token.type == "list_item_open":
            labels.append("")
            numbered = bool(token.info)
        elif token.type == "list_item_close":
            labels.pop()
        elif token.type in ("fence", "hr") and len(labels) == 1:
            labels = [""]
        elif token.type == "inline" and token.map:
            first, end = token.map[0] + 1, token.map[1] + 1
            tabled = [line for line in range(first, end) if line in rows]
            prose = token.content.split("\n")
            if tabled:  # a table starts two lines above its first row
                prose = prose[: max(0, tabled[0] - 2 - first)]
            for text in _sentences("\n".join(prose)):
                if len(labels) > 1 and not labels[-1]:
                    yield Passage("item", text, first, headings, tuple(labels[:-1]), numbered)
                else:
                    yield Passage("prose", text, first, headings)
                if len(labels) == 1 or not labels[-1] or text.endswith(":"):
                    labels[-1] = text
            yield from (_row(rows[line], line, headings, labels[0]) for line in tabled)


def _row(row: dict[str, str], line: int, headings: tuple[str, ...], label: str) -> Passage:
    cells = tuple((_plain(title), ", ".join(_lines(cell))) for title, cell in row.items())
    text = " | ".join(cell for _, cell in cells)
    return Passage("row", text, line, headings, (label,), cells=cells)


def _sentences(source: str) -> list[str]:
    """Join the lines of a wrapped sentence, but keep `Label: value` lines apart."""
    groups: list[list[str]] = []
    for text in filter(None, _lines(source)):
        if groups and not text[:1].isupper() and ": " not in text[:20]:
            groups[-1].append(text)
        else:
            groups.append([text])
    return [" ".join(group) for group in groups]


def _plain(source: str) -> str:
    return " ".join(_lines(source))


def _lines(source: str) -> list[str]:
    lines: list[list[str]] = [[]]
    struck = 0
    for child in _INLINE.parseInline(source)[0].children or ():
        if child.type in ("softbreak", "hardbreak") or child.content.lower().startswith("<br"):
            lines.append([])
        elif child.tag == "s":
            struck += child.nesting
        elif struck:
            continue
        elif child.type == "code_inline":
            lines[-1].append(f"`{child.content.replace('`', '')}`")
        elif child.type == "text":
            lines[-1].append(child.content)
        elif child.markup == "__":  # __init__.py is not bold
            lines[-1].append(child.markup)
    return [" ".join("".join(parts).split()) for parts in lines]
