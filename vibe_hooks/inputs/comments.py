"""Takes the comments out of Markdown. It imports no parser, so the commit hook can afford it."""

import re

_CODE_OR_COMMENT = re.compile(
    r"""
      ^[ \t]*+ (?P<mark> `{3,}+ | ~{3,}+ ) [^`\n]*+ $ .*? (?: ^[ \t]*+ (?P=mark) | \Z )
    | (?P<ticks> `{1,9}+ ) [^\n]{1,500}? (?P=ticks)
    | (?P<comment>
        ^[ \t]*+ <!-- (?: (?!<!--) . )*? -->
      | <!-- (?: (?!<!--|\n[ \t]*+[\n\#]) . )*? -->     # within a line, it ends with its paragraph
      )
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def without_comments(text: str) -> str:
    """The lines keep their numbers. In code, `<!--` opens no comment."""

    def blanked(found: re.Match[str]) -> str:
        return "\n" * found[0].count("\n") if found["comment"] else found[0]

    return _CODE_OR_COMMENT.sub(blanked, text) if "<!--" in text else text
