"""A marked section of ours in a text file that belongs to the user."""

import re

from vibe_hooks.install.user_file import newline_of


def with_section(text: str, begin: str, body: str, end: str) -> str:
    """Replace the section, or append it."""
    newline = newline_of(text)
    section = f"{begin}\n{body.strip()}\n{end}\n".replace("\n", newline)
    span = _span(text, begin, end)
    if span:
        return text[: span[0]] + section + text[span[1] :]
    if not text:
        return section
    # One line break always goes before it, so that removal can tell which one was ours.
    return text + newline + section


def without_section(text: str, begin: str, end: str) -> str:
    span = _span(text, begin, end)
    if not span:
        return text
    before, after = text[: span[0]], text[span[1] :]
    if not after or before.endswith(("\n\n", "\n\r\n")):
        before = before.removesuffix("\n").removesuffix("\r")
    return before + after


def _span(text: str, begin: str, end: str) -> tuple[int, int] | None:
    """The last section. A mark ends its line, so that none is taken for a longer one."""
    stops = _marks(text, end)
    if not stops:
        return None
    starts = _marks(text[: stops[-1].start()], begin)
    if not starts:
        return None
    return starts[-1].start(), stops[-1].end()


def _marks(text: str, mark: str) -> list[re.Match[str]]:
    return list(re.finditer(re.escape(mark) + r"[ \t\r]*(\n|\Z)", text))
