"""The confounder harness: does an effect survive conditioning and matching?"""

import math
from collections.abc import Sequence
from typing import NamedTuple

LEVELS = ("raw", "conditioned", "matched")
MAX_SHRINKAGE = 0.5
SIGNIFICANCE = 0.05
# Without its uncertainty, an effect is trusted only within these.
SMALLEST_BARE_EFFECT = 0.001
MAX_BARE_GROWTH = 2


class Effect(NamedTuple):
    """An estimate. A ratio (odds, hazard, risk) has no effect at 1; anything else, at 0."""

    value: float
    is_ratio: bool = False
    #: Whether it can be told from no effect. None if its uncertainty is not given.
    is_clear: bool | None = None
    interval: tuple[float, float] | None = None
    #: Its interval is so narrow that it fits a ratio as well as a difference.
    could_be_ratio: bool = False

    def as_ratio(self) -> "Effect":
        if self.interval and self.interval[0] <= 1 <= self.interval[1]:
            return self._replace(is_ratio=True, is_clear=False)
        return self._replace(is_ratio=True)


class HarnessVerdict(NamedTuple):
    """The harness's word, and the share of the raw effect that is `kept` at each later level."""

    verdict: str
    reason: str
    kept: tuple[float, ...]


def judge(
    effects: Sequence[Effect], about: str = "raw", randomised: bool = False
) -> HarnessVerdict:
    """The verdict on the raw, conditioned and matched effect. `ValueError` if there can be none.

    A claim about the adjusted effect must hold from conditioned to matched, and a randomised
    trial is judged on its raw effect. If one effect is a ratio, all are, and their logarithms
    are compared.
    """
    if not all(math.isfinite(effect.value) for effect in effects):
        raise ValueError("an effect is not a finite number")
    if any(effect.is_ratio for effect in effects):
        if min(effect.value for effect in effects) <= 0:
            raise ValueError("a ratio must be above 0")
        effects = [each.as_ratio()._replace(value=math.log(each.value)) for each in effects]
    judged = dict(zip(LEVELS, effects, strict=True))
    if about == "adjusted":
        del judged["raw"]
    elif randomised:
        judged = {"raw": judged["raw"]}
    verdict, reason = _verdict_on(judged)
    kept = [0.0, 0.0]
    if effects[0].value:
        kept = [round(effect.value / effects[0].value, 12) for effect in effects[1:]]
    return HarnessVerdict(verdict, reason, tuple(kept))


def _verdict_on(effects: dict[str, Effect]) -> tuple[str, str]:
    """The first of them is the one that is claimed."""
    claimed, *later = effects
    size = effects[claimed].value
    if size == 0 or not all(math.isfinite(each.value / size) for each in effects.values()):
        raise ValueError(f"the {claimed} estimate shows no effect, so there is none to test")
    if effects[claimed].is_clear is False:
        return "INCONCLUSIVE", f"the {claimed} effect cannot be told from none"
    shares = [(round(effects[level].value / size, 12), level) for level in later]
    least, level = min(shares, default=(1.0, claimed))
    if least < 0:
        return "ARTIFACT", f"the effect changes direction when {level}"
    if least < 1 - MAX_SHRINKAGE:
        return "CONFOUNDED", f"the effect shrinks by {1 - least:.1%} when {level}"
    if doubt := _doubt(effects, claimed):
        return "INCONCLUSIVE", doubt
    if not later:
        return "ROBUST", "the randomised effect can be told from none"
    if claimed == "conditioned":
        return "ROBUST", f"the adjusted effect keeps its direction and {least:.0%} of its size"
    return "ROBUST", f"the effect keeps its direction and {least:.0%} of its size"


def _doubt(effects: dict[str, Effect], claimed: str) -> str | None:
    """Why an effect that keeps its direction and size may still be none."""
    for level, effect in effects.items():
        if effect.is_clear is False:
            return f"the {level} effect cannot be told from none"
        if effect.is_clear is None and abs(effect.value) < SMALLEST_BARE_EFFECT:
            return f"the {level} effect is too small to judge without its uncertainty"
        growth = effect.value / effects[claimed].value
        if effects[claimed].is_clear is None and growth > MAX_BARE_GROWTH:
            return f"the {level} effect is {growth:.3g} times the {claimed}, which may be none"
    return None
