"""One person's clouds: a block per range, each with its three phases."""

from collections.abc import Sequence

import pandas as pd
from numpy.random import Generator

from modeling.numbers.estimation.settings import EstimationSettings
from modeling.numbers.settings import ends
from modeling.numbers.trials import phases, visit


def estimation_trials(
    settings: EstimationSettings, order: Sequence[str], rng: Generator
) -> pd.DataFrame:
    rows = phases(
        {
            "learning": settings.learning_trials,
            "feedback": settings.feedback_trials,
            "main": settings.main_trials,
        }
    )
    return visit(
        rows.assign(
            prior_min=low,
            prior_max=high,
            number=rng.integers(int(low), int(high), len(rows), endpoint=True),
            cloud_seed=rng.integers(2**31, size=len(rows)),
        )
        for low, high in (ends(settings, name) for name in order)
    )
