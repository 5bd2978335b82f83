"""Names and paragraphs, as the commands on levels print them."""

import textwrap


def words(name: str) -> str:
    return name.replace("_", " ").replace("ai track", "AI track")


def paragraph(text: str) -> str:
    return textwrap.fill(text, 80, break_on_hyphens=False)
