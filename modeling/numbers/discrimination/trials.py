"""One person's sequences of red and blue numbers."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from modeling.numbers.discrimination.settings import DiscriminationSettings
from modeling.numbers.discrimination.tables import COLOURS
from modeling.numbers.settings import ends
from modeling.numbers.trials import phases, uniform, visit

NUMBERS_SHOWN = 10


def discrimination_trials(
    settings: DiscriminationSettings, condition: str, rng: Generator
) -> pd.DataFrame:
    rows = phases(
        {
            "watch": settings.watch_trials,
            "practice": settings.practice_trials,
            "main": settings.main_trials,
        }
    )
    (low, high), places = ends(settings, condition), settings.decimal_places
    shown = uniform((low, high), places, (len(rows), NUMBERS_SHOWN), rng)
    red_first = rng.random(len(rows)) < 0.5
    # An average of five needs one more place; rounding to it keeps equal averages equal.
    first, second = (shown[:, start::2].mean(axis=1).round(places + 1) for start in (0, 1))
    block = rows.assign(
        prior_min=low,
        prior_max=high,
        red_mean=np.where(red_first, first, second),
        blue_mean=np.where(red_first, second, first),
        numbers=[" ".join(f"{number:.{places}f}" for number in row) for row in shown.tolist()],
        first_colour=np.where(red_first, *COLOURS),
    )
    return visit([block])
