"""The confounder harness's result as terminal text, and typed effects as JSON fields."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from vibe_hooks.research.data.verdict import LEVELS, Effect, HarnessVerdict
from vibe_hooks.text import counted, listed, printable, shell_word, shortened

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


def effects_text(
    effects: Sequence[Effect], verdict: HarnessVerdict, is_computed: bool = False
) -> str:
    lines = [f"{verdict.verdict}: {verdict.reason}."]
    for level, effect, kept in zip(LEVELS, effects, (1.0, *verdict.kept), strict=True):
        lines.append(f"  {level:<12}{effect.value:>10g}{_share(kept):>8}")
    if any(effect.is_ratio for effect in effects):
        lines.append(
            "They are read as ratios, where 1 is no effect. Their logarithms are compared."
        )
    elif all(effect.value > 0 for effect in effects) and not is_computed:
        lines.append("They are read as differences, where 0 is no effect. For ratios, add --ratio.")
    is_bare = any(effect.is_clear is None for effect in effects)
    if is_bare and verdict.verdict in ("ROBUST", "INCONCLUSIVE"):
        lines.append(_UNCERTAINTY)
    return "\n".join([*lines, _CONSEQUENCES[verdict.verdict]])


def _share(kept: float) -> str:
    if abs(kept) < 10:
        return f"{kept:.0%}"
    return f"{kept:.3g}x"


def effects_fields(effects: Sequence[Effect], verdict: HarnessVerdict) -> dict[str, Any]:
    return {
        "verdict": verdict.verdict,
        "reason": verdict.reason,
        "kept": dict(zip(LEVELS[1:], verdict.kept, strict=True)),
        **{level: effect.value for level, effect in zip(LEVELS, effects, strict=True)},
        "ratio": any(effect.is_ratio for effect in effects),
    }


def estimation_text(found: "Estimation", meaning: str) -> str:
    lines = [
        f"{found.verdict.verdict}: {found.verdict.reason}.",
        *_estimates(found, meaning),
        *_placebo(found),
        "How the table was read:",
        *_columns(found),
        *_rows(found),
        *_advice(found),
    ]
    return "\n".join(map(printable, lines))


def _estimates(found: "Estimation", meaning: str) -> list[str]:
    analysis = found.sample.analysis
    levels: Sequence[str] = LEVELS
    if analysis.adjust:
        meaning += f", given {', '.join(analysis.adjust)}"
    else:
        levels = ["raw"]
    lines = [
        f"The {meaning}:",
        f"  {'':<12}{'effect':>10}  {'95% interval':<24}{'p':>8}{'rows':>10}",
    ]
    for level in levels:
        each = found.fitted.estimates[level]
        interval = f"{_figure(each.ci_lower)} to {_figure(each.ci_upper)}"
        figures = f"{_figure(each.effect):>10}  {interval:<24}{_p_value(each.p_value):>8}"
        lines.append(f"  {level:<12}{figures}{each.n:>10,}")
    if analysis.about == "adjusted":
        lines.append("The claim is about the adjusted effect, so the raw one is not judged.")
    elif analysis.randomised and analysis.adjust:
        lines.append("The exposure was randomised, so only the raw effect is judged.")
    return lines


def _figure(value: float) -> str:
    if 0.01 <= abs(value) < 1e5:
        return f"{value:.3f}"
    return f"{value:.3g}"


def _p_value(value: float) -> str:
    if value < 1e-99:
        return "<1e-99"
    return f"{value:.2g}"


def _placebo(found: "Estimation") -> list[str]:
    placebo = found.fitted.placebo
    if placebo is None:
        return []
    if found.fitted.reading.clustering:
        trials = "reversals of the exposure in random clusters"
    elif found.sample.analysis.is_trial:
        trials = "shuffles of the exposure"
    else:
        strata = counted(found.fitted.matching.strata, "stratum", "strata")
        trials = f"shuffles of the exposure within {strata}"
    if placebo.shuffles:
        return [f"Placebo: p = {placebo.p_value:.3f}, by {placebo.shuffles} {trials}."]
    return [f"Placebo: p {_about(placebo.p_value)}, by the normal approximation to {trials}."]


def _about(p_value: float) -> str:
    if p_value < 0.001:
        return "< 0.001"
    return f"= {p_value:.3f}"


def _columns(found: "Estimation") -> list[str]:
    sample = found.sample
    confounders = sample.confounders_with_codes(found.fitted.reading.codes)
    variables = [sample.exposure, sample.outcome, *confounders]
    width = max(len(variable.name) for variable in variables)
    unmatched = set(sample.analysis.adjust) - set(found.fitted.matching.on)
    also_codes = {name for reading in found.survived for name in reading.codes}
    lines = []
    for variable in variables:
        how = _how_read(variable)
        if variable.name in also_codes and not variable.levels:
            how += "; also tried as categories"
        if variable.name in sample.possible_codes and variable.levels and found.survived:
            how += "; also tried as numbers"
        if variable.name in unmatched:
            how += "; adjusted for, but too fine to match on"
        if sample.missing[variable.name]:
            how += f"; {sample.missing[variable.name]:,} missing"
        lines.append(f"  {variable.name:<{width}}  {how}")
    return lines


def _how_read(variable: "Variable") -> str:
    if variable.levels:
        names = [shortened(level, 20) for level in variable.levels]
        return f"{counted(len(names), 'category', 'categories')} ({listed(names, 4)})"
    how = f"numbers from {variable.values.min():.6g} to {variable.values.max():.6g}"
    if variable.spelling:
        how += f", {variable.spelling}"
    return how


def _rows(found: "Estimation") -> list[str]:
    clustering = found.fitted.reading.clustering
    if clustering is None:
        sentence = "The rows are taken as independent."
    else:
        sentence = f"The rows are clustered by {clustering.name} ({clustering.size:,} clusters)."
    others = {each.clustering.name for each in found.survived if each.clustering}
    if clustering:
        others.discard(clustering.name)
    if others:
        sentence += f" The effect also holds when they are clustered by {listed(sorted(others))}."
    lines = [sentence]
    rows = found.sample.rows
    if incomplete := len(rows) - int(rows.sum()):
        lines.append(f"Left out for a missing value: {incomplete:,} of {len(rows):,} rows.")
    return lines


def _advice(found: "Estimation") -> list[str]:
    analysis, verdict = found.sample.analysis, found.verdict.verdict
    lines = []
    if verdict != "ROBUST" and found.doubted_codes:
        names = " ".join(map(shell_word, found.doubted_codes))
        lines.append(f"Say what the whole numbers are: --categorical {names}, or --numeric {names}")
    if found.fitted.reading.clustering and not analysis.cluster:
        lines.append("To choose the clusters yourself, add --cluster COLUMN, or --independent.")
    if verdict == "ARTIFACT" and analysis.about == "raw":
        lines.append("A claim about the adjusted effect is tested with --about adjusted.")
    return [*lines, _CONSEQUENCES[verdict]]
