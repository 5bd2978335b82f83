"""The numbers in a piece of prose, against the data that they should come from."""

import math
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

from vibe_hooks.inputs.markdown import read_outline
from vibe_hooks.inputs.numbers import parse_number
from vibe_hooks.inputs.structured import front_matter
from vibe_hooks.inputs.table import Table

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_YEAR = r"(?:19|20)\d\d(?![.,]?\d|%| [a-z]{3,20}s\b)"  # but not "in 2000 patients"
_NUMBERED = (
    r"fig(?:ure|\.)?|table|section|eq(?:uation|\.)|page|line|stage|cycle|phase|step|sprint|"
    r"seed|fold|version|python|reviewer|law|PMID:?|arXiv:"
)
# Digits that name or place something, and measure nothing.
_NO_RESULTS = (
    r"^[\s>]*+\d{1,3}[.)]\s",  # a list's numbering
    r"\bhttps?://\S+|\]\([^()\s]{0,500}\)|\b10\.\d{4,9}/\S+",  # links and DOIs
    r"\[\^\w{1,20}\]|\[\d{1,3}\]",  # footnotes
    r"(?<![\w./-])[\w./-]{1,200}\.(?:json|csv|md|py|png|ya?ml)\b",  # files
    r"\b\d{4}[-/]\d\d[-/]\d\d(?:T[\d:.+Z-]+)?|\b\d\d?/\d\d?/\d{4}",  # dates
    rf"\b(?:\d\d? )?{_MONTH} (?:\d\d?, )?{_YEAR}",  # 3 May 2024
    r"\b\d\d?:\d\d(?::\d\d)?\b",  # times
    r"(?<![\w.])\d++(?:\.\d++){2,9}(?![,\d])(?<!\.\d{3})",  # 1.2.3, but not 1.000.000
    # Doe (2019)
    rf"(?:\b(?:[Ii]n|since|until|al\.,?) |\bal\.? \(|\b[A-Z][a-z]{{1,30}}(?:,? \(|, )){_YEAR}",
    rf"\b(?i:{_NUMBERED}) ?(?!0\.)\d+(?:\.\d+)?\b(?![.,]?\d|%)",  # Figure 2
    r"\b\d\d(?:\.\d)? ?% (?:CI|CrI|(?i:confidence|credible) interval)",  # 95% CI
    r"\b[^\W\d]++-?\d[\w-]*+(?:\.\d+)*",  # C-001, IL6, v1.2
    r"\b\d++(?:st|nd|rd|th|D)\b|(?<![\d.,])\d++-(?=[a-z])",  # 3rd, 2D, 5-fold
)
_NO_RESULT = re.compile("|".join(_NO_RESULTS))
_NUMBER = re.compile(
    r"""
    (?P<bound> \b[pqP] (?:-values?)? \ ? (?:<=?|\u2264) \ ? )?
    (?P<number>
        (?P<sign> (?<![\w%)]) [-+] )?                       # in 3-5, the dash is no sign
        (?: (?<![\d.]) 10\^[{(]? (?P<bare> -?\d{1,3} )
          | (?P<digits>
                \d{1,3} (?:[,\u202f]\d{3}){1,9} (?:\.\d+)? (?!\d)
              | \d{1,3} (?:\.\d{3}){2,9} (?!\d)
              | (?<!,) \d+,\d+ (?![.,]?\d)                  # 0,5, but not the list 1,2,3
              | \d+ (?:\.\d+)?
              | (?<![\w.]) \.\d+
            )
            (?: (?: [eE] | \ ?[x\u00d7*]\ ?10\^[{(]? ) (?P<power> [-+]?\d{1,3} ) )?
        )
        (?P<percent> \ ?% )?
    )
    """,
    re.VERBOSE,
)
_SUPERSCRIPT = re.compile("(?<=10)([\u207b\u2070\u00b9\u00b2\u00b3\u2074-\u2079]+)")
_P_VALUE = re.compile(r"(?<![a-z])(?:[pq](?:val(?:ues?)?|adj)?|fdr)(?![a-z])", re.I)


class Mention(NamedTuple):
    """`readings` are the values that it may stand for, each with the unit of its last digit."""

    line: int
    text: str
    readings: tuple[tuple[float, float], ...]
    is_bound: bool


class Mismatch(NamedTuple):
    """`rounds` says that it is the nearest value, correctly rounded."""

    mention: Mention
    nearest_key: str | None
    nearest: float | None
    rounds: bool


def mentions_in(text: str, name: str) -> list[Mention]:
    """The numbers outside front matter, headings, comments and fenced blocks."""
    mentions = []
    for section in read_outline(front_matter(text, name)[1], name):
        for line, prose in section.numbered():
            for found in _NUMBER.finditer(_NO_RESULT.sub(" ", _plain(prose))):
                if readings := _readings(found):
                    mentions.append(Mention(line, found["number"], readings, bool(found["bound"])))
    return mentions


def _plain(prose: str) -> str:
    if not prose.isascii():
        prose = _SUPERSCRIPT.sub(r"^\1", prose)
        prose = "\u202f".join(unicodedata.normalize("NFKC", p) for p in prose.split("\u202f"))
        prose = re.sub("[\u2010-\u2013\u2212]", "-", prose)
    return prose.replace("\\%", "%")


def _readings(found: re.Match[str]) -> tuple[tuple[float, float], ...]:
    """`12%` is 0.12 or 12, and `1,234` is 1234 or 1.234."""
    digits, power = found["digits"] or "1", int(found["power"] or found["bare"] or 0)
    readings = []
    for mark in (".", ",") if "," in digits else (".",):
        with suppress(ValueError):
            value = parse_number((found["sign"] or "") + digits, mark)
            decimals = len(re.split(r"\D", digits)[-1]) if _has_fraction(digits, value) else 0
            for shift in (power - 2, power) if found["percent"] else (power,):
                scaled = float(Decimal(repr(value)).scaleb(shift))
                readings.append((scaled, float(Decimal(1).scaleb(shift - decimals))))
    return tuple(reading for reading in dict.fromkeys(readings) if math.isfinite(reading[0]))


def _has_fraction(digits: str, value: float) -> bool:
    return abs(value) != float(re.sub(r"\D", "", digits)) or (not value and not digits.isdecimal())


def numbers_in(data: Any, path: str = "") -> Iterator[tuple[str, float]]:
    """Each finite number in JSON-like data, with its path. Numbers kept as text count."""
    if isinstance(data, dict):
        for key, value in data.items():
            yield from numbers_in(value, f"{path}.{key}" if path else key)
    elif isinstance(data, list):
        for at, value in enumerate(data):
            yield from numbers_in(value, f"{path}[{at}]")
    elif isinstance(data, str):
        with suppress(ValueError):
            yield path, parse_number(data)
    elif type(data) in (int, float) and math.isfinite(data):
        yield path, float(data)


def numbers_in_table(table: Table) -> Iterator[tuple[str, float]]:
    for row in table.rows:
        for column, cell in zip(table.header.cells, row.cells, strict=True):
            with suppress(ValueError):
                yield f"{column} in line {row.line}", parse_number(cell, table.decimal)


def mismatches(
    mentions: list[Mention], source: Iterable[tuple[str, float]], tolerance: float, rounded: bool
) -> list[Mismatch]:
    """The mentions that no number in `source` bears out. `rounded` also admits roundings."""
    known = sorted((value, key) for key, value in source)
    least_p = next((value for value, key in known if _P_VALUE.search(key)), math.inf)
    wrong = []
    for mention in mentions:
        if mention.is_bound and least_p <= mention.readings[0][0]:
            continue
        near = [(value, unit, *_nearest(known, value)) for value, unit in mention.readings if known]
        # Below the tolerance every number would match any other, so its digits decide.
        close = any(
            abs(value - other)
            <= (unit / 2 if 0 < abs(value) < min(tolerance, 0.001) else tolerance) * (1 + 1e-9)
            for value, unit, other, _ in near
        )
        rounds = any(abs(value - other) <= unit / 2 * (1 + 1e-9) for value, unit, other, _ in near)
        if not close and not (rounded and rounds):
            best = min(near, key=lambda n: abs(n[0] - n[2]) / n[1] if n[1] else 0, default=None)
            wrong.append(
                Mismatch(mention, best[3] if best else None, best[2] if best else None, rounds)
            )
    return wrong


def _nearest(known: list[tuple[float, str]], value: float) -> tuple[float, str]:
    at = bisect_left(known, (value, ""))
    return min(known[max(0, at - 1) : at + 1], key=lambda pair: abs(pair[0] - value))
