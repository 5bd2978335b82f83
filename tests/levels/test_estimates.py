"""Each statistic against an independent library."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss, cohen_kappa_score
from statsmodels.stats.meta_analysis import effectsize_smd
from statsmodels.stats.power import TTestIndPower, TTestPower

from vibe_hooks.levels import estimates

rng = np.random.default_rng(5)
CLUSTERS = rng.integers(0, 9, 120).tolist()
ALONE = range(120)
FIRST = rng.normal(size=120) + rng.normal(size=9)[CLUSTERS]
SECOND = FIRST * 0.6 + rng.normal(0.2, 1, 120)
LEVELS = rng.integers(0, 6, 120)
GUESSES = np.clip(LEVELS + rng.integers(-1, 3, 120), 0, 5)


def clustered_mean(values):
    options = {"cov_type": "cluster", "cov_kwds": {"groups": np.array(CLUSTERS)}, "use_t": True}
    return sm.OLS(values, np.ones(120)).fit(**options)


def test_mean_with_plain_and_clustered_errors():
    assert estimates.mean(FIRST, ALONE).standard_error == pytest.approx(stats.sem(FIRST))
    ours, theirs = estimates.mean(FIRST, CLUSTERS), clustered_mean(FIRST)
    assert (ours.value, ours.standard_error) == pytest.approx((theirs.params[0], theirs.bse[0]))
    assert ours.interval == pytest.approx(theirs.conf_int()[0])


def test_paired_difference():
    ours, theirs = estimates.paired_difference(FIRST, SECOND, ALONE), stats.ttest_rel(FIRST, SECOND)
    assert ours.p_value == pytest.approx(theirs.pvalue)
    assert ours.interval == pytest.approx(theirs.confidence_interval())
    assert ours.cohens_d == pytest.approx(theirs.statistic / 120**0.5)
    clustered = estimates.paired_difference(FIRST, SECOND, CLUSTERS)
    assert clustered.p_value == pytest.approx(clustered_mean(FIRST - SECOND).pvalues[0])


def test_group_difference():
    first, second = FIRST[:50], SECOND
    ours = estimates.group_difference(first, second)
    theirs = stats.ttest_ind(first, second, equal_var=False)
    assert ours.p_value == pytest.approx(theirs.pvalue)
    assert ours.interval == pytest.approx(theirs.confidence_interval())
    hedges, _ = effectsize_smd(
        first.mean(), first.std(ddof=1), 50, second.mean(), second.std(ddof=1), 120
    )
    assert ours.cohens_d * (1 - 3 / (4 * 170 - 9)) == pytest.approx(hedges)
    picked = estimates.group_difference(first, second, picked_from=5)
    assert picked.interval == pytest.approx(theirs.confidence_interval(0.99))


def test_weighted_kappa_and_its_error():
    ours = estimates.kappa(LEVELS, GUESSES, ALONE)
    assert ours.value == pytest.approx(cohen_kappa_score(LEVELS, GUESSES, weights="quadratic"))
    table = stats.contingency.crosstab(LEVELS, GUESSES).count
    theirs = sm.stats.cohens_kappa(table, wt="quadratic")
    assert ours.standard_error == pytest.approx(theirs.std_kappa, rel=0.05)


def test_the_jackknife_of_a_mean_is_its_standard_error():
    ours = estimates.jackknife(lambda rows: FIRST[rows].mean(), ALONE)
    assert ours.standard_error == pytest.approx(stats.sem(FIRST))


def test_brier_score():
    shares = np.random.default_rng(0).dirichlet(np.ones(6), 120)
    theirs = brier_score_loss(LEVELS, shares, scale_by_half=True)
    assert estimates.brier_scores(shares, LEVELS).mean() == pytest.approx(theirs)


def test_calibration_error():
    confidence, right = np.random.default_rng(0).random(120), LEVELS == GUESSES
    bins = (confidence * 5).astype(int)
    accuracy, claimed = calibration_curve(right, confidence, n_bins=5)
    theirs = np.average(abs(accuracy - claimed), weights=np.bincount(bins))
    assert estimates.binned_gap(confidence - right, bins) == pytest.approx(theirs)


def test_rank_correlation_with_ties():
    ours = estimates.rank_correlation(LEVELS.tolist(), GUESSES.tolist())
    assert ours.value == pytest.approx(stats.spearmanr(LEVELS, GUESSES).statistic)
    ours = estimates.rank_correlation(FIRST.tolist(), SECOND.tolist())
    theirs = stats.bootstrap(
        (FIRST, SECOND),
        lambda a, b: stats.spearmanr(a, b).statistic,
        paired=True,
        n_resamples=500,
        random_state=0,
    )
    assert ours.standard_error == pytest.approx(theirs.standard_error, rel=0.2)
    assert ours.interval == pytest.approx(theirs.confidence_interval, abs=0.04)


@pytest.mark.parametrize("effect", [0.1, 0.3, 0.5, -0.8])
def test_power(effect):
    for groups, power in ((1, TTestPower()), (2, TTestIndPower())):
        theirs = power.solve_power(abs(effect), alpha=0.05, power=0.8)
        assert estimates.sessions_for_power(effect, groups) == np.ceil(theirs)


def test_what_cannot_be_computed_is_none():
    assert estimates.mean([], []).value is None
    assert estimates.mean([1, 0], "aa").standard_error is None
    assert estimates.kappa([3, 3, 3], [3, 3, 3], range(3)).value is None
    assert estimates.rank_correlation([1, 2, 3, 4], [2, 2, 2, 2]).value is None
    assert estimates.group_difference([1, 1], [0, 0]).p_value is None
    assert estimates.sessions_for_power(0, 1) is None


@pytest.mark.parametrize(
    ("interval", "higher", "lower"),
    [((0.81, 0.9), "met", "missed"), ((0.6, 0.79), "missed", "met")]
    + [(interval, "undecided", "undecided") for interval in ((0.79, 0.99), None)],
)
def test_a_verdict_needs_the_whole_interval(interval, higher, lower):
    estimate = estimates.Estimate(0.85, 0.02, interval, 50)
    assert estimates.judge(estimate, 0.8, "higher").verdict == higher
    assert estimates.judge(estimate, 0.8, "lower").verdict == lower
