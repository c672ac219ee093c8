"""The lotteries that people bid on in the first visit."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from modeling.lottery.settings import LotterySettings

LOTTERIES = [(high, low) for low in (0, 5, 10) for high in range(low + 5, 61, 5)]


def spread_over(total: int, count: int) -> list[int]:
    """`count` indices evenly spread over `total`, both ends included."""
    return [round(position) for position in np.linspace(0, total - 1, count)]


def valuation_trials(settings: LotterySettings, rng: Generator) -> pd.DataFrame:
    shown = np.array(LOTTERIES)[spread_over(len(LOTTERIES), settings.valuation_trials)]
    high, low = rng.permutation(shown).T
    return pd.DataFrame(
        {
            "trial": range(1, len(shown) + 1),
            "high": high.astype(float),
            "low": low.astype(float),
            "slider_start": rng.integers(low * 10, high * 10, endpoint=True) / 10,
        }
    )
