"""The advice, for a terminal."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence

from vibe_hooks.levels.advice import Recommendation
from vibe_hooks.levels.experiment import FORMULA
from vibe_hooks.levels.formula import LEVELS, ceiling, is_risky
from vibe_hooks.levels.inference import GIVEN, Reasoned
from vibe_hooks.render.levels.wording import paragraph, words
from vibe_hooks.text import counted, listed, printable

_BAR = 30
_NOTICEABLE = 0.05  # of a level


def recommendation_text(
    advice: Recommendation, reasoned: Mapping[str, Reasoned], files: Sequence[str]
) -> str:
    level, (low, high) = LEVELS[advice.level], advice.interval
    span = f"level {low}" if low == high else f"levels {low} to {high}"
    bars = [
        f"{'>' * (each == advice.level):2}{each} {_percent(share):>5} {'#' * round(share * _BAR)}"
        for each, share in enumerate(advice.probabilities)
    ]
    parts = [
        [
            f"Level {advice.level}: {level.verify}",
            f"That is {level.trust:.0%} trust in the assistant. "
            f"Expect smoothness of {level.low:.2f} to {level.high:.2f}.",
        ],
        list(answer_lines(reasoned, files)),
        [
            *map(str.rstrip, bars),
            f"Confidence {_percent(advice.confidence)}; the 95% interval is {span}.",
        ],
        _effects(advice) if advice.sessions_used else [],
        [paragraph(text) for text in (_basis(advice), _cap(advice)) if text],
    ]
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _percent(share: float) -> str:
    """Rounded down, so that a level never seems to fill the interval when it does not."""
    return f"{int(share * 100 + 1e-6)}%"


def answer_lines(reasoned: Mapping[str, Reasoned], files: Sequence[str]) -> Iterator[str]:
    inferred = {name: answer for name, answer in reasoned.items() if answer.reason != GIVEN}
    if inferred and files:
        yield paragraph(printable(f"For {listed(list(files), 3)}:"))
    for name, (value, reason) in reasoned.items():
        head = f"  {words(name):19}{value:2}  "
        yield textwrap.fill(
            printable(reason), 80, initial_indent=head, subsequent_indent=" " * len(head)
        )
    if inferred:
        lowest = min(inferred, key=lambda name: inferred[name].value).replace("_", "-")
        narrow = "" if files else " --path names the files."
        yield f"To overrule one: --{lowest} N, from -2 to 1.{narrow}"


def _effects(advice: Recommendation) -> list[str]:
    base, *features = advice.effects
    moved = [each for each in features if each.formula or abs(each.learned) >= _NOTICEABLE]
    rows = [("What moved it", "formula", "learned"), ("  base", "3", f"{base.learned:.1f}")]
    rows += [
        (f"  {words(each.feature)}", f"{each.formula:+}", f"{each.learned:+z.1f}")
        for each in sorted(moved, key=lambda each: -abs(each.learned))
    ]
    totals = sum(e.formula for e in advice.effects), sum(e.learned for e in advice.effects)
    rows.append(("  sum", f"{totals[0]}", f"{totals[1]:z.1f}"))
    return [f"{name:24}{formula:>8}{learned:>9}" for name, formula, learned in rows]


def _basis(advice: Recommendation) -> str:
    if advice.arm == FORMULA:
        return "A/B test: this session is in the formula's arm, so nothing learned is used."
    if not advice.sessions_used:
        return (
            f"The formula, 3 plus the answers, says level {advice.formula_level}. It has not "
            "learned from any session yet: work counts a day after its last commit."
        )
    sources = {
        "in your other repositories": advice.sessions_elsewhere,
        "a team's": advice.team_sessions,
    }
    whose = "".join(f", {count:,} of them {source}" for source, count in sources.items() if count)
    arm = " A/B test: this session is in the learned arm." if advice.arm else ""
    return (
        f"Learned from {counted(advice.sessions_used, 'session')}{whose}. "
        f"The formula alone says level {advice.formula_level}.{arm}"
    )


def _cap(advice: Recommendation) -> str | None:
    if advice.ceiling < ceiling(advice.answers):
        return f"Capped at {advice.ceiling}: a safer task gets no more."
    if advice.uncapped.level <= advice.ceiling:
        return None
    reason = "learning adds one level to the formula at most"
    if is_risky(advice.answers):
        reason = "however well things go, an irreversible or far-reaching task is not safe"
    return f"Capped at {advice.ceiling}, down from {advice.uncapped.level}: {reason}."
