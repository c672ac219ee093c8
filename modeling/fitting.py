"""Maximum likelihood for every model: bounds, starts, criteria, flags and standard errors."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import fmin_l_bfgs_b

from modeling.arrays import Floats, Integers

Likelihood = Callable[[Floats], tuple[Floats, Floats]]
"""Parameters in; each trial's log probability (n,) and its gradient (n, k) out."""

_NEAR_BOUND = 1e-4


@dataclass(frozen=True)
class Parameter:
    name: str
    lower: float = -math.inf
    upper: float = math.inf
    log: bool = False
    """Search on the logarithm, which needs a positive lower bound."""


@dataclass(frozen=True)
class Fit:
    estimates: dict[str, float]
    nll: float
    n: int
    flags: tuple[str, ...]

    @property
    def aic(self) -> float:
        return 2 * len(self.estimates) + 2 * self.nll

    @property
    def bic(self) -> float:
        return len(self.estimates) * math.log(self.n) + 2 * self.nll


def maximise(
    likelihood: Likelihood,
    parameters: Sequence[Parameter],
    starts: Iterable[Sequence[float] | Floats],
) -> Fit:
    """The best of bounded quasi-Newton searches from each start."""
    logged = np.array([parameter.log for parameter in parameters])

    def searched(natural: Sequence[float] | Floats) -> Floats:
        point = np.array(natural, dtype=float)
        np.log(point, out=point, where=logged)
        return point

    def natural(point: Floats) -> Floats:
        values = point.copy()
        np.exp(point, out=values, where=logged)
        return values

    def objective(point: Floats) -> tuple[float, Floats]:
        values = natural(point)
        log_probability, scores = likelihood(values)
        gradient = -scores.sum(axis=0)
        return -log_probability.sum(), np.multiply(gradient, values, out=gradient, where=logged)

    lower = searched([parameter.lower for parameter in parameters])
    upper = searched([parameter.upper for parameter in parameters])
    bounds = list(zip(lower, upper, strict=True))
    searches = [
        fmin_l_bfgs_b(objective, searched(start), bounds=bounds, factr=1e4, pgtol=1e-6)
        for start in starts
    ]
    point, nll, _ = min(searches, key=lambda search: search[1])
    flags = [
        f"{parameter.name} at {side} bound"
        for side, bound in (("lower", lower), ("upper", upper))
        for parameter, distance in zip(parameters, np.abs(point - bound), strict=True)
        if distance < _NEAR_BOUND
    ]
    values = natural(point)
    estimates = {each.name: float(value) for each, value in zip(parameters, values, strict=True)}
    return Fit(estimates, float(nll), len(likelihood(values)[0]), tuple(flags))


def clustered_covariance(likelihood: Likelihood, fit: Fit, clusters: Integers) -> Floats:
    """H⁻¹(Σ g gᵀ)H⁻¹·G/(G−1), for observed information H and each cluster's summed score g.

    Clusters are numbered from 0. All NaN for a single cluster, or where H is singular.
    """
    values = np.array(list(fit.estimates.values()))
    # Steps are relative for the positive parameters, whose sizes differ by orders of magnitude.
    steps = np.where(values > 0, values, 1.0) * 1e-4
    information = np.array(
        [
            (likelihood(values - step)[1] - likelihood(values + step)[1]).sum(axis=0) / (2 * size)
            for step, size in zip(np.diag(steps), steps, strict=True)
        ]
    )
    scaled = (information + information.T) / 2 * np.outer(steps, steps)
    count = len(np.unique(clusters))
    if count < 2 or not np.isfinite(scaled).all() or np.linalg.eigvalsh(scaled)[0] <= 0:
        return np.full_like(information, np.nan)
    inverse = np.linalg.inv(scaled) * np.outer(steps, steps)
    summed = np.array([np.bincount(clusters, score) for score in likelihood(values)[1].T])
    influence = inverse @ summed
    covariance: Floats = influence @ influence.T * count / (count - 1)
    return covariance
