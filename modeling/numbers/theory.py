"""Costly precision: how many signals to gather, and where to make them sharp.

The observer minimises ∫ π(x)^a / (n·I₁(x)) dx + λn subject to ∫ √I₁(x) dx ≤ √K, where a is 1 for
estimation and 2 for discrimination.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from modeling.arrays import Floats


@dataclass(frozen=True)
class Prior:
    """Any prior, as a density that is constant within each of many cells."""

    edges: Floats
    density: Floats

    @classmethod
    def of(cls, weights: Floats, low: float, high: float) -> Self:
        """Equal cells from low to high, with probabilities in proportion to the weights."""
        return cls(
            np.linspace(low, high, len(weights) + 1), weights / weights.mean() / (high - low)
        )

    @property
    def centres(self) -> Floats:
        return (self.edges[:-1] + self.edges[1:]) / 2

    @property
    def support(self) -> tuple[float, float]:
        cells = np.flatnonzero(self.density)
        return float(self.edges[cells[0]]), float(self.edges[cells[-1] + 1])

    def at(self, x: Floats) -> Floats:
        cell = np.searchsorted(self.edges[1:-1], x, "right")
        return np.where((x < self.edges[0]) | (x > self.edges[-1]), 0, self.density[cell])


@dataclass(frozen=True)
class Code:
    signals: float
    """n."""
    information: Floats
    """I(x) = n·I₁(x), at the numbers asked for."""
    loss: float
    """The objective, which at the best n is half error and half cost."""


def optimal_code(prior: Prior, x: Floats, a: float, capacity: float, cost: float) -> Code:
    """With J = ∫ π^(a/3) dx: I₁ = K·π^(2a/3)/J², and n = √(J³/(λK))."""
    j = float(prior.density ** (a / 3) @ np.diff(prior.edges))
    return _gather(capacity * prior.at(x) ** (2 * a / 3) / j**2, j**3 / capacity, cost)


def logarithmic_code(prior: Prior, x: Floats, a: float, capacity: float, cost: float) -> Code:
    """The best n if the code must be ln x on the prior's support: I₁ = K/(x²·ln²(x₁/x₀))."""
    low, high = prior.support
    scale = capacity / math.log(high / low) ** 2
    error = float(prior.density**a @ np.diff(prior.edges**3)) / (3 * scale)
    return _gather(np.where((x < low) | (x > high), 0, scale / x**2), error, cost)


def _gather(one_signal: Floats, error: float, cost: float) -> Code:
    """n signals divide one signal's error by n, so error/n + λn is least at n = √(error/λ)."""
    signals = math.sqrt(error / cost)
    return Code(signals, signals * one_signal, 2 * cost * signals)


def predicted_alpha(a: float) -> float:
    """Stretching any prior by w multiplies the imprecision 1/√I by w^((1 + a)/4)."""
    return (1 + a) / 4
