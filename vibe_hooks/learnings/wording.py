"""Saying a thing in one line, and recognising the same thing said twice."""

import re

from vibe_hooks.inputs.secrets import redact
from vibe_hooks.text import duration, shortened

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_QUOTED = re.compile(r"(?<!\w)(['\"`])[^'\"`]{0,200}\1")
_PATH = re.compile(r"[/\\]|\w\.[a-z]{1,4}[:(]\d")
_FIGURE = re.compile(r"\d\w*|(?=.*\d)[0-9a-f]{7,}")


def one_line(text: str, width: int = 160) -> str:
    """Without its secrets, which must go before the cut makes them hard to recognise."""
    words = redact(_COLOUR.sub("", text[:2000])).split()
    return shortened(" ".join(words), width)


def plain(text: str) -> str:
    """The words alone, in lower case."""
    return " ".join(re.findall(r"\w+", text[:2000].casefold()))


def signature(message: str) -> str:
    """An error message without its paths, numbers and quoted names. Codes such as TS2345 stay."""
    text = _QUOTED.sub(" ", one_line(message, 600).replace("::", " "))
    words = plain(" ".join(word for word in text.split() if not _PATH.search(word))).split()
    kept = [word for word in words if not _FIGURE.fullmatch(word)]
    if len(kept) > 1:
        return " ".join(kept[:16])
    # Of "FAILED tests/login.py" too little is left to tell it from another failure.
    return plain(re.sub(r":\d+", "", message[:600]))


def spiral_cost(attempts: int, minutes: float) -> str:
    return f"{attempts} attempts in {duration(minutes * 60)}"
