"""The confounder harness: does an effect survive conditioning and matching?"""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.numbers import parse_number
from vibe_hooks.inputs.record import Record, is_blank, word
from vibe_hooks.inputs.structured import parse_structured
from vibe_hooks.text import shortened

LEVELS = ("raw", "conditioned", "matched")
MAX_SHRINKAGE = 0.5
SIGNIFICANCE = 0.05
# Without its uncertainty, an effect is trusted only within these.
SMALLEST_BARE_EFFECT = 0.001
MAX_BARE_GROWTH = 2

_RATIO = re.compile(r"\b(?:a?OR|a?HR|I?RR)\b|(?i:\b(?:odds|hazard|risk|rate)[ _]ratio)")
_ASIDE = re.compile(r"\b(?:p|q|n|se|sd)(?:-value)? ?[=<>\u2264] ?\S+|\d{1,3} ?% ?CI\b", re.I)
_NUMBER = re.compile(r"(?<![\w.])[-+]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d+)?%?", re.I)
_P_VALUE = re.compile(r"\b[pq](?:[-_]value)? ?([=<>\u2264]) ?(\d*\.?\d+(?:e-?\d+)?)", re.I)
_ERROR = re.compile(r"(?:\bse ?[=:]?|\u00b1|\+/-) ?(\d*\.?\d+(?:e-?\d+)?)", re.I)
_BOUND = r"([-+]?\d*\.?\d+(?:e-?\d+)?)"
_INTERVAL = re.compile(rf"(?:\bCI\b[ :=\[(]*|\[){_BOUND} ?(?:,|;|to|\.\.|-) ?{_BOUND}", re.I)


class Effect(NamedTuple):
    """An estimate. A ratio (odds, hazard, risk) has no effect at 1; anything else, at 0."""

    value: float
    is_ratio: bool = False
    #: Whether it can be told from no effect. None if its uncertainty is not given.
    is_clear: bool | None = None


class HarnessVerdict(NamedTuple):
    """The harness's word, and the share of the raw effect that is `kept` at each later level."""

    verdict: str
    reason: str
    kept: tuple[float, ...]


def judge(effects: Sequence[Effect]) -> HarnessVerdict:
    """The verdict on the raw, conditioned and matched effect. `ValueError` if there can be none.

    If one effect is a ratio, all are, and their logarithms are compared.
    """
    sizes = [effect.value for effect in effects]
    if not all(map(math.isfinite, sizes)):
        raise ValueError("an effect is not a finite number")
    if any(effect.is_ratio for effect in effects):
        if min(sizes) <= 0:
            raise ValueError("a ratio must be above 0")
        sizes = [math.log(size) for size in sizes]
    raw, *later = sizes
    if raw == 0 or not all(math.isfinite(size / raw) for size in later):
        raise ValueError("the raw estimate shows no effect, so there is none to test")
    kept = tuple(round(size / raw, 12) for size in later)
    least, level = min(zip(kept, LEVELS[1:], strict=True))
    if effects[0].is_clear is False:
        return HarnessVerdict("INCONCLUSIVE", "the raw effect cannot be told from none", kept)
    if least < 0:
        return HarnessVerdict("ARTIFACT", f"the effect changes direction when {level}", kept)
    if least < 1 - MAX_SHRINKAGE:
        return HarnessVerdict(
            "CONFOUNDED", f"the effect shrinks by {1 - least:.1%} when {level}", kept
        )
    if doubt := _doubt(effects, sizes):
        return HarnessVerdict("INCONCLUSIVE", doubt, kept)
    return HarnessVerdict(
        "ROBUST", f"the effect keeps its direction and {least:.0%} of its size", kept
    )


def _doubt(effects: Sequence[Effect], sizes: Sequence[float]) -> str | None:
    """Why an effect that keeps its direction and size may still be none."""
    for level, effect, size in zip(LEVELS, effects, sizes, strict=True):
        if effect.is_clear is False:
            return f"the {level} effect cannot be told from none"
        if effect.is_clear is None and abs(size) < SMALLEST_BARE_EFFECT:
            return f"the {level} effect is too small to judge without its uncertainty"
        if effects[0].is_clear is None and size / sizes[0] > MAX_BARE_GROWTH:
            return f"the {level} effect is {size / sizes[0]:.3g} times the raw, which may be none"
    return None


def parse_effect(given: Any, is_ratio: bool = False) -> Effect | None:
    """From `-0.2`, `OR = 2.3 (p < 0.01)` or `{effect_size, sign}`; None if it gives no number."""
    if isinstance(given, dict):
        return _effect_in_fields(Record(given, ""))
    if is_blank(given) or isinstance(given, bool | list):
        return None
    if isinstance(given, int | float):
        return Effect(float(given))
    text = unicodedata.normalize("NFKC", str(given)).replace("\u2212", "-").replace("\u2013", "-")
    found = _NUMBER.search(_ASIDE.sub(" ", text))
    try:
        value = parse_number(found[0] if found else "")
    except ValueError:
        return None
    is_ratio = is_ratio or bool(_RATIO.search(text))
    if not is_ratio and re.search(r"[,(:] ?negative\b", text, re.I):
        value = -abs(value)
    return Effect(value, is_ratio, _is_clear(text, value, 1 if is_ratio else 0))


def _effect_in_fields(fields: Record) -> Effect | None:
    effect = parse_effect(fields.get("effect_size", "effect", "estimate", "value"))
    effect = effect or parse_effect(fields.get("magnitude"))
    if effect is None:
        return None
    if effect.is_clear is None:
        p_value = fields.text("p_value", "p")
        said = f"p {p_value}" if p_value.startswith(("<", ">")) else f"p = {p_value}"
        effect = effect._replace(is_clear=_is_clear(said, effect.value, 0))
    if effect.is_ratio or _RATIO.search(fields.text("measure", "effect")):
        return effect._replace(is_ratio=True)
    # Not `Record.text`, to which a dash is no value.
    signs = {str(value).lower() for key, value in fields.values.items() if key.lower() == "sign"}
    is_negative = signs & {"negative", "neg", "-1", "-"}
    return effect._replace(value=-abs(effect.value)) if is_negative else effect


def _is_clear(text: str, value: float, no_effect: float) -> bool | None:
    """By the interval, the p-value or the standard error that the text gives."""
    if found := _INTERVAL.search(text):
        low, high = sorted(map(float, found.groups()))
        return not low <= no_effect <= high
    if found := _P_VALUE.search(text):
        return found[1] != ">" and float(found[2]) <= SIGNIFICANCE
    if found := _ERROR.search(text):
        return abs(value - no_effect) > 1.96 * float(found[1])
    return None


def read_effects(text: str, name: str) -> list[Effect]:
    """The three effects in a JSON or YAML artefact, or in a Markdown harness note."""
    if name.lower().endswith((".json", ".yaml", ".yml")) or text.lstrip().startswith("{"):
        data = parse_structured(text, name)
        fields = Record(data if isinstance(data, dict) else {}, name)
        if fields.has("confounder_harness", "estimates"):
            fields = fields.part("confounder_harness", "estimates")
    else:
        fields = Record(_noted(text, name), name)
    effects = []
    for number, level in enumerate(LEVELS, 1):
        given = fields.get(level, f"level{number}_{level}", f"{level}_estimate")
        effect = parse_effect(given)
        if effect is None:
            seen = "" if given is None else f" in {shortened(repr(given), 40)}"
            raise InputError(name, None, f"no {level} effect{seen}", "Give all three as numbers.")
        effects.append(effect)
    return effects


def _noted(text: str, name: str) -> dict[str, Any]:
    """A level is a section, a bullet, a table's row or a table's column."""
    from vibe_hooks.inputs.markdown import read_fields, read_outline, read_rows  # slow to load

    values: dict[str, Any] = {}
    for section in read_outline(text, name):
        fields = read_fields(section.lines)
        level = next((level for level in LEVELS if level in section.title.lower()), None)
        values |= {level: fields} if level and fields else fields
        for _, cells in read_rows(section):
            first = word(next(iter(cells.values())))
            values |= {first: cells} if first in LEVELS else cells
    return values
