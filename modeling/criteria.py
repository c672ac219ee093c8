"""Information criteria, for k free parameters and n trials."""

import math


def aic(nll: float, k: int) -> float:
    return 2 * k + 2 * nll


def bic(nll: float, k: int, n: int) -> float:
    return k * math.log(n) + 2 * nll
