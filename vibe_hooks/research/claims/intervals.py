"""The interval, p-value and sample size that a result file gives beside a claim's figure."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from vibe_hooks.research.claims.figures import LevelEffect, level_in
from vibe_hooks.research.data.verdict import SIGNIFICANCE
from vibe_hooks.research.files.keys import agrees

_LEVEL = r"(?:95|025|25|975|pct)?"
#: The names that statsmodels, broom, scipy and people give them, in lower-case letters and digits.
_NAMES = {
    "lower": rf"(?:ci|conf|confint)?{_LEVEL}(?:lower|low|lo|lb|lwr)(?:ci|bound)?{_LEVEL}|lcl|lci",
    "upper": rf"(?:ci|conf|confint)?{_LEVEL}(?:upper|high|hi|ub|upr)(?:ci|bound)?{_LEVEL}|ucl|uci",
    "interval": rf"{_LEVEL}(?:ci|confint|(?:confidence)?interval){_LEVEL}",
    "p": r"p|pval(?:ue)?|pr?[tz]",
    "error": r"se|bse|(?:std|standard)err(?:or)?",
    "n": r"n|nobs|samplesize",
}
_RATIO = re.compile(r"a?or|a?hr|i?rr|\w*ratio")
_NORMAL_95 = 1.96


class Keyed(NamedTuple):
    """A number, with the `FILE.json#key` that leads to it."""

    value: float
    key: str


class Uncertainty(NamedTuple):
    """What stands beside one figure, under the keys of `_NAMES`."""

    figure: float
    no_effect: float
    numbers: dict[str, Keyed]

    @property
    def doubt(self) -> str | None:
        """Why the figure cannot be told from no effect, if that is what these numbers say."""
        given = {name: number.value for name, number in self.numbers.items()}
        if "lower" in given and "upper" in given:
            if given["lower"] <= self.no_effect <= given["upper"]:
                return f"the interval {given['lower']:g} to {given['upper']:g}"
        elif "p" in given:
            if given["p"] > SIGNIFICANCE:
                return f"p = {given['p']:g}"
        elif self.no_effect == 0 and abs(self.figure) < _NORMAL_95 * given.get("error", 0):
            return f"a standard error of {given['error']:g}"
        return None


def uncertainty_of(figure: LevelEffect, results: Mapping[str, Any]) -> Uncertainty | None:
    """None unless one of the results, which are given by path, holds the figure."""
    for file, values in results.items():
        for path, fields in _mappings(values, ""):
            for name, value in fields.items():
                if _is_number(value) and _is_figure(figure, f"{path}{name}", value):
                    is_ratio = figure.effect.is_ratio or _RATIO.fullmatch(_bare(name, figure.level))
                    numbers = _beside(figure, name, fields, f"{file}#{path}")
                    return Uncertainty(value, float(bool(is_ratio)), numbers)
    return None


def _mappings(value: Any, path: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each mapping within a value, with the key that leads to it and a dot."""
    if isinstance(value, dict):
        yield path, value
        for name, item in value.items():
            yield from _mappings(item, f"{path}{name}.")
    elif isinstance(value, list):
        for at, item in enumerate(value):
            yield from _mappings(item, f"{path}{at}.")


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _is_figure(figure: LevelEffect, key: str, value: float) -> bool:
    if figure.typed is not None:
        return level_in(key) in (figure.level, None) and agrees(figure.typed, value)
    wanted = re.sub(r"\[(\d+)\]", r".\1", figure.key or "").lstrip(".")
    return key == wanted and value == figure.effect.value


def _bare(name: str, level: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower().replace(level, ""))


def _beside(figure: LevelEffect, own: str, fields: dict[str, Any], place: str) -> dict[str, Keyed]:
    """In a mapping of all three levels, a number is this level's only if its name says so."""
    found = {}
    for name, value in fields.items():
        bare = _bare(name, figure.level)
        role = next((role for role, names in _NAMES.items() if re.fullmatch(names, bare)), None)
        if role is None or (level_in(name) != level_in(own) and role != "n"):
            continue
        if _is_number(value):
            found[role] = Keyed(value, f"{place}{name}")
        elif role == "interval":
            found |= _bounds(value, f"{place}{name}")
    return found


def _bounds(interval: Any, key: str) -> dict[str, Keyed]:
    """From a pair, or from a mapping of a lower and an upper bound."""
    if isinstance(interval, list):
        interval = dict(enumerate(interval))
    if not isinstance(interval, dict):
        return {}
    bounds = [Keyed(value, f"{key}.{at}") for at, value in interval.items() if _is_number(value)]
    if len(bounds) != 2:
        return {}
    return {"lower": min(bounds), "upper": max(bounds)}
