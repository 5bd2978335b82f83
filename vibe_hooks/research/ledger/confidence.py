"""The confidence formula: E * D * cbrt(R * C * K), with a veto and floors."""

from collections.abc import Mapping

VETO_BELOW = 0.05
HIGHEST_FLOOR = 0.20
TOLERANCE = 0.0101  # two decimals, rounded or cut


def is_vetoed(components: Mapping[str, float]) -> bool:
    return min(components.get("E", 1), components.get("D", 1)) < VETO_BELOW


def score(components: Mapping[str, float], floor: float) -> float:
    if is_vetoed(components):
        return 0.0
    r, c, k = (max(components[letter], floor) for letter in "RCK")
    return float(components["E"] * components["D"] * (r * c * k) ** (1 / 3))


def needs_floor(components: Mapping[str, float]) -> bool:
    return min(components[letter] for letter in "RCK") < HIGHEST_FLOOR


def floors(claim_type: str | None, stage: int | None) -> list[float]:
    """Every floor that a claim may have been scored with by now, the usual one first.

    A score keeps the floor of the stage in which it was computed, and DATA, INFERENCE, OPINION
    and PREDICTIVE have no floor of their own.
    """
    if stage is not None and stage < 3:
        stages = [0.05]
    else:
        stages = [0.10, 0.05]
    paper_critical = []
    if stage in (None, 5):
        paper_critical = [HIGHEST_FLOOR]
    if claim_type in ("CAUSAL", "MECHANISTIC"):
        return [0.15, *paper_critical]
    if claim_type in ("DESCRIPTIVE", "CORRELATIVE"):
        return [*stages, *paper_critical]
    return [*stages, 0.15, *paper_critical]


def weighted_score(components: Mapping[str, float]) -> float:
    """The weighted sum that Vibe Science used before version 5."""
    weights = {"E": 0.30, "R": 0.25, "C": 0.20, "K": 0.15, "D": 0.10}
    total = sum(weight * components[letter] for letter, weight in weights.items())
    if components["E"] >= 0.2:
        return total
    return min(total, 0.20)
