"""A Markdown document as lines of text, each with the headings and labels that it stands under."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.token import Token

HEADING, ITEM, PROSE, ROW = "heading", "item", "prose", "row"

_FENCE = re.compile(r"\s*(`{3,}|~{3,})\s*([^`\s]*)[^`]*")
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w\s].*\n){1,200}?---\n")
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")  # pasted from a page or a chat
_BULLET = re.compile(r"^([ \t]*)[•◦▪][ \t]", re.MULTILINE)


@dataclass(frozen=True)
class Line:
    """Emphasis and links are reduced to their text; code keeps its backticks."""

    kind: str
    text: str
    #: The headings above, outermost first.
    headings: tuple[str, ...]
    #: What introduces the list: the line before it, then the items that it is nested in.
    labels: tuple[str, ...] = ()
    numbered: bool = False
    #: For a table row, each cell with its column's title.
    cells: tuple[tuple[str, str], ...] = ()


def outline(text: str) -> list[Line]:
    """Code blocks, comments and struck-out text are left out."""
    text = _ODD_SPACE.sub(" ", text)
    text = _BULLET.sub(r"\1- ", _without_quoted_markdown(_FRONT_MATTER.sub("", text)))
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    return list(_Walk().lines(tokens))


def _without_quoted_markdown(text: str) -> str:
    """Drop ```markdown blocks that hold fences of their own length.

    Agents write them often. CommonMark ends the outer block at the first inner one, and then
    takes the rest of the plan's prose for code and its code for prose.
    """
    kept: list[str] = []
    start, depth, marker, nests = 0, 0, "", False
    for line in text.split("\n"):
        kept.append(line)
        fence = _FENCE.fullmatch(line) if len(line) < 200 else None
        if not fence or (depth and not fence[1].startswith(marker)):
            continue
        if not depth:
            start, depth, marker = len(kept) - 1, 1, fence[1]
            nests = fence[2].lower() in ("markdown", "md")
        elif fence[2]:
            depth += nests
        else:
            depth -= 1
            if nests and not depth:
                kept[start:] = [""]
    return "\n".join(kept)


class _Walk:
    def __init__(self) -> None:
        self.headings: dict[str, str] = {}
        self.introduction = ""
        self.items: list[str] = []
        self.numbered = False
        self.columns: list[str] = []
        self.cells: list[str] = []

    def lines(self, tokens: Sequence[Token]) -> Iterator[Line]:
        for index, token in enumerate(tokens):
            if token.type == "inline":
                yield from self._inline(tokens[index - 1], _texts(token))
            elif token.type == "tr_close":
                yield from self._row()
            elif token.type == "list_item_open":
                self.items.append("")
                self.numbered = bool(token.info)
            elif token.type == "list_item_close":
                self.items.pop()
            elif token.type == "table_open":
                self.columns = []
            elif token.type in ("fence", "hr") and not self.items:
                self.introduction = ""

    def _above(self) -> tuple[str, ...]:
        return tuple(self.headings.values())

    def _inline(self, opener: Token, texts: list[str]) -> Iterator[Line]:
        if opener.type == "heading_open":
            self.headings = {tag: text for tag, text in self.headings.items() if tag < opener.tag}
            yield Line(HEADING, " ".join(texts), self._above())
            self.headings[opener.tag], self.introduction = " ".join(texts), ""
        elif opener.type in ("th_open", "td_open"):
            self.cells.append(", ".join(texts))
        else:
            for text in _unwrapped(texts):
                if self.items and not self.items[-1]:
                    labels = (self.introduction, *self.items[:-1])
                    yield Line(ITEM, text, self._above(), labels, self.numbered)
                else:
                    yield Line(PROSE, text, self._above())
                if not self.items:
                    self.introduction = text
                elif not self.items[-1] or text.endswith(":"):
                    self.items[-1] = text

    def _row(self) -> Iterator[Line]:
        cells, self.cells = self.cells, []
        if self.columns:
            titled = tuple(zip(self.columns, cells, strict=False))
            yield Line(ROW, " | ".join(cells), self._above(), (self.introduction,), cells=titled)
        else:
            self.columns = cells


def _unwrapped(texts: list[str]) -> list[str]:
    """Join the lines of a wrapped sentence, but keep `Label: value` lines apart."""
    groups: list[list[str]] = []
    for text in texts:
        if groups and not text[:1].isupper() and ": " not in text[:20]:
            groups[-1].append(text)
        else:
            groups.append([text])
    return [" ".join(group) for group in groups]


def _texts(inline: Token) -> list[str]:
    lines: list[list[str]] = [[]]
    struck = 0
    for child in inline.children or ():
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
