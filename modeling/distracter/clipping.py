"""Noisy values that cannot fall below zero, and their sums, as quadrature rules in plain NumPy."""

import math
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


def lattice_rule(values: Floats, sds: Floats, size: int) -> Floats:
    """Many evenly spaced nodes for the sum of each trial's three Y, in the same rows; the last is 0.

    Slow, but unlike a Gauss rule it converges when the denominator is an option's only noise.
    """
    lowest = np.maximum(values - 5.5 * sds, 0)
    step = ((values + 5.5 * sds - lowest).sum(axis=1) / (size - 4))[:, None, None]
    above = lowest[..., None] + step * np.arange(size + 1) - values[..., None]
    noise = np.maximum(sds, 1e-9 * step[..., 0])[..., None]
    z = np.clip(above / noise, -40, 40)
    # Differences of the integrated CDF share each value between two nodes, and so keep the mean.
    integrated = above * ndtr(z) + noise * np.exp(-z * z / 2) / math.sqrt(2 * math.pi)
    masses = np.diff(np.diff(integrated) / step, prepend=0)
    rule = np.zeros((len(values), 3, size + 1))
    rule[:, 0, 1:] = lowest.sum(axis=1, keepdims=True) + step[..., 0] * np.arange(size)
    rule[:, 1, 1:] = np.fft.irfft(np.fft.rfft(masses).prod(axis=1), size).clip(0)
    # What is left on the first node after the atom lies, on average, a third of a step above it.
    rule[:, 1, 0] = ndtr(-values / noise[..., 0]).prod(axis=1, where=values + sds > 0)
    rule[:, 1, 1] -= rule[:, 1, 0]
    rule[:, 0, 1] += (rule[:, 0, 1] == 0) * step[:, 0, 0] / 3
    return rule
