"""Ordered logistic regression with a Gaussian prior: P(level <= k) = sigmoid(cut[k] - x . w).

A parameter vector holds the weights, then the cuts.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vibe_hooks.levels.formula import TOP_LEVEL

Floats = NDArray[np.float64]
CUTS = TOP_LEVEL
_TINY = 1e-12  # keeps a logarithm finite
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
    """The probability of what was seen, as a function of the parameters.

    `seen[i, k]` is the probability of session i's label if its right level was k. With a single
    1 in each row, this is the textbook model. Session i counts `counts[i]` times.
    """

    def __init__(self, features: Floats, seen: Floats, counts: Floats | None = None) -> None:
        self._features = features
        self._counts = np.ones(len(seen)) if counts is None else counts
        # A row's probability is `_last`, plus `_drops` times the cumulative probabilities.
        self._last = seen[:, -1] + _TINY
        self._drops = -np.diff(seen)

    def _cumulative(self, parameters: Floats) -> tuple[Floats, Floats]:
        at_most = sigmoid(parameters[-CUTS:] - (self._features @ parameters[:-CUTS])[:, None])
        return at_most, self._last + np.einsum("ik,ik->i", self._drops, at_most)

    def log(self, parameters: Floats) -> float:
        if np.any(np.diff(parameters[-CUTS:]) <= 0):
            return -np.inf
        return float(self._counts @ np.log(self._cumulative(parameters)[1]))

    def derivatives(self, parameters: Floats) -> tuple[Floats, Floats]:
        """The gradient of `log`, and its Hessian negated."""
        at_most, rows = self._cumulative(parameters)
        slopes = self._drops * at_most * (1 - at_most) / rows[:, None]
        bends = slopes * (1 - 2 * at_most) * self._counts[:, None]
        gradients = np.hstack([-self._features * slopes.sum(axis=1)[:, None], slopes])
        mixed = -self._features.T @ bends
        of_weights = self._features.T * bends.sum(axis=1) @ self._features
        bend = np.block([[of_weights, mixed], [mixed.T, np.diag(bends.sum(axis=0))]])
        return self._counts @ gradients, gradients.T * self._counts @ gradients - bend


def fit(likelihood: Likelihood, prior: Gaussian) -> Fit:
    """Climb from the prior's mean to the posterior's mode, by Newton's method."""
    precision = np.linalg.inv(prior.covariance)

    def log_posterior(parameters: Floats) -> float:
        offset = parameters - prior.mean
        return likelihood.log(parameters) - float(offset @ precision @ offset) / 2

    mode, height = prior.mean, log_posterior(prior.mean)
    for _ in range(100):
        gradient, curvature = likelihood.derivatives(mode)
        gradient = gradient - precision @ (mode - prior.mean)
        # Around an outlier the surface can bend upwards, and a plain step would lead downhill.
        bends, axes = np.linalg.eigh(curvature)
        curvature = axes * np.maximum(bends, 0) @ axes.T + precision
        step = np.linalg.solve(curvature, gradient)
        if gradient @ step < 1e-6:
            break
        while (reached := log_posterior(mode + step)) < height:
            step = step / 2
        mode, height = mode + step, reached
    covariance = np.linalg.inv(curvature).astype(np.float64)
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
    return np.asarray(np.diff(at_most / _NODE_WEIGHTS.sum(), prepend=0, append=1).clip(0))
