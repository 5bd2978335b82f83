import numpy as np
import pytest
from scipy.optimize import approx_fprime
from statsmodels.miscmodels.ordinal_model import OrderedModel

from vibe_hooks.levels.logit import Gaussian, Likelihood, fit, probabilities
from vibe_hooks.levels.model import FORMULA


@pytest.fixture
def observed():
    rng = np.random.default_rng(3)
    features = np.hstack([rng.integers(-2, 2, (400, 5)), rng.normal(size=(400, 9))])
    position = 4 + features @ rng.uniform(0, 0.8, 14) + rng.logistic(0, 0.6, 400)
    return features, np.clip(np.rint(position), 0, 5).astype(int)


def test_the_fit_agrees_with_statsmodels_under_a_flat_prior(observed):
    features, labels = observed
    model = OrderedModel(labels, features, distr="logit")
    theirs = model.fit(method="bfgs", gtol=1e-7, maxiter=1000, disp=False)
    likelihood = Likelihood(features, np.eye(6)[labels])

    ours = fit(likelihood, Gaussian(FORMULA, 1e10 * np.eye(19))).posterior

    cuts = model.transform_threshold_params(theirs.params)[1:-1]
    assert ours.mean == pytest.approx([*theirs.params[:14], *cuts], abs=1e-3)
    assert likelihood.log(ours.mean) == pytest.approx(theirs.llf, abs=1e-5)
    assert np.sqrt(np.diag(ours.covariance))[:14] == pytest.approx(theirs.bse[:14], rel=1e-3)
    certain = Gaussian(ours.mean, np.zeros((19, 19)))
    assert probabilities(certain, features) == pytest.approx(theirs.predict(features), abs=1e-3)


def test_derivatives_hold_for_uncertain_labels(observed):
    features, labels = observed
    likelihood = Likelihood(features, 0.8 * np.eye(6)[labels] + 0.03)
    gradient, curvature = likelihood.derivatives(FORMULA)
    assert gradient == pytest.approx(approx_fprime(FORMULA, likelihood.log), abs=1e-3)
    numeric = approx_fprime(FORMULA, lambda at: likelihood.derivatives(at)[0])
    assert curvature == pytest.approx(-numeric, abs=1e-3)


def test_the_evidence_agrees_with_sampling_from_the_prior(observed):
    features, labels = observed
    likelihood = Likelihood(features[:8], np.eye(6)[labels[:8]])
    prior = Gaussian(FORMULA, 0.01 * np.eye(19))
    draws = np.random.default_rng(0).multivariate_normal(*prior, 4000)
    sampled = np.log(np.mean([np.exp(likelihood.log(draw)) for draw in draws]))
    assert fit(likelihood, prior).log_evidence == pytest.approx(sampled, abs=0.15)


def test_the_mode_is_reached_when_levels_never_occur(observed):
    features, labels = observed
    likelihood = Likelihood(features, np.eye(6)[np.where(labels > 2, 5, 0)])
    mode = fit(likelihood, Gaussian(FORMULA, np.eye(19))).posterior.mean
    slope = likelihood.derivatives(mode)[0] - (mode - FORMULA)
    assert slope[:14] == pytest.approx(np.zeros(14), abs=0.05)
    assert np.diff(mode[14:]).min() > 0
