"""Times as people type them. Without a zone a time is local; without a time, the day's start.

dateutil reads the calendar. This module adds times relative to now, and refuses what dateutil
would guess at.
"""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime, timedelta

from vibe_hooks.clock import DAY, HOUR, MINUTE

_MAX_LENGTH = 80
_UNITS = {
    **dict.fromkeys(("s", "sec", "second"), 1),
    **dict.fromkeys(("min", "minute"), MINUTE),
    **dict.fromkeys(("h", "hr", "hour"), HOUR),
    **dict.fromkeys(("d", "day"), DAY),
    **dict.fromkeys(("w", "wk", "week"), 7 * DAY),
    **dict.fromkeys(("mo", "month"), 30 * DAY),
    **dict.fromkeys(("y", "yr", "year"), 365 * DAY),
}
_NUMERALS = "one two three four five six seven eight nine ten".split()
_COUNTS = {"a": 1, "an": 1, "last": 1} | {word: at for at, word in enumerate(_NUMERALS, 1)}
_SPAN = re.compile(rf"(\d+(?:\.\d+)?|(?:{'|'.join(_COUNTS)})\b)[ ._-]*([a-z]+)[ ._,-]*")
_EPOCH = re.compile(r"(@\d+(?:\.\d+)?|\d{9,10}(?:\.\d+)?)(?: [+-]\d{4})?")
_ISO = re.compile(r"(?:\d{4}-?\d\d-?\d\d|\d{4}-?w\d\d(?:-?\d)?)(?:$|[t ]\d\d:?\d\d)")
_NAMED_DAY = re.compile(r"yesterday|today|tomorrow|this (?:week|month|year)|.+\bago\b")
_NUMERIC_DATE = re.compile(r"(?<![\d:])(\d{1,4})([./ -]) ?(\d\d?)\2 ?(\d{1,4})(?![\d:])")
# What dateutil does not know, or reads otherwise: to it, UTC+2 is two hours behind.
_RESPELLINGS = {
    r"\bnoon\b": "12:00",
    r"\bmidnight\b": "00:00",
    r"\((utc|gmt)\)": r"\1",
    r"\b(?:utc|gmt) ?(?=[+-]\d)": "",
    r"[t_](\d\d)-(\d\d)-(\d\d)": r" \1:\2:\3",  # as in a file's name
    r"[t_](\d\d)-(\d\d)": r" \1:\2",
    r"^([^:]*\d)(z| utc| gmt| [+-]\d\d:?\d\d)$": r"\1 00:00 \2",
}


class TimeError(ValueError):
    """A text that is no time, or could be two."""

    def __init__(self, problem: str, fix: str) -> None:
        super().__init__(f"{problem}. {fix}")
        self.problem = problem
        self.fix = fix


def parse_time(text: str, now: float) -> float:
    """Seconds since the epoch, or `TimeError`."""
    if len(text) > _MAX_LENGTH:
        raise _unreadable(text[:20] + "...")
    plain = " ".join(unicodedata.normalize("NFKC", text).replace("\u2212", "-").lower().split())
    try:
        seconds = _seconds(plain, now)
        datetime.fromtimestamp(seconds)  # refuses what no calendar holds
    except TimeError:
        raise
    except (ValueError, ArithmeticError, OSError):
        raise _unreadable(text) from None
    return seconds


def _unreadable(text: str) -> TimeError:
    fix = "Write 2025-03-31, 2025-03-31T14:00+02:00 or '2 days ago'"
    return TimeError(f"{text!r} is not a date or time", fix)


def _seconds(text: str, now: float) -> float:
    if re.fullmatch(r"\d{12,13}", text):
        return int(text) / 1000
    if epoch := _EPOCH.fullmatch(text):
        return float(epoch[1].lstrip("@"))
    if (span := _span(text)) is not None:
        return now - span
    if _ISO.match(text):
        with suppress(ValueError):  # all that we store is ISO, and needs no further import
            return datetime.fromisoformat(text.upper()).timestamp()
    today = _start_of_day(now)
    if named := _NAMED_DAY.match(text):
        clock = text[named.end() :].strip(" .,")
        return _on_the_calendar(clock or "00:00", _day_named(named[0], today)).timestamp()
    return _on_the_calendar(text, today).timestamp()


def _span(text: str) -> float | None:
    """The seconds in `7d`, `1.week` or `2 days 3 hours ago`."""
    if text == "now":
        return 0
    rest = text.removesuffix("ago").removeprefix("-")
    total, at = 0.0, 0
    while found := _SPAN.match(rest, at):
        count, unit = found.groups()
        if unit == "m":
            raise TimeError(f"{text!r} may be minutes or months", f"Write {count}min or {count}mo")
        if unit not in ("s", "ms"):
            unit = unit.removesuffix("s")
        if unit not in _UNITS:
            return None
        total += float(_COUNTS.get(count, count)) * _UNITS[unit]
        at = found.end()
    if rest and at == len(rest):
        return total
    return None


def _start_of_day(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds).replace(hour=0, minute=0, second=0, microsecond=0)


def _day_named(name: str, today: datetime) -> datetime:
    days = {
        "yesterday": today - timedelta(days=1),
        "today": today,
        "tomorrow": today + timedelta(days=1),
        "this week": today - timedelta(days=today.weekday()),
        "this month": today.replace(day=1),
        "this year": today.replace(month=1, day=1),
    }
    if name in days:
        return days[name]
    span = _span(name)
    if span is None:
        raise ValueError(name)
    return _start_of_day(today.timestamp() + 12 * HOUR - span)


def _on_the_calendar(text: str, today: datetime) -> datetime:
    """A weekday, or a date without its year, is the latest one that has come."""
    is_last = text.startswith("last ")
    text = _NUMERIC_DATE.sub(_year_first, text.removeprefix("last "), count=1)
    for spelling, known in _RESPELLINGS.items():
        text = re.sub(spelling, known, text)
    if not re.search(r"[a-z]{2}|:|\d{4}[/-]\d", text):
        raise ValueError(text)  # dateutil takes any number for a day
    # A part that the text does not give comes from the default, and so differs between these.
    moment = _parsed(text, datetime(2000, 1, 1))
    other = _parsed(text, datetime(2004, 3, 15))
    if moment.month == other.month and moment.year == other.year:
        if str(moment.year) not in text:
            raise TimeError(f"{text!r} has a year of two digits", "Write all four")
        return moment
    if moment.month == other.month:
        moment = moment.replace(year=today.year)
        if moment.date() > today.date():
            moment = moment.replace(year=today.year - 1)
        return moment
    if moment.year == other.year or moment.day == other.day:
        raise ValueError(text)
    moment = _parsed(text, today)
    if is_last or moment.date() > today.date():
        moment -= timedelta(days=7)
    return moment


def _year_first(date: re.Match[str]) -> str:
    """With dots, the day comes first everywhere. With other marks, either may."""
    first, second, third = int(date[1]), int(date[3]), int(date[4])
    if len(date[1]) == 4:
        return datetime(first, second, third).date().isoformat()
    if len(date[4]) != 4:
        raise TimeError(f"{date[0]!r} has no year of four digits", "Write it as YYYY-MM-DD")
    if date[2] == "." or first > 12 or first == second:
        return datetime(third, second, first).date().isoformat()
    month_first = datetime(third, first, second).date().isoformat()
    if second > 12:
        return month_first
    fix = f"Write {month_first} or {datetime(third, second, first).date()}"
    raise TimeError(f"{date[0]!r} may be day first or month first", fix)


def _parsed(text: str, default: datetime) -> datetime:
    from dateutil import parser

    return parser.parse(text.upper(), default=default, tzinfos=_offset)


def _offset(name: str | None, offset: int | None) -> int | None:
    """A zone that has only a name, such as CST, may be any of several."""
    if name and offset is None:
        raise ValueError(name)
    return offset
