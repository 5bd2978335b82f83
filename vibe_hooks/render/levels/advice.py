"""The advice and its calibration, for a terminal."""

import textwrap

from vibe_hooks.levels.advice import Recommendation
from vibe_hooks.levels.calibration import ECE_TARGET, MIN_SESSIONS, Calibration, LevelBin
from vibe_hooks.levels.experiment import FORMULA
from vibe_hooks.levels.formula import LEVELS, is_risky
from vibe_hooks.signals.score import WEIGHTS
from vibe_hooks.text import counted

_BAR = 30
_AXIS = 40
_NOTICEABLE = 0.05  # of a level


def words(name: str) -> str:
    return name.replace("_", " ").replace("ai track", "AI track")


def paragraph(text: str) -> str:
    return textwrap.fill(text, 80, break_on_hyphens=False)


def recommendation_text(advice: Recommendation) -> str:
    level, (low, high) = LEVELS[advice.level], advice.interval
    span = f"level {low}" if low == high else f"levels {low} to {high}"
    bars = [
        f"{'>' * (number == advice.level):2}{number} {share:5.0%} {'#' * round(share * _BAR)}"
        for number, share in enumerate(advice.probabilities)
    ]
    lines = [
        f"Level {advice.level}: {level.verify}",
        f"That is {level.trust:.0%} trust in the assistant. "
        f"Expect a score of {level.low:.2f} to {level.high:.2f}.",
        "",
        *map(str.rstrip, bars),
        f"Confidence {advice.confidence:.0%}; the 95% interval is {span}.",
        "",
        *_effects(advice),
        "",
        paragraph(_basis(advice)),
    ]
    if advice.uncapped.level > advice.ceiling:
        lines.append(paragraph(_cap(advice)))
    return "\n".join(lines)


def _effects(advice: Recommendation) -> list[str]:
    base, *features = advice.effects
    moved = [each for each in features if each.formula or abs(each.learned) >= _NOTICEABLE]
    rows = [("What moved it", "formula", "learned"), ("  base", "3", f"{base.learned:.1f}")]
    rows += [
        (f"  {words(each.feature)}", f"{each.formula:+}", f"{each.learned:+.1f}")
        for each in sorted(moved, key=lambda each: -abs(each.learned))
    ]
    totals = sum(e.formula for e in advice.effects), sum(e.learned for e in advice.effects)
    rows.append(("  sum", f"{totals[0]}", f"{totals[1]:z.1f}"))
    return [
        f"{name:24}{formula:>8}" + (f"{learned:>9}" if advice.sessions_used else "")
        for name, formula, learned in rows
    ]


def _basis(advice: Recommendation) -> str:
    if advice.arm == FORMULA:
        return "A/B test: this session is in the formula's arm, so nothing learned is used."
    if not advice.sessions_used:
        return (
            "This is the formula's level: it has not learned from any session yet. "
            "A session counts once its score settles, a day after its last commit."
        )
    team = f", {advice.team_sessions:,} of them imported" if advice.team_sessions else ""
    arm = " A/B test: this session is in the learned arm." if advice.arm else ""
    return (
        f"Learned from {counted(advice.sessions_used, 'session')}{team}. "
        f"The formula alone says level {advice.formula_level}.{arm}"
    )


def _cap(advice: Recommendation) -> str:
    reason = (
        "smooth sessions do not make an irreversible or far-reaching task safe"
        if is_risky(advice.answers)
        else "learning adds one level to the formula at most"
    )
    return f"Capped at {advice.ceiling}, down from {advice.uncapped.level}: {reason}."


def calibration_text(found: Calibration) -> str:
    if found.ece is None:
        return (
            "No session has a settled score yet, so there is nothing to calibrate.\n"
            "Start one: vibe-hooks session start"
        )
    verdict = "on target" if found.ece < ECE_TARGET else "off target"
    if found.sessions < MIN_SESSIONS:
        verdict = "too few to judge"
    return "\n".join(
        [
            f"Calibration error (ECE) {found.ece:.3f} over {counted(found.sessions, 'session')}: "
            f"{verdict}.",
            f"The target is under {ECE_TARGET:.2f}.",
            "",
            f"Level Sessions Expected Actual   Gap  0{'0.5':^{_AXIS - 1}}1",
            *map(_diagram_row, found.levels),
            f"{'':38}[---] expected range   * mean score",
            "",
            _outcomes(found),
            "",
            *_weights(found),
        ]
    )


def _diagram_row(row: LevelBin) -> str:
    low, high = (round(end * _AXIS) for end in row.expected_range)
    axis = list(("." * low + "[" + "-" * (high - low - 1) + "]").ljust(_AXIS + 1, "."))
    actual = gap = "-"
    if row.actual is not None:
        axis[min(max(round(row.actual * _AXIS), 0), _AXIS)] = "*"
        actual, gap = f"{row.actual:.2f}", f"{row.gap:+z.2f}"
    return f"{row.level:5}{row.sessions:9,}{row.expected:9.2f}{actual:>7}{gap:>6}  {''.join(axis)}"


def _outcomes(found: Calibration) -> str:
    right, high, low = (
        sum(row.outcomes[name] for row in found.levels)
        for name in ("correct", "too_high", "too_low")
    )
    return f"The level was right in {right:,}, too high in {high:,} and too low in {low:,}."


def _weights(found: Calibration) -> list[str]:
    rows = [
        f"  {words(name):20}{WEIGHTS[name]:8.2f}{now:6.2f}" for name, now in found.weights.items()
    ]
    note = (
        f"The weights move only with {MIN_SESSIONS} or more sessions that have metrics, an ECE "
        "that is off target, and a change that lowers it."
    )
    if found.weights_adjusted:
        note = (
            f"On past metrics, the new weights take the ECE from {found.default_ece:.3f} to "
            f"{found.adjusted_ece:.3f}. They score the next session; past ones keep their own."
        )
    return [f"{'Score weights':22}{'default':>8}{'now':>6}", *rows, paragraph(note)]
