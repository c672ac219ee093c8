"""A noisy value that cannot fall below zero, as a quadrature rule."""

from functools import cache

import numpy as np
from scipy.special import ndtr, ndtri

from modeling.arrays import Floats


@cache
def hermite(size: int) -> tuple[Floats, Floats]:
    """The Gauss rule of the standard normal."""
    z, weights = np.polynomial.hermite_e.hermegauss(size)
    return z, weights / weights.sum()


def clipped_rule(values: Floats, sds: Floats, size: int) -> Floats:
    """Y = max(0, V + sN) for each good: an atom at 0, then Gauss–Hermite nodes mapped onto the rest.

    A good's three rows are the nodes, their masses, and s·dY/ds at each.
    """
    z, weights = hermite(size)
    a = np.minimum(values / np.maximum(sds, 1e-300), 40)[:, None]
    noise = -sds[:, None] * ndtri(ndtr(a) * ndtr(-z))
    rule = np.zeros((len(values), 3, size + 1))
    rule[:, 0, 1:] = np.maximum(values[:, None] + noise, 0)
    rule[:, 1, :1] = ndtr(-a)
    rule[:, 1, 1:] = ndtr(a) * weights
    rule[:, 2, 1:] = noise
    return rule
