"""The values u that each environment offers, before they are turned into payoffs."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator
from scipy.integrate import quad
from scipy.special import betaincinv
from scipy.stats import qmc

from modeling.arrays import Floats
from modeling.errors import InputError
from modeling.lottery.tables import MAX_PAYOFF
from modeling.lottery.valuations import spread_over

LEVELS = 40
MOMENT_TOLERANCE = 0.02
_SCRAMBLES = 2000


def uniform_levels(rho: float) -> Floats:
    return np.linspace(1, MAX_PAYOFF**rho, LEVELS)


def uniform_values(rho: float, trials: int, options: int, rng: Generator) -> Floats:
    """An independent shuffle per option of equally many copies of each level."""
    copies, rest = divmod(trials, LEVELS)
    column = uniform_levels(rho)[[*range(LEVELS)] * copies + spread_over(LEVELS, rest)]
    return np.column_stack([rng.permutation(column) for _ in range(options)])


@dataclass(frozen=True)
class TruncatedPareto:
    """Pareto type III with shape 3 in `options` dimensions, given that no value exceeds U.

    With t = (u/σ)³ the values are t_k = E_k/Z, for independent unit exponentials E_k and Z.
    """

    rho: float
    options: int = 2

    @property
    def ceiling(self) -> float:
        return float(MAX_PAYOFF**self.rho)

    @property
    def sigma(self) -> float:
        """The scale at which the untruncated mean equals the uniform environment's."""
        return (1 + self.ceiling) / 2 / (math.gamma(2 / 3) * math.gamma(4 / 3))

    @property
    def limit(self) -> float:
        """T, the ceiling on the scale of t."""
        return (self.ceiling / self.sigma) ** 3

    def mass(self, t: float) -> float:
        """P(t₁ ≤ t and every other t_k ≤ T), by inclusion and exclusion of the survival function."""
        others, limit = self.options - 1, self.limit
        return float(
            sum(
                (-1) ** j * math.comb(others, j) * (1 / (1 + j * limit) - 1 / (1 + j * limit + t))
                for j in range(others + 1)
            )
        )

    @cached_property
    def moments(self) -> tuple[float, float]:
        """The mean and SD of one value."""
        whole, top = self.mass(self.limit), self.ceiling / self.sigma

        def survival(x: float) -> float:
            return 1 - self.mass(x**3) / whole

        mean = quad(survival, 0, top)[0]
        square = quad(lambda x: 2 * x * survival(x), 0, top)[0]
        return self.sigma * mean, self.sigma * math.sqrt(square - mean**2)

    def sample(self, count: int, rng: Generator) -> Floats:
        """Values (count, options) from freshly scrambled Halton points."""
        t = self._pairs(count, rng) if self.options == 2 else self._groups(count, rng)
        values: Floats = np.minimum(self.sigma * np.cbrt(t), self.ceiling)
        return values

    def _pairs(self, count: int, rng: Generator) -> Floats:
        """Inverts the marginal law of t₁, then the law of t₂ given t₁."""
        q1, q2 = qmc.Halton(2, rng=rng).random(count).T
        limit = self.limit
        c = limit / (1 + limit) - q1 * self.mass(limit)
        t1 = (np.sqrt(limit**2 + 4 * limit / c) - limit - 2) / 2
        g = 1 - ((1 + t1) / (1 + t1 + limit)) ** 2
        return np.column_stack([t1, (1 + t1) * ((1 - q2 * g) ** -0.5 - 1)])

    def _groups(self, count: int, rng: Generator) -> Floats:
        """Inverts the law of Z, then draws each E_k given that it is at most ZT.

        Given that all n values are at most T, exp(−ZT) follows Beta(1/T, n + 1).
        """
        points = qmc.Halton(self.options + 1, rng=rng).random(count)
        beyond = betaincinv(1 / self.limit, self.options + 1, points[:, :1])
        t: Floats = self.limit * np.log1p(-points[:, 1:] * (1 - beyond)) / np.log(beyond)
        return t

    def mismatch(self, values: Floats) -> Floats:
        """Per column, the larger gap of its mean and SD from the law's, as a share of the mean."""
        mean, sd = self.moments
        gaps = np.abs(values.mean(axis=0) - mean), np.abs(values.std(axis=0, ddof=1) - sd)
        mismatch: Floats = np.maximum(*gaps) / mean
        return mismatch


def pareto_values(rho: float, trials: int, options: int, rng: Generator) -> Floats:
    """Pareto values with the law's mean and SD, to within 2% of the mean.

    Pairs must match on each side. Groups of six must match as a whole, which short blocks can.
    """
    law = TruncatedPareto(rho, options)
    for _ in range(_SCRAMBLES):
        values = law.sample(trials, rng)
        if law.mismatch(values if options == 2 else values.ravel()).max() <= MOMENT_TOLERANCE:
            return values
    raise InputError(f"No set of {trials} trials matched the Pareto law; use more main_trials.")
