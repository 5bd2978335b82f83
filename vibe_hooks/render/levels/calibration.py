"""The backtest of the chance of a fix, and the levels' reliability diagram, for a terminal."""

from vibe_hooks.instruments.fix_backtest import FEWEST_OF_EACH, ChanceBand, FixBacktest, Ranking
from vibe_hooks.levels.calibration import ECE_TARGET, MIN_SESSIONS, Calibration, LevelBin
from vibe_hooks.render.levels.wording import paragraph, words
from vibe_hooks.render.tables import table_text
from vibe_hooks.signals.score import WEIGHTS
from vibe_hooks.text import counted

_AXIS = 40
_AXIS_HEADING = f"0{'0.5':^{_AXIS - 1}}1"
_FEWEST_COMMITS = 50  # with fewer, chance alone makes an error of about the target


def backtest_text(found: FixBacktest) -> str:
    if found.ece is None:
        return "The chance of a fix cannot be tested yet: no commit of code is two weeks old."
    verdict = _verdict(found.ece, is_enough=found.commits >= _FEWEST_COMMITS)
    summary = (
        f"The chance of a fix, tested on {counted(found.commits, 'commit')} of this repository. "
        "Each was foreseen from its subject, its paths and the history before it. "
        f"{found.fixed:,} needed a fix within two weeks ({found.fixed / found.commits:.0%}); "
        f"the forecast was {found.mean_forecast:.0%}."
    )
    headings = ("Chance", "Commits", "Forecast", "Fixed", _AXIS_HEADING)
    return "\n".join(
        [
            paragraph(summary),
            "",
            table_text(headings, map(_band_row, found.bands), right=(0, 1, 2, 3)),
            "* forecast   o share fixed   - its 95% interval   @ both",
            f"Calibration error (ECE) {found.ece:.3f}: {verdict}. "
            f"The target is under {ECE_TARGET:.2f}.",
            "",
            _rankings(found),
        ]
    )


def _verdict(ece: float, *, is_enough: bool) -> str:
    if not is_enough:
        return "too few to judge"
    if ece < ECE_TARGET:
        return "on target"
    return "off target"


def _place(share: float) -> int:
    return min(max(round(share * _AXIS), 0), _AXIS)


def _band_row(band: ChanceBand) -> tuple[str, ...]:
    axis = ["."] * (_AXIS + 1)
    for place in range(_place(band.interval[0]), _place(band.interval[1]) + 1):
        axis[place] = "-"
    axis[_place(band.forecast)] = "*"
    if _place(band.fixed) == _place(band.forecast):
        axis[_place(band.fixed)] = "@"
    else:
        axis[_place(band.fixed)] = "o"
    span = f"{band.low * 100:.0f}-{band.high:.0%}"
    return span, f"{band.commits:,}", f"{band.forecast:.0%}", f"{band.fixed:.0%}", "".join(axis)


def _rankings(found: FixBacktest) -> str:
    if not (found.from_files and found.from_diff and found.file_count):
        return paragraph(
            f"To compare it with counting the files takes {FEWEST_OF_EACH} commits that needed a "
            f"fix and {FEWEST_OF_EACH} that did not."
        )
    rows = [
        _ranking_row("The forecast before the work", found.from_files),
        _ranking_row("The forecast from the diff", found.from_diff),
        _ranking_row("Just counting the files", found.file_count),
    ]
    title = paragraph(
        "How often a commit that needed a fix ranked above one that did not (AUC, with its "
        "standard error). Guessing gives 0.50."
    )
    return f"{title}\n{table_text(('', '', ''), rows)}"


def _ranking_row(name: str, ranking: Ranking) -> tuple[str, ...]:
    return f"  {name}", f"{ranking.auc:.2f}", f"+/- {ranking.standard_error:.2f}"


def calibration_text(found: Calibration) -> str:
    if found.ece is None:
        return (
            "The levels cannot be tested yet: no session that you opened has settled.\n"
            "To open one: vibe-hooks session start"
        )
    verdict = _verdict(found.ece, is_enough=found.sessions >= MIN_SESSIONS)
    headings = ("Level", "Sessions", "Expected", "Actual", "Gap", _AXIS_HEADING)
    return "\n".join(
        [
            f"The levels, tested on {counted(found.sessions, 'session')}.",
            "",
            table_text(headings, map(_level_row, found.levels), right=range(5)),
            "[---] expected range   * mean smoothness",
            f"Calibration error (ECE) {found.ece:.3f}: {verdict}. "
            f"The target is under {ECE_TARGET:.2f}.",
            _outcomes(found),
            "",
            _weights(found),
        ]
    )


def _level_row(row: LevelBin) -> tuple[str, ...]:
    low, high = map(_place, row.expected_range)
    axis = list(("." * low + "[" + "-" * (high - low - 1) + "]").ljust(_AXIS + 1, "."))
    actual = gap = "-"
    if row.actual is not None:
        axis[_place(row.actual)] = "*"
        actual, gap = f"{row.actual:.2f}", f"{row.gap:+z.2f}"
    return str(row.level), f"{row.sessions:,}", f"{row.expected:.2f}", actual, gap, "".join(axis)


def _outcomes(found: Calibration) -> str:
    right, high, low = (
        sum(row.outcomes[name] for row in found.levels)
        for name in ("correct", "too_high", "too_low")
    )
    return f"The level was right in {right:,}, too high in {high:,} and too low in {low:,}."


def _weights(found: Calibration) -> str:
    rows = [
        (f"  {words(name)}", f"{WEIGHTS[name]:.2f}", f"{now:.2f}")
        for name, now in found.weights.items()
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
    table = table_text(("Vibe Score weights", "default", "now"), rows, right=(1, 2))
    return f"{table}\n{paragraph(note)}"
