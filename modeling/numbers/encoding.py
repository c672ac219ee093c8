"""The signal that a number x produces, r ~ Normal(μ(x), s²) with s = ν·w^α, and its search."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Self

import numpy as np

from modeling.arrays import Floats

Encoding = Literal["lin", "log"]
ENCODINGS: dict[Encoding, str] = {"lin": "linear", "log": "logarithmic"}

ESTIMATION_ALPHA = 0.5
CHOICE_ALPHA = 0.75
ALPHA_BOUNDS = (0.0, 2.0)
ALPHA_STARTS = (0.25, 0.5, 1.0)


def encode(numbers: Floats, encoding: Encoding) -> Floats:
    """μ(x)."""
    return np.log(numbers) if encoding == "log" else numbers


def alpha_text(alpha: float) -> str:
    """An exponent as the paper writes it, such as 3/4."""
    return str(Fraction(alpha).limit_denominator(100))


@dataclass(frozen=True)
class NoiseSearch:
    """Where to look for s at the geometric mean width, which unlike ν barely depends on α."""

    bounds: tuple[float, float]
    starts: tuple[float, float]

    @classmethod
    def under(cls, encoding: Encoding, midpoint: float) -> Self:
        if encoding == "lin":
            return cls((0.05, 100), (2, 8))
        low, high = np.clip([2 / midpoint, 8 / midpoint], 0.001, 2)
        return cls((0.001, 2), (low, high))
