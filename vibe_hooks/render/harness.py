"""The confounder harness's result, as terminal text and as JSON fields."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from vibe_hooks.research.data.harness import LEVELS, SIGNIFICANCE, Effect, HarnessVerdict
from vibe_hooks.text import counted, printable

if TYPE_CHECKING:
    from vibe_hooks.research.data.columns import Variable
    from vibe_hooks.research.data.estimation import Estimation

_CONSEQUENCES = {
    "ROBUST": "The claim may go to review.",
    "INCONCLUSIVE": "Do not promote the claim: the effect may be none.",
    "CONFOUNDED": "Downgrade the claim: most of the effect belongs to the confounders.",
    "ARTIFACT": "Kill the claim.",
}
_UNCERTAINTY = (
    'Chance is not ruled out. Give each as "0.4 (CI 0.1 to 0.7)", or compute them with --data.'
)


def effects_text(effects: Sequence[Effect], verdict: HarnessVerdict) -> str:
    lines = [f"{verdict.verdict}: {verdict.reason}."]
    for level, effect, kept in zip(LEVELS, effects, (1.0, *verdict.kept), strict=True):
        share = f"{kept:.0%}" if abs(kept) < 10 else f"{kept:.3g}x"
        lines.append(f"  {level:<12}{effect.value:>10g}{share:>8}")
    if any(effect.is_ratio for effect in effects):
        lines.append("These are ratios, so their logarithms are compared.")
    is_bare = any(effect.is_clear is None for effect in effects)
    if is_bare and verdict.verdict in ("ROBUST", "INCONCLUSIVE"):
        lines.append(_UNCERTAINTY)
    return "\n".join([*lines, _CONSEQUENCES[verdict.verdict]])


def effects_fields(effects: Sequence[Effect], verdict: HarnessVerdict) -> dict[str, Any]:
    return {
        "verdict": verdict.verdict,
        "reason": verdict.reason,
        "kept": dict(zip(LEVELS[1:], verdict.kept, strict=True)),
        **{level: effect.value for level, effect in zip(LEVELS, effects, strict=True)},
        "ratio": any(effect.is_ratio for effect in effects),
    }


def _meaning(found: "Estimation") -> str:
    def named(variable: "Variable", of_categories: str, of_numbers: str) -> str:
        wording = of_categories if variable.levels else of_numbers
        return wording.format(variable.name, *variable.levels)

    outcome = named(found.outcome, "the share with {0} {2}", "{0}")
    return f"change in {outcome} " + named(found.exposure, "for {0} {2} against {1}", "per {0}")


def estimation_text(found: "Estimation") -> str:
    lines = [
        f"{found.verdict.verdict}: {found.verdict.reason}.",
        printable(f"The {_meaning(found)}, given {', '.join(found.adjust)}:"),
        f"  {'':<12}{'effect':>10}  {'95% interval':<24}{'p':>8}{'rows':>8}",
    ]
    for level, slope in found.slopes.items():
        interval = f"{_figure(slope.ci_lower)} to {_figure(slope.ci_upper)}"
        figures = f"{_figure(slope.effect):>10}  {interval:<24}{slope.p_value:>8.2g}{slope.n:>8,}"
        lines.append(f"  {level:<12}{figures}")
    lines.append(
        f"Placebo: p = {found.placebo_p_value:.3f}, by {found.shuffles} shuffles of the exposure"
        f" within {counted(found.strata, 'stratum', 'strata')}."
    )
    if incomplete := found.rows - found.slopes["raw"].n:
        lines.append(f"Left out for a missing value: {incomplete:,} of {found.rows:,} rows.")
    return "\n".join([*lines, _CONSEQUENCES[found.verdict.verdict]])


def _figure(value: float) -> str:
    return f"{value:.3f}" if 0.01 <= abs(value) < 1e5 else f"{value:.3g}"


def estimation_fields(found: "Estimation") -> dict[str, Any]:
    """Figures are cut to eight digits, so that another machine saves the same file."""
    from vibe_hooks.research.data.estimation import MATCHING, MAX_IMBALANCE, METHOD

    estimates = {
        level: {key: _cut(value) for key, value in slope._asdict().items()}
        for level, slope in found.slopes.items()
    }
    verdict = found.verdict._replace(kept=tuple(map(_cut, found.verdict.kept)))
    return effects_fields([Effect(each["effect"]) for each in estimates.values()], verdict) | {
        "meaning": _meaning(found),
        "exposure": found.exposure.name,
        "outcome": found.outcome.name,
        "adjust": found.adjust,
        "rows": found.rows,
        "method": METHOD,
        "estimates": estimates,
        "matching": {
            "method": MATCHING,
            "strata": found.strata,
            "balanced": found.imbalance <= MAX_IMBALANCE,
            "largest_difference": round(found.imbalance, 4),
        },
        "placebo": {
            "shuffles": found.shuffles,
            "p_value": found.placebo_p_value,
            "passed": found.placebo_p_value <= SIGNIFICANCE,
        },
    }


def _cut(value: float) -> float:
    return value if isinstance(value, int) else float(f"{value:.8g}")
