"""One JSON object as hooks exchange it and the journal stores it."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def parse_object(content: bytes) -> dict[str, Any] | None:
    """None for anything but one JSON object."""
    try:
        value = json.loads(content)
    except (ValueError, RecursionError):
        return None
    if not isinstance(value, dict):
        return None
    return value


def spell(value: object) -> str:
    """On one line, in ASCII, without spaces."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False)
