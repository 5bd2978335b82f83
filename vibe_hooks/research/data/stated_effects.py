"""Effects as people type them, or as their own scripts and notes record them."""

import math
import re
import unicodedata
from collections.abc import Callable
from typing import Any

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.numbers import parse_number, readings_of
from vibe_hooks.inputs.record import Record, is_blank, word
from vibe_hooks.inputs.structured import parse_structured
from vibe_hooks.research.data.verdict import LEVELS, SIGNIFICANCE, Effect
from vibe_hooks.text import shortened

_RATIO = re.compile(
    r"\b(?:[acs]?OR|[acs]?HR|[aI]?RR|a?PR|SMR|SIR)\b"
    r"|(?i:\b(?:or|hr|rr) ?[=:]|(?<![a-z])ratio\b|relative[ _]risk|fold[ _-]change|exp\(b)"
)
# A logarithm of a ratio is a difference too.
_DIFFERENCE = re.compile(r"(?<![a-z])(?:log\d*|ln|difference|slope)(?![a-z])", re.I)
_ASIDE = re.compile(r"\b(?:p|q|n|se|sd)(?:-value)? ?[=<>\u2264] ?\S+|\d{1,3} ?% ?CI\b", re.I)
_NUMBER = re.compile(r"(?<![\w.])[-+]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d+)?%?", re.I)
_P_VALUE = re.compile(r"\b[pq](?:[-_]value)? ?([=<>\u2264]) ?(\d*\.?\d+(?:e-?\d+)?)", re.I)
_ERROR = re.compile(r"(?:\bse ?[=:]?|\u00b1|\+/-) ?(\d*\.?\d+(?:e-?\d+)?)", re.I)
_BOUND = r"([-+]?\d*\.?\d+(?:e-?\d+)?%?)"
_BOUNDS = rf"{_BOUND} ?(?:,|;|to|\.\.|-) ?{_BOUND}"
_INTERVAL = re.compile(rf"(?:\bCI\b[ :=\[(]*|\[){_BOUNDS}", re.I)
_BRACKETED = re.compile(rf"\({_BOUNDS}[);,]")


def parse_effect(given: Any, is_ratio: bool | None = None) -> Effect | None:
    """From `-0.2`, `OR = 2.3 (p < 0.01)` or `{effect_size, sign}`; None if it gives no number.

    Unless `is_ratio` says, its words or the shape of its interval show whether it is a ratio.
    """
    if isinstance(given, dict):
        return _effect_in_fields(Record(given, ""), is_ratio)
    if is_blank(given) or isinstance(given, bool | list):
        return None
    if isinstance(given, int | float):
        return Effect(float(given), bool(is_ratio))
    text = unicodedata.normalize("NFKC", str(given)).replace("\u2212", "-").replace("\u2013", "-")
    found = _NUMBER.search(_ASIDE.sub(" ", text))
    if not found:
        return None
    try:
        return _effect_in_text(found[0], text, is_ratio)
    except ValueError:
        return None


def _effect_in_text(number: str, text: str, is_ratio: bool | None) -> Effect:
    value = parse_number(number)
    if is_ratio is None:
        is_ratio = _ratio_by_name(text)
    if not is_ratio and re.search(r"[,(:] ?negative\b", text, re.I):
        value = -abs(value)
    interval, could_be_ratio = None, False
    if bounds := _bounds(text, number):
        interval = (parse_number(bounds[0]), parse_number(bounds[1]))
        if is_ratio is None and _is_centred(number, bounds, math.log):
            could_be_ratio = _is_centred(number, bounds, float)
            is_ratio = not could_be_ratio
    elif error := _ERROR.search(text):
        margin = 1.96 * float(error[1])
        if number.endswith("%"):
            margin /= 100
        interval = (value - margin, value + margin)
    signs = []
    if interval:
        no_effect = float(bool(is_ratio))
        signs.append(not interval[0] <= no_effect <= interval[1])
    if p_value := _P_VALUE.search(text):
        signs.append(p_value[1] != ">" and float(p_value[2]) <= SIGNIFICANCE)
    if not signs:
        return Effect(value, bool(is_ratio))
    return Effect(value, bool(is_ratio), all(signs), interval, could_be_ratio)


def _ratio_by_name(text: str) -> bool | None:
    """None if the words do not say."""
    if _DIFFERENCE.search(text):
        return False
    if _RATIO.search(text):
        return True
    return None


def _bounds(text: str, number: str) -> list[str]:
    """The interval's ends as typed, the lower first. Plain brackets must hold the effect."""
    found = _INTERVAL.search(text) or _BRACKETED.search(text)
    if not found:
        return []
    bounds = list(found.groups())
    if number.endswith("%") or bounds[1].endswith("%"):
        bounds = [bound.removesuffix("%") + "%" for bound in bounds]
    bounds.sort(key=parse_number)
    holds_it = parse_number(bounds[0]) <= parse_number(number) <= parse_number(bounds[1])
    if found.re is _BRACKETED and not holds_it:
        return []
    return bounds


def _is_centred(number: str, bounds: list[str], scale: Callable[[float], float]) -> bool:
    """Whether a positive effect lies midway in its interval on this scale, given its rounding."""
    ranges = []
    for typed in (bounds[0], number, bounds[1]):
        reading = readings_of(typed)[0]
        if reading.value <= 0 or typed.endswith("%"):
            return False
        ranges.append([scale(reading.value + half * reading.unit) for half in (-0.5, 0.5)])
    low, middle, high = ranges
    slack = 0.02 * (high[1] - low[0])  # profile intervals are not quite symmetric
    is_too_low = middle[1] < (low[0] + high[0]) / 2 - slack
    is_too_high = middle[0] > (low[1] + high[1]) / 2 + slack
    return not is_too_low and not is_too_high


def _effect_in_fields(fields: Record, is_ratio: bool | None) -> Effect | None:
    if is_ratio is None:
        is_ratio = _ratio_by_name(fields.text("measure", "effect"))
    stated = fields.get("effect_size", "effect", "estimate", "value")
    if parse_effect(stated) is None:
        stated = fields.get("magnitude")
    effect = parse_effect(stated, is_ratio)
    if effect is None:
        return None
    if effect.is_clear is None and not isinstance(stated, dict):
        effect = parse_effect(f"{stated} {_uncertainty_in(fields)}", is_ratio) or effect
    if effect.is_ratio:
        return effect
    # Not `Record.text`, to which a dash is no value.
    signs = {str(value).lower() for key, value in fields.values.items() if key.lower() == "sign"}
    if signs & {"negative", "neg", "-1", "-"}:
        return effect._replace(value=-abs(effect.value))
    return effect


def _uncertainty_in(fields: Record) -> str:
    """As it would be typed after the effect."""
    words = []
    lower, upper = fields.text("ci_lower", "ci_low"), fields.text("ci_upper", "ci_high")
    if lower and upper:
        words.append(f"CI {lower} to {upper}")
    p_value = fields.text("p_value", "p")
    if p_value.startswith(("<", ">")):
        words.append(f"p {p_value}")
    elif p_value:
        words.append(f"p = {p_value}")
    return f"({', '.join(words)})"


def read_effects(text: str, name: str) -> list[Effect]:
    """The three effects in a JSON or YAML artefact, or in a Markdown harness note."""
    if name.lower().endswith((".json", ".yaml", ".yml")) or text.lstrip().startswith("{"):
        data = parse_structured(text, name)
        if not isinstance(data, dict):
            data = {}
        fields = Record(data, name)
        if fields.has("confounder_harness", "estimates"):
            fields = fields.part("confounder_harness", "estimates")
    else:
        fields = Record(_noted(text, name), name)
    effects = []
    for number, level in enumerate(LEVELS, 1):
        given = fields.get(level, f"level{number}_{level}", f"{level}_estimate")
        effect = parse_effect(given)
        if effect is None:
            problem = f"no {level} effect"
            if given is not None:
                problem += f" in {shortened(repr(given), 40)}"
            raise InputError(name, None, problem, "Give all three as numbers.")
        effects.append(effect)
    return effects


def _noted(text: str, name: str) -> dict[str, Any]:
    """A level is a section, a bullet, a table's row or a table's column."""
    from vibe_hooks.inputs.markdown import read_fields, read_outline, read_rows  # slow to load

    values: dict[str, Any] = {}
    for section in read_outline(text, name):
        fields = read_fields(section.lines)
        level = next((level for level in LEVELS if level in section.title.lower()), None)
        if level and fields:
            values[level] = fields
        else:
            values |= fields
        for _, cells in read_rows(section):
            first = word(next(iter(cells.values())))
            if first in LEVELS:
                values[first] = cells
            else:
                values |= cells
    return values
