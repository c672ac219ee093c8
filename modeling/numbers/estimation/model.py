"""The probability of each answer k to each number x, by quadrature over the signal."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from modeling.arrays import Floats
from modeling.numbers.encoding import Encoding, encode
from modeling.numbers.estimation.decoding import posterior_mean

FLOOR = 1e-300
_POINTS = 801
_REACH = 8
# Noise this many times smaller than the gap between neighbours never confuses them.
_UNMISTAKABLE = 40


class Range(NamedTuple):
    low: int
    high: int

    @property
    def width(self) -> int:
        return self.high - self.low

    @property
    def name(self) -> str:
        return f"{self.low}–{self.high}"

    @property
    def numbers(self) -> Floats:
        return np.arange(self.low, self.high + 1.0)


def motor_table(aims: Floats, prior: Range, sigma0: float) -> Floats:
    """Q(k | m), shaped (aims, answers): normal around m, truncated to the range, then rounded."""
    edges = np.clip(np.arange(prior.low - 0.5, prior.high + 1), prior.low, prior.high)
    z = (edges - aims[:, None]) / sigma0
    # Φ is split into a step and a tail, so that far cells keep their digits on both sides.
    above, tail = z > 0, ndtr(-np.abs(z))
    cells = np.diff(above) + np.diff(np.where(above, -tail, tail))
    table: Floats = cells / cells.sum(axis=1, keepdims=True)
    return table


def decoded_signals(prior: Range, encoding: Encoding, noise: float) -> tuple[Floats, Floats]:
    """x*(r) on a grid of signals r, and each number's weights on that grid."""
    numbers = prior.numbers
    codes = encode(numbers, encoding)
    if noise * _UNMISTAKABLE < codes[-1] - codes[-2]:
        return numbers, np.eye(len(numbers))
    first, last = codes[0] - _REACH * noise, codes[-1] + _REACH * noise
    signals = np.linspace(first, last, max(_POINTS, math.ceil(2 * (last - first) / noise) + 1))
    weights = np.exp(-(((signals - codes[:, None]) / noise) ** 2) / 2)
    weights /= weights.sum(axis=1, keepdims=True)
    return posterior_mean(signals, numbers, codes, noise), weights


def answer_table(prior: Range, encoding: Encoding, noise: float, sigma0: float) -> Floats:
    """P(k | x) = ∫ Q(k | x*(r))·Normal(r; μ(x), s²) dr, shaped (numbers, answers)."""
    aims, weights = decoded_signals(prior, encoding, noise)
    return weights @ motor_table(aims, prior, sigma0)


def moments(table: Floats, prior: Range) -> tuple[Floats, Floats]:
    """The mean and variance of the answers to each number."""
    mean = table @ prior.numbers
    return mean, (table * (prior.numbers - mean[:, None]) ** 2).sum(axis=1)
