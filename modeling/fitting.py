"""Maximum likelihood for every model: bounds, starts, criteria, flags and standard errors."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import fmin_l_bfgs_b

from modeling import criteria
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
    """Search on ln(parameter + offset), so that sum must be positive at the lower bound."""
    offset: float = 0.0


@dataclass(frozen=True)
class Fit:
    estimates: dict[str, float]
    nll: float
    n: int
    flags: tuple[str, ...]

    @property
    def aic(self) -> float:
        return criteria.aic(self.nll, len(self.estimates))

    @property
    def bic(self) -> float:
        return criteria.bic(self.nll, len(self.estimates), self.n)


def maximise(
    likelihood: Likelihood,
    parameters: Sequence[Parameter],
    starts: Iterable[Sequence[float] | Floats],
    *,
    rough: bool = False,
) -> Fit:
    """The best of bounded quasi-Newton searches from each start.

    A `rough` likelihood carries quadrature error, so the search does not chase its last digits.
    """
    logged = np.array([parameter.log for parameter in parameters])
    offsets = np.array([parameter.offset for parameter in parameters])
    limits = np.array([(parameter.lower, parameter.upper) for parameter in parameters]).T
    factr, pgtol, maxls = (2e8, 2e-3, 6) if rough else (1e4, 1e-6, 20)

    def searched(natural: Sequence[float] | Floats) -> Floats:
        point: Floats = np.array(natural, dtype=float) + offsets
        np.log(point, out=point, where=logged)
        return point

    def natural(point: Floats) -> Floats:
        values = point.copy()
        np.exp(point, out=values, where=logged)
        inside: Floats = np.minimum(np.maximum(values - offsets, limits[0]), limits[1])
        return inside

    def objective(point: Floats) -> tuple[float, Floats]:
        values = natural(point)
        log_probability, scores = likelihood(values)
        gradient = -scores.sum(axis=0)
        np.multiply(gradient, values + offsets, out=gradient, where=logged)
        return -log_probability.sum(), gradient

    lower, upper = searched(limits[0]), searched(limits[1])
    bounds = list(zip(lower, upper, strict=True))
    searches = [
        fmin_l_bfgs_b(
            objective, searched(start), bounds=bounds, factr=factr, pgtol=pgtol, maxls=maxls
        )
        for start in starts
    ]
    point, nll, _ = min(searches, key=lambda search: search[1])
    # A logarithm there and back would leave a bound such as 0 a rounding error away.
    values = np.select([point <= lower, point >= upper], list(limits), natural(point))
    estimates = {each.name: float(value) for each, value in zip(parameters, values, strict=True)}
    return Fit(
        estimates, float(nll), len(likelihood(values)[0]), bound_flags(parameters, estimates)
    )


def bound_flags(parameters: Sequence[Parameter], estimates: Mapping[str, float]) -> tuple[str, ...]:
    """A flag for each estimate on a bound, judged on the scale of the search."""

    def distance(parameter: Parameter, bound: float) -> float:
        here, there = estimates[parameter.name] + parameter.offset, bound + parameter.offset
        return abs(float(np.log(here / there)) if parameter.log else here - there)

    return tuple(
        f"{parameter.name} at {side} bound"
        for side in ("lower", "upper")
        for parameter in parameters
        if distance(parameter, getattr(parameter, side)) < _NEAR_BOUND
    )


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
