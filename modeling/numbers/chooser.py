"""How a simulated person chooses between two options, in discrimination and risky choice."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from modeling.arrays import Booleans, Floats


def picks_first(
    first: Floats, second: Floats, noise: Floats, eta: float, rng: Generator
) -> Booleans:
    """Each code gives a signal and the larger wins, except on a lapse, when a coin decides."""
    attentive = rng.normal(first, noise) > rng.normal(second, noise)
    lapses, coins = rng.random((2, len(first)))
    return np.where(lapses < eta, coins < 0.5, attentive)


def as_answers(trials: pd.DataFrame, first: Booleans, names: tuple[str, ...]) -> pd.DataFrame:
    return pd.DataFrame({"choice": np.where(first, *names)}, trials.index, dtype=object)
