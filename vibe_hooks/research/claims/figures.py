"""A claim's raw, conditioned and matched effects, and whether the files it cites bear them out."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from vibe_hooks.research.data.stated_effects import parse_effect
from vibe_hooks.research.data.verdict import Effect, judge
from vibe_hooks.research.files.keys import agrees
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.ledger.phrases import LEVELS
from vibe_hooks.research.patterns import pattern

_NUMBER = pattern(r"\d*[.,]?\d+(?:e[-+]?\d+)?%?", re.I)


class LevelEffect(NamedTuple):
    """One level's effect, and where it comes from."""

    level: str
    effect: Effect
    #: With the digits that were typed; None if it is read from a file.
    typed: str | None = None
    key: str | None = None

    @property
    def no_effect(self) -> float:
        """1 for a ratio, else 0."""
        return float(self.effect.is_ratio)


class Contradiction(NamedTuple):
    """A figure that the cited files do not give. `is_certain` if they give another."""

    figure: LevelEffect
    given: list[str]
    is_certain: bool


def harness_result(results: Mapping[str, Any]) -> tuple[str, dict[str, Any]] | None:
    """The path and content of what `research harness --data` saved. Of several, the weakest."""
    found = [
        (path, values)
        for path, values in results.items()
        if isinstance(values, dict) and {"estimates", "verdict", *LEVELS} <= values.keys()
    ]
    return min(found, key=lambda each: each[1]["verdict"] == "ROBUST", default=None)


def stated_figures(claim: Claim) -> list[LevelEffect]:
    """Those that the ledger gives."""
    figures = []
    for level, written in zip(LEVELS, claim.estimates, strict=True):
        if effect := parse_effect(written):
            if keyed := claim.keyed(level):
                exact = parse_effect(keyed[0].value) or effect
                figures.append(
                    LevelEffect(level, effect._replace(value=exact.value), key=keyed[0].path)
                )
            else:
                figures.append(LevelEffect(level, effect, _as_typed(effect.value, written or "")))
    return figures


def _as_typed(value: float, written: str) -> str:
    """`0.20` says more than `0.2`."""
    typed = (number for number in _NUMBER.findall(written) if agrees(number, abs(value)))
    digits = next(typed, repr(abs(value)))
    if value < 0:
        return f"-{digits}"
    return digits


def with_computed(stated: list[LevelEffect], result: Mapping[str, Any]) -> list[LevelEffect]:
    """A harness result gives the figures that the ledger does not, and says if they are ratios."""
    computed = {level: parse_effect(result[level]) for level in LEVELS}
    figures = {
        level: LevelEffect(level, size, key=level) for level, size in computed.items() if size
    }
    figures |= {figure.level: figure for figure in stated}
    is_ratio = bool(result.get("ratio"))
    # A ROBUST result has told each effect from none, however small or however it grew.
    is_clear = None
    if result["verdict"] == "ROBUST":
        is_clear = True
    ordered = (figures[level] for level in LEVELS if level in figures)
    return [each._replace(effect=Effect(each.effect.value, is_ratio, is_clear)) for each in ordered]


def verdict_of(figures: list[LevelEffect]) -> str | None:
    """None unless all three are there and can be compared."""
    if len(figures) != len(LEVELS):
        return None
    try:
        return judge([figure.effect for figure in figures]).verdict
    except ValueError:
        return None


def contradictions(
    figures: list[LevelEffect], results: Mapping[str, Any]
) -> Iterator[Contradiction]:
    """A typed figure must stand in a cited file, under its own level if the file has levels."""
    if not results or None in results.values():
        return
    numbers: dict[str | None, list[float]] = {level: [] for level in (*LEVELS, None)}
    for key, number in numbers_by_key(list(results.values()), ""):
        numbers[level_in(key)].append(number)
    has_levels = all(numbers[level] for level in LEVELS)
    for figure in figures:
        given = [f"{number:g}" for number in numbers[figure.level]]
        if figure.typed is None:
            if level_in(figure.key or "") not in (None, figure.level):
                yield Contradiction(figure, given, True)
        elif not any(agrees(figure.typed, number) for number in numbers[figure.level]):
            is_elsewhere = any(agrees(figure.typed, number) for number in numbers[None])
            if has_levels or not is_elsewhere:
                yield Contradiction(figure, given, has_levels and not is_elsewhere)


def level_in(key: str) -> str | None:
    words = re.findall(r"[a-z]+", key.lower())
    return next((word for word in reversed(words) if word in LEVELS), None)


def numbers_by_key(value: Any, key: str) -> Iterator[tuple[str, float]]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from numbers_by_key(item, f"{key}.{name}")
    elif isinstance(value, list):
        for item in value:
            yield from numbers_by_key(item, key)
    elif type(value) in (int, float):
        yield key, value
