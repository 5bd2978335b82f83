"""JSON through the standard library's C code alone.

Importing `json` loads `re`, which costs a hook two thirds of Python's own start.
"""

from __future__ import annotations

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Options:
    """What the C scanner reads from a `json.JSONDecoder`."""

    strict = True
    object_hook = object_pairs_hook = None
    parse_int = int
    parse_float = parse_constant = float


def parse_object(content: bytes) -> dict[str, Any] | None:
    """None for anything but one JSON object in UTF-8."""
    scan = _json.make_scanner(_Options)  # type: ignore[arg-type]
    try:
        text = content.decode("utf-8-sig" if content[:1] == b"\xef" else "utf-8").strip()
        value, end = scan(text, 0)
    # Without `json` loaded, the scanner cannot name its own error, and gives `SystemError`.
    except (ValueError, StopIteration, RecursionError, SystemError):
        return None
    return value if isinstance(value, dict) and end == len(text) else None


def spell(value: object) -> str:
    """On one line, in ASCII, without spaces."""
    quote = _json.encode_basestring_ascii
    encode = _json.make_encoder(None, _refuse, quote, None, ":", ",", False, False, False)
    return "".join(encode(value, 0))


def _refuse(value: object) -> None:
    raise TypeError(f"JSON cannot hold a {type(value).__name__}")
