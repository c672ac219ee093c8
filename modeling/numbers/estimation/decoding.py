"""From a signal back to a number."""

import numpy as np

from modeling.arrays import Floats


def posterior_mean(signals: Floats, numbers: Floats, codes: Floats, noise: float) -> Floats:
    """x*(r) = Σ j·e_j / Σ e_j over equally likely numbers j, whose codes are μ(j)."""
    exponents = -(((signals - codes[:, None]) / noise) ** 2) / 2
    weights = np.exp(exponents - exponents.max(axis=0))
    means: Floats = numbers @ weights / weights.sum(axis=0)
    return means.clip(numbers[0], numbers[-1])
