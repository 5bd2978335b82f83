"""Times as people type them. Without a zone a time is local; without a time, the day's start."""

import re
import unicodedata
from datetime import datetime, timedelta, timezone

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
_NUMERALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {"a": 1, "an": 1, "last": 1} | {word: at for at, word in enumerate(_NUMERALS, 1)}
_DAYS_AHEAD = {"yesterday": -1, "today": 0, "tomorrow": 1}
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_SPAN = re.compile(rf"(\d+(?:\.\d+)?|(?:{'|'.join(_COUNTS)})\b)[ ._-]*([a-z]+)[ ._,-]*")
_CLOCK = re.compile(
    r"(?:(?<=\d)t|(?<![\d:+-]))(\d\d?):(\d\d)(?::(\d\d)([.,]\d+)?)?(?: ?([ap])\.?m\b\.?)?"
)
_ZONE = re.compile(r" ?(?:(?:utc|gmt)? ?([+-])(\d\d?)(?::?(\d\d))?|\(?(?:utc|gmt|z)\)?)(?![\w:])")
_LAST_ZONE = re.compile(r"(?:(?<=\d)z| (?:utc|gmt|[+-]\d\d:?\d\d))$")


def parse_time(text: str, now: float) -> float:
    """Seconds since the epoch. `ValueError` says why the text is no time, and what to write."""
    if len(text) > _MAX_LENGTH:
        raise _unreadable(text[:20] + "...")
    plain = " ".join(unicodedata.normalize("NFKC", text).replace("\u2212", "-").lower().split())
    try:
        for reader in (_epoch, _relative):
            if (seconds := reader(plain, now)) is not None:
                datetime.fromtimestamp(seconds)  # refuses what no calendar holds
                return seconds
        return _calendar(plain, now).timestamp()
    except _AmbiguousError as error:
        raise ValueError(f"{text!r} {error}") from None
    except (ValueError, OverflowError, OSError):
        raise _unreadable(text) from None


class _AmbiguousError(Exception):
    """The text has two readings."""


def _unreadable(text: str) -> ValueError:
    return ValueError(
        f"{text!r} is not a date or time. Write 2025-03-31, 2025-03-31T14:00+02:00 or '2 days ago'"
    )


def _epoch(text: str, _now: float) -> float | None:
    if re.fullmatch(r"\d{12,13}", text):
        return int(text) / 1000
    found = re.fullmatch(r"(@\d+(?:\.\d+)?|\d{9,10}(?:\.\d+)?)(?: [+-]\d{4})?", text)
    return float(found[1].lstrip("@")) if found else None


def _relative(text: str, now: float) -> float | None:
    """`7d`, `1.week`, `2 days 3 hours ago`."""
    if text == "now":
        return now
    rest = text.removesuffix("ago").removeprefix("-")
    total, at = 0.0, 0
    while found := _SPAN.match(rest, at):
        count, unit = found.groups()
        if unit == "m":
            raise _AmbiguousError(f"may be minutes or months. Write {count}min or {count}mo")
        length = _UNITS.get(unit) or (unit != "ms" and _UNITS.get(unit.removesuffix("s")))
        if not length:
            return None
        total += (_COUNTS.get(count) or float(count)) * length
        at = found.end()
    return now - total if rest and at == len(rest) else None


def _calendar(text: str, now: float) -> datetime:
    if re.match(r"\d{8}(t|$)|\d{4}-?w\d\d", text):
        return datetime.fromisoformat(text.upper())
    today = datetime.fromtimestamp(now).replace(hour=0, minute=0, second=0, microsecond=0)
    text = _with_clock(text)
    clock = _CLOCK.search(text)
    if not clock:
        return _day(text, today)
    after = text[clock.end() :]
    zone = _ZONE.search(after)
    if zone:
        after = after[: zone.start()] + after[zone.end() :]
    rest = f"{text[: clock.start()]} {after}".strip(" ,.").removesuffix(" at")
    day = _day(rest, today) if rest else today
    hour, minute, second = int(clock[1]), int(clock[2]), int(clock[3] or 0)
    if clock[5] and hour <= 12:
        hour = hour % 12 + (12 if clock[5] == "p" else 0)
    moment = day.replace(hour=hour, minute=minute, second=second)
    moment += timedelta(seconds=float((clock[4] or "0").replace(",", ".")))
    return moment.replace(tzinfo=_zone(zone)) if zone else moment


def _with_clock(text: str) -> str:
    """`noon`, `5pm` and a date that has only a zone, with hours and minutes."""
    text = re.sub(r"\bmidnight\b", "00:00", re.sub(r"\bnoon\b", "12:00", text))
    text = re.sub(r"(?<![\d:])(\d\d?) ?(?=[ap]\.?m\b)", r"\1:00", text)
    if _CLOCK.search(text):
        return text
    return _LAST_ZONE.sub(lambda zone: f" 00:00 {zone[0].strip()}", text)


def _zone(found: re.Match[str]) -> timezone:
    if not found[1]:
        return timezone(timedelta())
    offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
    return timezone(-offset if found[1] == "-" else offset)


def _position(word: str, names: tuple[str, ...]) -> int | None:
    """Where a name, or three letters or more of it, stands in `names`."""
    fitting = (at for at, name in enumerate(names) if name.startswith(word))
    return next(fitting, None) if len(word) >= 3 else None


def _day(text: str, today: datetime) -> datetime:
    words = re.findall(r"\d+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b|\b(at|of)\b", "", text))
    starts = {
        "this week": today - timedelta(days=today.weekday()),
        "this month": today.replace(day=1),
        "this year": today.replace(month=1, day=1),
    } | {word: today + timedelta(days=days) for word, days in _DAYS_AHEAD.items()}
    if " ".join(words) in starts:
        return starts[" ".join(words)]
    if (earlier := _relative(text, today.timestamp() + 12 * HOUR)) is not None:  # `2 days ago 9am`
        return datetime.fromtimestamp(earlier).replace(hour=0, minute=0, second=0, microsecond=0)
    if words and words[:-1] in ([], ["last"]):
        weekday = _position(words[-1], _WEEKDAYS)
        if weekday is not None:
            back = (today.weekday() - weekday) % 7
            return today - timedelta(days=back or (7 if words[0] == "last" else 0))
    words = [word for word in words if _position(word, _WEEKDAYS) is None]
    months = [month + 1 for word in words if (month := _position(word, _MONTHS)) is not None]
    numbers = [word for word in words if word.isdecimal()]
    if len(months) + len(numbers) != len(words) or len(months) > 1:
        raise ValueError
    if months:
        return _named_month(months[0], numbers, today)
    return _all_numbers(numbers, dotted="." in text)


def _named_month(month: int, numbers: list[str], today: datetime) -> datetime:
    years = [int(number) for number in numbers if len(number) == 4]
    days = [int(number) for number in numbers if len(number) != 4]
    if len(days) == 2 and not years:
        raise _AmbiguousError("has a year of two digits. Write all four")
    if len(years) > 1 or len(days) > 1:
        raise ValueError
    day = datetime(years[0] if years else today.year, month, days[0] if days else 1)
    return day if years or day <= today else day.replace(year=today.year - 1)


def _all_numbers(numbers: list[str], *, dotted: bool) -> datetime:
    if len(numbers) == 2 and len(numbers[0]) == 4 and not dotted:
        numbers = [*numbers, "1"]
    first, second, third = map(int, numbers)
    if len(numbers[0]) == 4:
        return datetime(first, second, third)
    if len(numbers[2]) != 4:
        raise _AmbiguousError("has no year of four digits. Write it as YYYY-MM-DD")
    if dotted or first > 12 or first == second:  # with dots, the day comes first everywhere
        return datetime(third, second, first)
    if second > 12:
        return datetime(third, first, second)
    readings = (datetime(third, first, second).date(), datetime(third, second, first).date())
    raise _AmbiguousError("may be day first or month first. Write {} or {}".format(*readings))
