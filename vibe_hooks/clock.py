"""Times are seconds since the epoch inside, and ISO 8601 with an offset outside."""

import time

MINUTE = 60
HOUR = 3600
DAY = 86400


def now() -> float:
    return time.time()


def iso(seconds: float, offset: int | None = None) -> str:
    """Spell a time at `offset` seconds east of UTC; by default, in this machine's zone."""
    seconds = min(max(seconds, 0), 253402128000)  # commits can carry any number as their date
    if offset is None or abs(offset) >= DAY:
        offset = time.localtime(seconds).tm_gmtoff
    hours, minutes = divmod(abs(offset) // 60, 60)
    stamp = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds + offset))
    sign = "+"
    if offset < 0:
        sign = "-"
    return f"{stamp}{sign}{hours:02}:{minutes:02}"


def day(seconds: float, offset: int | None = None) -> str:
    """`2026-03-01`."""
    return iso(seconds, offset)[:10]


def minute(seconds: float, offset: int | None = None) -> str:
    """`2026-03-01 14:05`."""
    return iso(seconds, offset)[:16].replace("T", " ")


def from_iso(text: str) -> float:
    """Read what `iso` wrote. For times that people typed, see `inputs.dates`."""
    from datetime import datetime

    return datetime.fromisoformat(text).timestamp()
