"""The calibration of a spec-quality threshold, for a terminal."""

from collections.abc import Sequence

from vibe_hooks.instruments.retros import (
    DIMENSIONS,
    INSUFFICIENT,
    SCORING_FILE,
    BuildRetro,
    Bypasses,
    Summary,
)
from vibe_hooks.render.levels.wording import paragraph, words
from vibe_hooks.render.tables import table_text
from vibe_hooks.text import counted, printable, shortened

_MEANINGS = {
    "matched": "",
    "too_optimistic": "the spec passed, and the build was hard",
    "too_pessimistic": "the spec was held up needlessly",
}
_BYPASS_ADVICE = {
    "add-friction": "Bypasses are frequent and mostly wrong: add friction to the bypass path.",
    "well-calibrated": "Bypasses are frequent but well calibrated: they need no change.",
}


def retros_text(summary: Summary, detail: Sequence[BuildRetro]) -> str:
    found = f"Found {counted(summary.samples, 'Build retrospective')}"
    sections = [_detail(detail), [f"{found}, {summary.scored:,} with score accuracy data."]]
    if summary.recommendation == INSUFFICIENT:
        sections.append(_too_few(summary))
    else:
        sections += [_accuracy(summary), _bypasses(summary.bypasses)]
    sections += [_recommendation(summary), _how_to_apply(summary)]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _detail(retros: Sequence[BuildRetro]) -> list[str]:
    if not retros:
        return []
    headings = ("Retrospective", "Score", "Score accuracy", "Bypassed", "Bypass verdict")
    rows = []
    for retro in retros:
        score = retro.score or "-"
        if score.isdigit():
            score = f"{score}/{DIMENSIONS}"
        rows.append(
            (
                shortened(printable(retro.path.rpartition("/")[2]), 27),
                shortened(printable(score), 6),
                retro.score_accuracy or "not-scored",
                {True: "true", False: "false", None: "-"}[retro.gate_bypassed],
                retro.bypass_verdict or "-",
            )
        )
    return [table_text(headings, rows)]


def _too_few(summary: Summary) -> list[str]:
    recorded = 0
    if summary.bypasses:
        recorded = summary.bypasses.recorded
    return [
        f"Insufficient data: calibration takes {summary.min_samples:,} with score-accuracy.",
        f"  score-accuracy is answered in {summary.scored:,} of {summary.samples:,}",
        f"  gate-bypassed is recorded in {recorded:,} of {summary.samples:,}",
        "To see what there is so far, add --min-samples 1.",
    ]


def _accuracy(summary: Summary) -> list[str]:
    rows = (
        f"  {count / summary.scored:4.0%} {words(name):16}{count:5,}  {_MEANINGS[name]}".rstrip()
        for name, count in summary.score_accuracy.items()
    )
    return ["Score accuracy", *rows]


def _bypasses(found: Bypasses | None) -> list[str]:
    if found is None:
        return ["Gate bypass data not available: no retrospective has gate-bypassed."]
    lines = [
        "Gate bypass patterns",
        f"  {found.rate:4.0%} bypassed the quality gate ({found.bypassed:,} of {found.recorded:,})",
    ]
    if found.wrong_rate is not None:
        counts = f"{found.wrong:,} of {found.judged:,} judged"
        lines.append(f"  {found.wrong_rate:4.0%} of those should have refined the spec ({counts})")
    return lines


def _recommendation(summary: Summary) -> list[str]:
    advice = {INSUFFICIENT: "insufficient data", "no-change": "no change needed"}.get(
        summary.recommendation,
        f"{summary.recommendation} threshold to {summary.suggested_threshold}",
    )
    if summary.recommendation in ("raise", "lower") and not _changes(summary):
        advice = f"{summary.recommendation} the bar, but the threshold can go no further"
    lines = [f"Recommendation: {advice}"]
    if summary.bypasses and summary.bypasses.recommendation in _BYPASS_ADVICE:
        lines.append(_BYPASS_ADVICE[summary.bypasses.recommendation])
    return lines


def _changes(summary: Summary) -> bool:
    return summary.suggested_threshold != summary.threshold


def _how_to_apply(summary: Summary) -> list[str]:
    if _changes(summary):
        change = f"Default threshold: {summary.suggested_threshold}"
    else:
        change = "none"
    return [
        "How to Apply",
        f"The threshold stands in {SCORING_FILE}.",
        f"  Current: Default threshold: {summary.threshold}",
        f"  Change:  {change}",
        paragraph(
            "Edit it by hand: this command writes nothing. "
            "After 10 more builds, run it again to see the effect."
        ),
    ]
