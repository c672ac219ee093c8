"""One person's offers: a block per range."""

from collections.abc import Sequence

import pandas as pd
from numpy.random import Generator

from modeling.numbers.risky.settings import RiskySettings
from modeling.numbers.risky.tables import SIDES
from modeling.numbers.settings import ends
from modeling.numbers.trials import phases, uniform, visit


def risky_trials(settings: RiskySettings, order: Sequence[str], rng: Generator) -> pd.DataFrame:
    rows = phases({"adaptation": settings.adaptation_trials, "main": settings.main_trials})
    places = settings.decimal_places

    def block(name: str) -> pd.DataFrame:
        low, high = ends(settings, f"{name}_sure")
        return rows.assign(
            width=round(float(high - low), places),
            payoff=uniform(ends(settings, f"{name}_payoff"), places, len(rows), rng),
            sure=uniform((low, high), places, len(rows), rng),
            lottery_side=rng.choice(SIDES, len(rows)),
        )

    return visit(map(block, order))
