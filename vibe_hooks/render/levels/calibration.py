"""The reliability diagram and the score weights, for a terminal."""

from vibe_hooks.levels.calibration import ECE_TARGET, MIN_SESSIONS, Calibration, LevelBin
from vibe_hooks.render.levels.wording import paragraph, words
from vibe_hooks.signals.score import WEIGHTS
from vibe_hooks.text import counted

_AXIS = 40


def calibration_text(found: Calibration) -> str:
    if found.ece is None:
        return (
            "No session with a chosen level has settled yet: there is nothing to calibrate.\n"
            "Start one: vibe-hooks session start --level N"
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
            f"{'':38}[---] expected range   * mean smoothness",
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
    return [f"{'Vibe Score weights':22}{'default':>8}{'now':>6}", *rows, paragraph(note)]
