"""The confounder harness: does an effect survive conditioning and matching?"""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.markdown import read_fields, read_outline, read_rows
from vibe_hooks.inputs.numbers import parse_number
from vibe_hooks.inputs.record import Record, is_blank, word
from vibe_hooks.inputs.structured import parse_structured
from vibe_hooks.text import shortened

LEVELS = ("raw", "conditioned", "matched")
MAX_SHRINKAGE = 0.5

_RATIO = re.compile(r"\b(?:a?OR|a?HR|I?RR)\b|(?i:\b(?:odds|hazard|risk|rate)[ _]ratio)")
_ASIDE = re.compile(r"\b(?:p|q|n|se|sd)(?:-value)? ?[=<>\u2264] ?\S+|\d{1,3} ?% ?CI\b", re.I)
_NUMBER = re.compile(r"(?<![\w.])[-+]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d+)?%?", re.I)


class Effect(NamedTuple):
    """A ratio (odds, hazard, risk) has no effect at 1; anything else, at 0."""

    value: float
    is_ratio: bool = False


class Verdict(NamedTuple):
    """`kept` is the share of the raw effect left at each later level; negative if reversed."""

    verdict: str
    reason: str
    kept: tuple[float, ...]


def judge(effects: Sequence[Effect]) -> Verdict:
    """ARTIFACT, CONFOUNDED or ROBUST for raw, conditioned and matched. Else `ValueError`.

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
    if least < 0:
        return Verdict("ARTIFACT", f"the effect changes direction when {level}", kept)
    if least < 1 - MAX_SHRINKAGE:
        return Verdict("CONFOUNDED", f"the effect shrinks by {1 - least:.1%} when {level}", kept)
    return Verdict("ROBUST", f"the effect keeps its direction and {least:.0%} of its size", kept)


def parse_effect(given: Any) -> Effect | None:
    """From `-0.2`, `OR = 2.3 (p < 0.01)` or `{effect_size, sign}`; None if it gives no number."""
    if isinstance(given, dict):
        fields = Record(given, "")
        size = parse_effect(fields.get("effect_size", "effect", "estimate", "value", "magnitude"))
        size = size or parse_effect(fields.get("magnitude"))
        if size is None or size.is_ratio or _RATIO.search(fields.text("measure", "effect")):
            return size and Effect(size.value, True)
        negative = fields.text("sign").lower() in ("negative", "neg", "-1") or "-" in (
            value for key, value in given.items() if key.lower() == "sign"
        )
        return Effect(-abs(size.value) if negative else size.value)
    if is_blank(given) or isinstance(given, bool | list):
        return None
    if isinstance(given, int | float):
        return Effect(float(given))
    text = unicodedata.normalize("NFKC", str(given)).replace("\u2212", "-").replace("\u2013", "-")
    found = _NUMBER.search(_ASIDE.sub(" ", text))
    if not found:
        return None
    try:
        value = parse_number(found[0])
    except ValueError:
        return None
    if _RATIO.search(text):
        return Effect(value, True)
    return Effect(-abs(value) if re.search(r"[,(:] ?negative\b", text, re.I) else value)


def read_effects(text: str, name: str) -> list[Effect]:
    """The three effects in a JSON or YAML artefact, or in a Markdown harness note."""
    if name.lower().endswith((".json", ".yaml", ".yml")) or text.lstrip().startswith("{"):
        data = parse_structured(text, name)
        fields = Record(data if isinstance(data, dict) else {}, name)
        if fields.has("confounder_harness"):
            fields = fields.part("confounder_harness")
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
    values: dict[str, Any] = {}
    for section in read_outline(text, name):
        fields = read_fields(section.lines)
        level = next((level for level in LEVELS if level in section.title.lower()), None)
        values |= {level: fields} if level and fields else fields
        for _, cells in read_rows(section):
            first = word(next(iter(cells.values())))
            values |= {first: cells} if first in LEVELS else cells
    return values
