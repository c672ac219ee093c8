"""Every statistic of the distracter study, computed once."""

from dataclasses import dataclass

import pandas as pd

from modeling.distracter.checks import BidChecks, accuracy_anova, check_bids, describe_goods
from modeling.distracter.ranking import Ranking, rank_models
from modeling.distracter.regressions import Logit, SlopeTest, compare_slopes, fit_regressions
from modeling.distracter.trials import average, describe, score_trials


@dataclass(frozen=True)
class Statistics:
    models: Ranking | None
    """None if nobody could be fitted."""
    bids: BidChecks | None
    """None without a table of bids."""
    by_pressure: pd.DataFrame
    by_vagueness: pd.DataFrame
    accuracy_anova: pd.DataFrame
    regressions: dict[str, Logit]
    slopes: SlopeTest


@dataclass(frozen=True)
class Outcomes:
    trials: pd.DataFrame
    goods: pd.DataFrame | None
    fits: pd.DataFrame
    """Only the rows that were fitted."""
    statistics: Statistics


def compute_outcomes(
    choices: pd.DataFrame, bids: pd.DataFrame | None, fits: pd.DataFrame
) -> Outcomes:
    trials, fitted = score_trials(choices), fits.dropna(subset="nll")
    goods = None if bids is None else describe_goods(bids, trials)
    statistics = Statistics(
        models=rank_models(fitted) if len(fitted) else None,
        bids=None if goods is None else check_bids(goods),
        by_pressure=average(describe(trials, "time_pressure")),
        by_vagueness=average(describe(trials, "vagueness")),
        accuracy_anova=accuracy_anova(trials),
        regressions=fit_regressions(trials),
        slopes=compare_slopes(trials),
    )
    return Outcomes(trials, goods, fitted, statistics)
