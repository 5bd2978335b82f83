"""The advice, for a terminal."""

from vibe_hooks.levels.advice import Recommendation
from vibe_hooks.levels.experiment import FORMULA
from vibe_hooks.levels.formula import LEVELS, is_risky
from vibe_hooks.render.levels.wording import paragraph, words
from vibe_hooks.text import counted

_BAR = 30
_NOTICEABLE = 0.05  # of a level


def recommendation_text(advice: Recommendation) -> str:
    level, (low, high) = LEVELS[advice.level], advice.interval
    span = f"level {low}" if low == high else f"levels {low} to {high}"
    above_cap = f"Level {advice.ceiling} is the cap here, and takes the chance of those above it."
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
        *([above_cap] if high > advice.ceiling else []),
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
    team = f", {advice.team_sessions:,} of them a team's" if advice.team_sessions else ""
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
