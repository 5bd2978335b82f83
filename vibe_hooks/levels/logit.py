"""Ordered logistic regression with a Gaussian prior: P(level <= k) = sigmoid(cut[k] - x . w).

A parameter vector holds the weights, then the cuts.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vibe_hooks.levels.formula import TOP_LEVEL

Floats = NDArray[np.float64]
CUTS = TOP_LEVEL
_FAR = 1e3  # stands for the infinite cuts below the first level and above the last
_NODES, _NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(21)


class Gaussian(NamedTuple):
    mean: Floats
    covariance: Floats


class Fit(NamedTuple):
    """The posterior, as the Gaussian at its mode, and how well the prior foresaw the data."""

    posterior: Gaussian
    log_evidence: float


def sigmoid(values: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(values / 2)


class Likelihood:
    """The probability of the labels, as a function of the parameters."""

    def __init__(self, features: Floats, labels: list[int], counts: Floats | None = None) -> None:
        levels = np.array(labels, dtype=int)
        self._counts = np.ones(len(labels)) if counts is None else counts
        # Row i, times the parameters, is the distance to the cut above (or below) label i.
        self._above = np.hstack([-features, np.eye(CUTS + 1, CUTS)[levels]])
        self._below = np.hstack([-features, np.eye(CUTS + 1, CUTS, -1)[levels]])
        self._top = _FAR * (levels == TOP_LEVEL)
        self._bottom = _FAR * (levels == 0)

    def _distances(self, parameters: Floats) -> tuple[Floats, Floats]:
        return self._above @ parameters + self._top, self._below @ parameters - self._bottom

    def log(self, parameters: Floats) -> float:
        if np.any(np.diff(parameters[-CUTS:]) <= 1e-9):
            return -np.inf
        up, down = self._distances(parameters)
        # log(sigmoid(up) - sigmoid(down)), in a form that stays exact far out in the tails
        terms = np.log(-np.expm1(down - up)) - np.logaddexp(0, -up) - np.logaddexp(0, down)
        return float(self._counts @ terms)

    def derivatives(self, parameters: Floats) -> tuple[Floats, Floats]:
        """The gradient of `log`, and its Hessian negated."""
        up, down = self._distances(parameters)
        high, low = sigmoid(up), sigmoid(down)
        squeeze = np.exp(down - up) / -np.expm1(down - up)
        parts = (
            (self._above, 1 - high, high * (1 - high)),
            (self._below, -low, low * (1 - low)),
            (self._above - self._below, squeeze, squeeze * (1 + squeeze)),
        )
        gradient = np.sum([(self._counts * slope) @ rows for rows, slope, _ in parts], axis=0)
        curvature = np.sum(
            [(rows.T * self._counts * bend) @ rows for rows, _, bend in parts], axis=0
        )
        return gradient, curvature


def fit(likelihood: Likelihood, prior: Gaussian) -> Fit:
    """Find the posterior's mode by Newton's method. It is log-concave, so there is only one."""
    precision = np.linalg.inv(prior.covariance)

    def log_posterior(parameters: Floats) -> float:
        offset = parameters - prior.mean
        return likelihood.log(parameters) - float(offset @ precision @ offset) / 2

    mode, height = prior.mean, log_posterior(prior.mean)
    for _ in range(100):
        gradient, curvature = likelihood.derivatives(mode)
        gradient = gradient - precision @ (mode - prior.mean)
        step = np.linalg.solve(curvature + precision, gradient)
        if gradient @ step < 1e-8:
            break
        while (reached := log_posterior(mode + step)) < height:
            step = step / 2
        mode, height = mode + step, reached
    covariance = np.linalg.inv(curvature + precision).astype(np.float64)
    narrowing = np.linalg.slogdet(covariance)[1] - np.linalg.slogdet(prior.covariance)[1]
    return Fit(Gaussian(mode, covariance), height + float(narrowing) / 2)


def probabilities(belief: Gaussian, features: Floats) -> Floats:
    """A row of level probabilities for each row of features, averaged over the belief."""
    weights, cuts = belief.mean[:-CUTS], belief.mean[-CUTS:]
    # One spread for all cuts, that of their mean, keeps them in order.
    rows = np.hstack([-features, np.full((len(features), CUTS), 1 / CUTS)])
    spread = np.sqrt(np.sum(rows @ belief.covariance * rows, axis=1))
    distances = cuts - (features @ weights)[:, None]
    at_most = sigmoid(distances[:, :, None] + spread[:, None, None] * _NODES) @ _NODE_WEIGHTS
    return np.maximum(np.diff(at_most / _NODE_WEIGHTS.sum(), prepend=0, append=1), 0)
