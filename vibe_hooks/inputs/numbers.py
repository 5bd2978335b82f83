"""Numbers as people and spreadsheets spell them."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

_MISSING = {
    *("", "-", "--", "\u2013", "\u2014", ".", "?", "\\n"),
    *("na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "none", "nil"),
    *("#n/a", "#value!", "#div/0!", "#ref!", "#num!", "#name?", "#null!"),
}
_NUMBER = re.compile(
    r"([+-]?) ?[$\u20ac\u00a3\u00a5]? ?(-?)([.,]?\d(?:[\d.,' _]{0,60}\d)?\.?)(e[+-]?\d{1,3})?"
    r" ?([%$\u20ac\u00a3\u00a5]?)(-?)"
)
_SIMPLE = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' _])(?:\d{2,3}\1)*\d{3}")
# These allow a sign, a currency or a unit around the digits.
_UNDECIDED = re.compile(r"[^\w.,]{0,3}[1-9]\d{0,2}([.,])\d{3}[^\d.,]{0,12}")
_WHOLE = re.compile(r"[^\w.,]{0,3}[1-9]\d*[^\d.,]{0,12}")
_DIGITS_ALONE = re.compile(
    r"[^\w.,]{0,3}([.,]?\d(?:[\d.,' _]{0,60}\d)?)(?:e[+-]?\d+|[^\d.,]{0,12})"
)


class AmbiguousNumberError(ValueError):
    """A number such as `1,234`, where nothing says what the comma is."""


def is_missing(text: str) -> bool:
    """Whether a cell says that it has no value."""
    return text.strip().lower() in _MISSING


def parse_number(text: str, decimal: str | None = None, *, assume_point: bool = True) -> float:
    """A finite number: `1e-3`, `0,5`, `1 234.5`, `(3)`, `12%` (0.12). Else `ValueError`.

    `decimal` is the decimal mark, if known. It settles `1,234` and `1.234`. Without it the first
    is refused, and so is the second unless a decimal point may be assumed.
    """
    if assume_point and decimal != "," and _SIMPLE.fullmatch(text):
        return float(text)
    plain = _normal(text)
    is_bracketed = plain.startswith("(") and plain.endswith(")")
    if is_bracketed:
        plain = plain[1:-1]
    found = _NUMBER.fullmatch(plain)
    if not found:
        raise ValueError(f"{text!r} is not a number")
    sign, inner_sign, digits, exponent, unit, last_sign = found.groups()
    mark = _own_mark(digits) or decimal
    if mark is None and "," in digits:
        raise AmbiguousNumberError(f"{text!r} may have a decimal or a thousands comma")
    if mark is None and "." in digits and not assume_point:
        raise AmbiguousNumberError(f"{text!r} may have a decimal or a thousands point")
    whole, _, fraction = digits.partition(mark or ".")
    is_whole_sound = not whole or whole.isdecimal() or _GROUPED.fullmatch(whole)
    if not is_whole_sound or not re.fullmatch(r"\d*", fraction):
        raise ValueError(f"{text!r} is not a number")
    power = int((exponent or "e0")[1:])
    if unit == "%":
        power -= 2
    value = float(f"{''.join(filter(str.isdecimal, whole))}.{fraction}0e{power}")
    if value == float("inf"):
        raise ValueError(f"{text!r} is too large")
    if is_bracketed or "-" in (sign, inner_sign, last_sign):
        return -value
    return value


class Reading(NamedTuple):
    """A value that a typed number may stand for, and the unit of its last digit."""

    value: float
    unit: float


def readings_of(text: str) -> list[Reading]:
    """`12%` is 0.12 or 12, and `1,234` is 1234 or 1.234. `ValueError` if it is no number."""
    bare = _normal(text).removesuffix("%").strip()
    digits, _, power = bare.partition("e")
    marks = ["."]
    if "," in digits:
        marks.append(",")
    readings = []
    for mark in marks:
        value = parse_number(bare, mark)
        fraction = digits.partition(_own_mark(digits.lstrip("+-")) or mark)[2]
        unit = float(f"1e{int(power or 0) - len(fraction)}")
        if text.rstrip().endswith("%"):
            readings.append(Reading(value / 100, unit / 100))
        readings.append(Reading(value, unit))
    return list(dict.fromkeys(readings))


def rounds_to(value: float, reading: Reading) -> bool:
    return abs(value - reading.value) <= reading.unit / 2 * (1 + 1e-9)


class DecimalMarks(NamedTuple):
    """What some numbers show about their decimal mark."""

    #: The marks that can only be decimal, as in `0,5`.
    decimal: set[str]
    #: Those that could also separate thousands, as in `1,050`.
    undecided: set[str]
    has_whole_numbers: bool


def undecided_mark(text: str) -> str | None:
    """The point or comma of a number such as `1.050`, which can be read in two ways."""
    if found := _UNDECIDED.fullmatch(text):
        return found[1]
    return None


def marks_shown(texts: Iterable[str]) -> DecimalMarks:
    decimal, undecided, has_whole_numbers = set(), set(), False
    for text in set(texts):
        if "," not in text and "." not in text:
            has_whole_numbers = has_whole_numbers or bool(_WHOLE.fullmatch(text))
        elif mark := undecided_mark(text):
            undecided.add(mark)
        elif mark := _shown_mark(text):
            decimal.add(mark)
    return DecimalMarks(decimal, undecided, has_whole_numbers)


def _shown_mark(text: str) -> str | None:
    if _SIMPLE.fullmatch(text):
        return "."
    found = _DIGITS_ALONE.fullmatch(_normal(text))
    if not found:
        return None
    try:
        parse_number(found[1])
    except ValueError:
        return None  # a date or a version
    return _own_mark(found[1])


def _normal(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        text = text.replace("\u2212", "-").replace("\u2013", "-").replace("\u2019", "'")
    return text.strip().lower()


def _own_mark(digits: str) -> str | None:
    """The decimal mark that these digits prove."""
    marks = [char for char in digits if char in ".,"]
    if not marks:
        return None
    if len(marks) > 1 and set(marks) == {","}:
        return "."
    if len(marks) > 1 and set(marks) == {"."}:
        return ","
    grouped = _GROUPED.fullmatch(digits)
    if grouped and grouped[1] == marks[0]:
        return None
    return marks[-1]
