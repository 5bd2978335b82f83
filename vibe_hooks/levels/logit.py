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
_NARROW = 0.5  # a gap between two cuts, in logits
_NODES, _NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(21)


class Gaussian(NamedTuple):
    """A normal distribution of the model's parameters."""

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
    1 in each row, this is the textbook model.
    """

    def __init__(self, features: Floats, seen: Floats) -> None:
        self._features = features
        # A row's probability is `_last`, plus `_drops` times the cumulative probabilities.
        self._last = seen[:, -1] + _TINY
        self._drops = -np.diff(seen)

    def _cumulative(self, parameters: Floats) -> tuple[Floats, Floats]:
        at_most = sigmoid(parameters[-CUTS:] - (self._features @ parameters[:-CUTS])[:, None])
        return at_most, self._last + np.einsum("ik,ik->i", self._drops, at_most)

    def log(self, parameters: Floats) -> float:
        return float(np.log(self._cumulative(parameters)[1]).sum())

    def derivatives(self, parameters: Floats) -> tuple[Floats, Floats]:
        """The gradient of `log`, and its Hessian negated."""
        at_most, rows = self._cumulative(parameters)
        slopes = self._drops * at_most * (1 - at_most) / rows[:, None]
        bends = slopes * (1 - 2 * at_most)
        gradients = np.hstack([-self._features * slopes.sum(axis=1)[:, None], slopes])
        mixed = -self._features.T @ bends
        of_weights = self._features.T * bends.sum(axis=1) @ self._features
        bend = np.block([[of_weights, mixed], [mixed.T, np.diag(bends.sum(axis=0))]])
        return gradients.sum(axis=0), gradients.T @ gradients - bend


def _keep_apart(parameters: Floats) -> tuple[float, Floats, Floats]:
    """A log prior that holds the cuts in order, with its gradient and its Hessian negated.

    A level that never occurs would close its gap. The term is 0 while no gap is narrow.
    """
    rows = np.diff(np.eye(len(parameters))[-CUTS:], axis=0) / _NARROW
    gaps = np.minimum(rows @ parameters, 1)
    height = float(np.sum(np.log(gaps) + (1 - gaps) * (3 - gaps) / 2))
    return height, (1 / gaps + gaps - 2) @ rows, rows.T * (1 / gaps**2 - 1) @ rows


def fit(likelihood: Likelihood, prior: Gaussian) -> Fit:
    """Climb from the prior's mean to the posterior's mode, by Newton's method."""
    precision = np.linalg.inv(prior.covariance)

    def log_posterior(parameters: Floats) -> float:
        if np.any(np.diff(parameters[-CUTS:]) <= 0):
            return -np.inf
        offset = parameters - prior.mean
        log_prior = _keep_apart(parameters)[0] - float(offset @ precision @ offset) / 2
        return likelihood.log(parameters) + log_prior

    mode, height = prior.mean, log_posterior(prior.mean)
    for _ in range(100):
        gradient, curvature = likelihood.derivatives(mode)
        _, push, stiffness = _keep_apart(mode)
        gradient = gradient + push - precision @ (mode - prior.mean)
        # Around an outlier the surface can bend upwards, and a plain step would lead downhill.
        bends, axes = np.linalg.eigh(curvature + stiffness + precision)
        step = axes @ (gradient @ axes / np.abs(bends))
        if gradient @ step < 1e-5:
            break
        while (reached := log_posterior(mode + step)) < height:
            step = step / 2
        mode, height = mode + step, reached
    bends, axes = np.linalg.eigh(curvature)  # data never leave us less sure than the prior was
    covariance = np.linalg.inv(axes * bends.clip(0) @ axes.T + precision).astype(np.float64)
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
