import json
from dataclasses import asdict, replace

import pytest
from sklearn.metrics import accuracy_score, cohen_kappa_score, mean_absolute_error

from tests.levels.made_up import MONDAY, PLAIN, sample, shifted
from vibe_hooks.clock import DAY, HOUR
from vibe_hooks.instruments.backtest import walk_forward
from vibe_hooks.instruments.dora import Deployment
from vibe_hooks.instruments.ground_truth import correlations, rater_agreement
from vibe_hooks.instruments.subgroups import ab_test
from vibe_hooks.instruments.validation import validate
from vibe_hooks.levels.advice import recommend
from vibe_hooks.levels.calibration import score_ece


def test_too_few_sessions_claim_nothing():
    found = validate(shifted(29, -1))
    assert not found.enough
    assert found.sessions_needed["first_figures"] == 1
    assert {(each.value, each.verdict) for each in found.metrics.values()} == {(None, "undecided")}
    assert found.against is found.split is found.drift is None


def test_each_session_gets_the_advice_of_its_time():
    samples = shifted(15, -1)
    trial = walk_forward(samples)["refit"]
    for at, each in enumerate(samples):
        then = recommend(each.answers, samples[:at])
        assert trial.probabilities[at] == pytest.approx(then.probabilities)


def test_a_user_who_differs_from_the_formula():
    samples = shifted(100, -1)
    found, trial = validate(samples), walk_forward(samples)["refit"]
    pair = trial.truth, trial.levels
    values = {name: each.value for name, each in found.metrics.items()}
    assert values["accuracy"] == pytest.approx(accuracy_score(*pair))
    assert values["mae"] == pytest.approx(mean_absolute_error(*pair))
    assert values["weighted_kappa"] == pytest.approx(cohen_kappa_score(*pair, weights="quadratic"))
    assert values["ece"] == pytest.approx(score_ece(samples))
    assert (found.metrics["mae"].verdict, found.metrics["ece"].verdict) == ("met", "missed")
    assert (found.clustered_by, found.clusters) == ("week", 15)
    assert {each.verdict for each in found.against.values()} == {"better"}
    split = found.split
    assert (split.training_sessions, split.validation.count, split.test.count) == (70, 20, 10)
    assert found.drift.verdict == "stable"


def test_no_advantage_is_claimed_where_the_formula_fits():
    assert validate(shifted(60, 0)).against["formula"].verdict == "undecided"


def test_a_pool_is_clustered_by_developer():
    pool = [replace(each, developer=f"d{n % 6}") for n, each in enumerate(shifted(40, -1))]
    found = validate(pool + shifted(5, -1, start=40))
    assert (found.clustered_by, found.clusters) == ("developer", 7)
    assert found.metrics["accuracy"].value > 0.7


def test_drift_and_the_split_see_a_late_change():
    erratic = [
        replace(s, smoothness=n % 3 / 3) for n, s in enumerate(shifted(30, 0, start=70, seed=1))
    ]
    found = validate(shifted(70, 0) + erratic)
    assert found.drift.verdict == "drift"
    assert found.split.test.value < 0.5


def test_a_gap_between_domains():
    samples = [
        replace(each, domain="web")
        if n % 3
        else replace(each, domain="SQL", smoothness=each.smoothness / 2)
        for n, each in enumerate(shifted(90, 0))
    ]
    found = validate(samples).domains
    assert (found.grouped_by, list(found.accuracy)) == ("domain", ["sql", "web"])
    assert found.gap.verdict == "missed"


def test_the_ab_result_waits_for_its_planned_size():
    samples = [
        sample(n, score=base + n % 5 / 100, arm=arm, metrics={"trust_pass_rate": base + n % 2 / 10})
        for arm, base in (("learned", 0.7), ("formula", 0.6))
        for n in range(64)
    ]
    early = ab_test(samples[:-1])
    assert (early.sessions_needed, early.differences) == (1, None)
    gap = ab_test(samples).differences["trust_pass_rate"]
    assert gap.value == pytest.approx(0.1)
    assert gap.p_value < 0.001


def test_correlations_know_which_way_each_witness_should_point():
    samples = [
        sample(
            7 * n,
            score=n / 12,
            survey={"frustration": 10 - n // 2, "concentration": 5 - n // 3, "effort": 5},
            ratings={"a": {"spiral_severity": 3 - n // 3}},
        )
        for n in range(12)
    ]
    deployments = [Deployment(MONDAY + (7 * n + 1) * DAY, ((20 - n) * HOUR,)) for n in range(12)]
    verdicts = {(c.source, c.item): c.verdict for c in correlations(samples, deployments)}
    assert {key: verdict for key, verdict in verdicts.items() if verdict != "undecided"} == {
        ("survey", "frustration"): "agrees",
        ("survey", "concentration"): "disagrees",
        ("rating", "spiral_severity"): "agrees",
        ("dora", "lead_time_hours"): "agrees",
    }
    assert all(each.rho.value is None for each in correlations(samples[:9], deployments))


def test_agreement_between_raters():
    first, second = [0, 1, 2, 3] * 10, [0, 1, 2, 3] * 9 + [0, 2, 2, 2]
    sessions = [
        {"a": {"code_quality": a}, "b": {"code_quality": b}}
        for a, b in zip(first, second, strict=True)
    ]
    found = rater_agreement([*sessions, {"a": {"code_quality": 1}}])
    quality = found["code_quality"]
    assert quality.value == pytest.approx(cohen_kappa_score(first, second, weights="quadratic"))
    assert (quality.count, quality.verdict) == (40, "met")
    assert found["level"].value is None
    assert rater_agreement(sessions[:4])["code_quality"].verdict == "undecided"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scores", [(0.0,), (0.735,), (1.0,), (0.0, 1.0)])
def test_degenerate_sessions_give_finite_figures(scores):
    before = {"debug_spiral_minutes": 1e9, "file_churn": None}
    samples = [
        replace(sample(n, score=scores[n % len(scores)], before=before), time=0) for n in range(30)
    ]
    found = json.loads(json.dumps(asdict(validate(samples)), allow_nan=False))
    assert found["clustered_by"] == "session"
    assert sum(recommend(PLAIN, samples * 10, before).probabilities) == pytest.approx(1)
