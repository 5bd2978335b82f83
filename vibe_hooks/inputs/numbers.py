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


class AmbiguousNumberError(ValueError):
    """A number such as `1,234`, where nothing says what the comma is."""


def is_missing(text: str) -> bool:
    """Whether a cell says that it has no value."""
    return text.strip().lower() in _MISSING


def parse_number(text: str, decimal: str | None = None) -> float:
    """A finite number: `1e-3`, `0,5`, `1 234.5`, `(3)`, `12%` (0.12). Else `ValueError`.

    `decimal` is the file's decimal mark, if known. It settles `1,234` and `1.234`; without it
    the first is refused and the second has a decimal point.
    """
    if decimal != "," and _SIMPLE.fullmatch(text):  # nearly every cell of a large table
        return float(text)
    plain = _normal(text)
    bracketed = plain.startswith("(") and plain.endswith(")")
    found = _NUMBER.fullmatch(plain[1:-1] if bracketed else plain)
    if not found:
        raise ValueError(f"{text!r} is not a number")
    sign, inner_sign, digits, exponent, unit, last_sign = found.groups()
    mark = _own_mark(digits) or decimal
    if mark is None and "," in digits:
        raise AmbiguousNumberError(f"{text!r} may have a decimal or a thousands comma")
    whole, _, fraction = digits.partition(mark or ".")
    if not re.fullmatch(r"\d*", fraction) or not (
        not whole or whole.isdecimal() or _GROUPED.fullmatch(whole)
    ):
        raise ValueError(f"{text!r} is not a number")
    power = int((exponent or "e0")[1:]) - (2 if unit == "%" else 0)
    value = float(f"{''.join(filter(str.isdecimal, whole))}.{fraction}0e{power}")
    if value == float("inf"):
        raise ValueError(f"{text!r} is too large")
    return -value if bracketed or "-" in (sign, inner_sign, last_sign) else value


class Reading(NamedTuple):
    """A value that a typed number may stand for, and the unit of its last digit."""

    value: float
    unit: float


def readings_of(text: str) -> list[Reading]:
    """`12%` is 0.12 or 12, and `1,234` is 1234 or 1.234. `ValueError` if it is no number."""
    bare = _normal(text).removesuffix("%").strip()
    digits, _, power = bare.partition("e")
    readings = []
    for mark in (".", ",") if "," in digits else (".",):
        value = parse_number(bare, mark)
        fraction = digits.partition(_own_mark(digits.lstrip("+-")) or mark)[2]
        unit = float(f"1e{int(power or 0) - len(fraction)}")
        if text.rstrip().endswith("%"):
            readings.append(Reading(value / 100, unit / 100))
        readings.append(Reading(value, unit))
    return list(dict.fromkeys(readings))


def rounds_to(value: float, reading: Reading) -> bool:
    return abs(value - reading.value) <= reading.unit / 2 * (1 + 1e-9)


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark that the first telling number among `texts` has; None if none tells."""
    for text in texts:
        found = ("," in text or "." in text) and _NUMBER.fullmatch(_normal(text).strip("()"))
        if found and (mark := _own_mark(found[3])):
            try:
                parse_number(text)
            except ValueError:
                continue  # a date or a version
            return mark
    return None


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
    if len(marks) > 1 and len(set(marks)) == 1:
        return "." if marks[0] == "," else ","
    grouped = _GROUPED.fullmatch(digits)
    return None if grouped and grouped[1] == marks[0] else marks[-1]
