"""Takes the comments out of Markdown. It imports no parser, so the commit hook can afford it."""

import re

_CODE = r"""
      ^ [ \t]*+ (?:[-*+]\ ++)? (?P<mark> `{3,}+ | ~{3,}+ ) [^`\n]*+ $
        .*? (?: ^ [ \t]*+ (?P=mark) [`~ \t]*+ $ | \Z )
    | (?P<ticks> `{1,9}+ ) [^\n]{1,500}? (?P=ticks)
"""
_IN_A_NOTE = r"""
      ^ [ \t]*+ <!-- (?: (?!<!--) . )*? -->
    | <!-- (?: (?!<!--|\n[ \t]*+[\n\#]) . )*? -->     # within a line, it ends with its paragraph
"""
_TO_THE_END = r"<!-- .*? (?: --> | \Z )"


def without_comments(text: str) -> str:
    """For notes, where a `<!--` that is not closed soon is only text. Lines keep their numbers."""
    return _replaced(text, _IN_A_NOTE, "")[0]


def with_comments_blanked(text: str) -> tuple[str, int | None]:
    """For a file that is edited in place, so every character keeps its line and its column.

    Also the line of a comment that is never closed, and so hides all that follows.
    """
    return _replaced(text, _TO_THE_END, " ")


def _replaced(text: str, comment: str, filler: str) -> tuple[str, int | None]:
    """Each character of a comment gives way to the filler. In code, `<!--` opens no comment."""
    if "<!--" not in text:
        return text, None
    parts, at, unclosed = [], 0, None
    flags = re.VERBOSE | re.DOTALL | re.MULTILINE
    for found in re.finditer(f"{_CODE} | (?P<comment> {comment}\n)", text, flags):
        if not found["comment"]:
            continue
        parts += [text[at : found.start()], re.sub(r"[^\n]", filler, found[0])]
        at = found.end()
        if not found[0].endswith("-->"):
            unclosed = text.count("\n", 0, found.start()) + 1
    return "".join([*parts, text[at:]]), unclosed
