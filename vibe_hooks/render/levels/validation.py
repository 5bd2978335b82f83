"""The validation of the advice, for a terminal."""

from vibe_hooks.instruments.ground_truth import MIN_PAIRS
from vibe_hooks.instruments.subgroups import (
    MIN_IN_DOMAIN,
    RECENT_SESSIONS,
    ABTest,
    DomainGap,
    Drift,
)
from vibe_hooks.instruments.validation import MIN_SESSIONS, Contest, Split, Validation
from vibe_hooks.levels.estimates import Difference, Estimate, JudgedEstimate
from vibe_hooks.render.levels.wording import paragraph, words
from vibe_hooks.text import counted, printable, shortened

_NAMES = {
    "mae": "mean error, in levels",
    "brier": "Brier score",
    "ece": "ECE of smoothness",
    "confidence_ece": "ECE of the confidence",
}


def validation_text(found: Validation) -> str:
    sections = [_metrics(found) if found.enough else _too_few(found)]
    sections += [_comparison(name, each) for name, each in (found.against or {}).items()]
    if found.split and found.domains and found.drift:
        sections += [_split(found.split), _domains(found.domains), _drift(found.drift)]
    sections += [_ab_test(found.ab_test), _ground_truth(found), _agreement(found), _needed(found)]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _row(name: str, estimate: Estimate, note: str = "") -> str:
    if estimate.value is None:
        value = "-"
    else:
        value = f"{estimate.value:z.3f}"
    error = ""
    if estimate.standard_error is not None:
        error = f"+/- {estimate.standard_error:.3f}"
    return f"  {_NAMES.get(name, words(name)):30}{value:>6} {error:9} {note}".rstrip()


def _judged(name: str, figure: JudgedEstimate) -> str:
    if figure.better == "higher":
        side = "over"
    else:
        side = "under"
    return _row(name, figure, f"target {side} {figure.target:.2f}: {figure.verdict}")


def _difference(name: str, gap: Difference) -> str:
    if gap.p_value is None:
        return _row(name, gap)
    if gap.p_value < 0.001:
        p_value = "< 0.001"
    else:
        p_value = f"= {gap.p_value:.3f}"
    return _row(name, gap, f"d = {gap.cohens_d:+z.2f}, p {p_value}")


def _too_few(found: Validation) -> list[str]:
    return [
        paragraph(
            f"Too few sessions to judge the advice: {found.sessions} with answers have settled, "
            f"and it takes {MIN_SESSIONS}. Nothing is claimed about it."
        )
    ]


def _metrics(found: Validation) -> list[str]:
    groups = ""
    if found.clustered_by != "session":
        groups = f", clustered by {found.clustered_by} ({found.clusters})"
    return [
        paragraph(
            f"The advice on {counted(found.sessions, 'session')}, each foreseen from earlier ones "
            f"alone. +/- is the standard error{groups}."
        ),
        *(_judged(name, figure) for name, figure in found.metrics.items()),
    ]


def _comparison(rival: str, found: Contest) -> list[str]:
    lines = [
        f"The advice less the {words(rival)} (accuracy {found.rival_accuracy:.3f}), paired: "
        + found.verdict,
        *(_difference(name, getattr(found, name)) for name in ("accuracy", "mae", "brier")),
    ]
    if found.sessions_to_decide:
        lines.append(
            f"  A gap of this size takes about {found.sessions_to_decide:,} more sessions."
        )
    return lines


def _split(split: Split) -> list[str]:
    return [
        f"Accuracy of one fit to the oldest {split.training_sessions:,} sessions",
        _row(f"on the next {split.validation.count:,}", split.validation),
        _row(f"on the newest {split.test.count:,}", split.test),
    ]


def _domains(found: DomainGap) -> list[str]:
    if found.gap.value is None:
        return [f"Domains: a gap takes two with {MIN_IN_DOMAIN} sessions each."]
    return [
        f"Accuracy by {words(found.grouped_by)}",
        *(
            _row(shortened(printable(name), 29), each, counted(each.count, "session"))
            for name, each in found.accuracy.items()
        ),
        _judged("best less worst", found.gap),
    ]


def _drift(found: Drift) -> list[str]:
    weekly = " ".join(f"{week.ece:.2f}" for week in found.weeks)
    lines = [f"Drift: it takes {2 * RECENT_SESSIONS} sessions to tell."]
    if found.change.value is not None:
        if found.verdict == "drift":
            verdict = "accuracy has fallen"
        else:
            verdict = found.verdict
        lines = [
            f"Drift: {verdict}",
            _difference(f"last {RECENT_SESSIONS} less those before", found.change),
        ]
    return [*lines, f"  ECE by week, newest last: {weekly}"]


def _ab_test(found: ABTest) -> list[str]:
    if not any(found.sessions.values()):
        return ["A/B test: no sessions. To join, set ab_test = true under [session]."]
    arms = " and ".join(f"{count:,} {arm}" for arm, count in found.sessions.items())
    if found.differences is None:
        return [f"A/B test: {arms}. The result waits for {found.sessions_per_arm} in each arm."]
    rows = [_difference(name, gap) for name, gap in found.differences.items()]
    return [f"A/B test, learned less formula ({arms})", *rows]


def _ground_truth(found: Validation) -> list[str]:
    rows = [
        _row(f"{each.source} {each.item}", each.rho, f"{each.verdict} (n = {each.rho.count:,})")
        for each in found.correlations
        if each.rho.value is not None
    ]
    if rows:
        return ["Rank correlation of smoothness with ground truth", *rows]
    return [
        paragraph(
            f"Ground truth: a correlation takes {MIN_PAIRS} surveys, ratings or weeks with "
            "releases, and they must vary."
        )
    ]


def _agreement(found: Validation) -> list[str]:
    figures = {f"raters on {item}": each for item, each in found.rater_agreement.items()}
    if found.reviewer_kappa:
        figures["the advice and the raters"] = found.reviewer_kappa
    rows = [_judged(name, each) for name, each in figures.items() if each.value is not None]
    if not rows:
        return []
    return ["Agreement, as weighted kappa", *rows]


def _needed(found: Validation) -> list[str]:
    needed = {**found.sessions_needed, "A/B test": found.ab_test.sessions_needed}
    rows = [f"  {words(name):30}{count:6}" for name, count in needed.items() if count]
    if not rows:
        return []
    return ["Sessions still needed", *rows]
