"""Names, paragraphs and labelled lines, as the commands on levels and sessions print them."""

import textwrap
from collections.abc import Iterable

from vibe_hooks.text import printable

LabelledText = tuple[str, str]
_LONGEST_PATH = 160  # a path is kept whole, so that it can be copied


def words(name: str) -> str:
    return name.replace("_", " ").replace("ai track", "AI track")


def paragraph(text: str) -> str:
    return textwrap.fill(text, 80, break_on_hyphens=False, break_long_words=False)


def labelled(rows: Iterable[LabelledText]) -> str:
    """Two columns within 80. A label that repeats is shown once."""
    lines, last = [], ""
    for label, text in rows:
        shown = "" if label == last else label
        head = f"  {shown:<11}"
        lines += textwrap.wrap(
            printable(text),
            80,
            initial_indent=head,
            subsequent_indent=" " * len(head),
            break_on_hyphens=False,
            break_long_words=len(max(text.split(), key=len, default="")) > _LONGEST_PATH,
        )
        last = label
    return "\n".join(lines)
