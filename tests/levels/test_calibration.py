import random

import pytest

from tests.levels.made_up import sample
from vibe_hooks.levels.calibration import adjust_weights, calibrate, score_ece
from vibe_hooks.signals.score import WEIGHTS, combine

CHURN_TOO_HARSH = dict(zip(WEIGHTS, (0.1, 0.7, 0.7, 0.7), strict=True))


def scored(count, metrics):
    return [sample(n, score=combine(metrics).value, metrics=metrics) for n in range(count)]


def test_ece_weighs_each_levels_gap_by_its_sessions():
    scores = [(3, 0.6), (3, 0.8), (3, 0.505), (5, 1.0)]
    found = calibrate([sample(0, level=level, score=score) for level, score in scores])
    assert found.ece == pytest.approx((3 * 0.1 + 0.05) / 4)
    assert found.levels[3].gap == pytest.approx(-0.1)
    assert found.levels[3].outcomes == {"correct": 1, "too_high": 2, "too_low": 0}
    assert found.levels[0].actual is None


def test_weights_move_away_from_the_metric_that_is_off_and_only_as_far_as_needed():
    found = calibrate(scored(50, CHURN_TOO_HARSH))
    assert found.weights["file_churn"] < 0.2
    assert 0.07 < found.adjusted_ece <= 0.1 < found.ece
    assert adjust_weights(scored(10, CHURN_TOO_HARSH))["file_churn"] > 0.25


@pytest.mark.parametrize(
    "samples",
    [
        [],
        scored(9, CHURN_TOO_HARSH),
        scored(50, dict(zip(WEIGHTS, (0.6, 0.8, 0.7, 0.7), strict=True))),
        scored(50, dict.fromkeys(WEIGHTS, 0.2)),
        [sample(n, score=0.1) for n in range(50)],
    ],
    ids=["none", "too few", "on target", "no weights would help", "no metrics"],
)
def test_weights_stay(samples):
    assert adjust_weights(samples) == WEIGHTS


@pytest.mark.parametrize("seed", range(20))
def test_weights_keep_their_bounds_sum_to_one_and_never_make_it_worse(seed):
    rng = random.Random(seed)
    tops = {name: rng.random() for name in WEIGHTS}
    rows = [
        {name: top * rng.random() for name, top in rng.sample(sorted(tops.items()), 3)}
        for _ in range(80)
    ]
    levels = [rng.randrange(6) for _ in rows]

    def under(weights):
        pairs = zip(levels, rows, strict=True)
        return [sample(0, level=n, score=combine(m, weights).value, metrics=m) for n, m in pairs]

    found = calibrate(under(WEIGHTS))
    assert sum(found.weights.values()) == pytest.approx(1, abs=1e-12)
    assert all(0.1 <= weight <= 0.5 for weight in found.weights.values())
    assert found.adjusted_ece == pytest.approx(score_ece(under(found.weights)))
    assert found.adjusted_ece < found.ece
