"""Every statistic of the lottery study, computed once for each number of options in the data."""

from dataclasses import dataclass

import pandas as pd

from modeling.lottery.pooled import fit_pooled
from modeling.lottery.statistics import Statistics, compute_statistics, join_estimates
from modeling.lottery.trials import describe_environments, describe_people, score_trials


@dataclass(frozen=True)
class Outcomes:
    options: int
    trials: pd.DataFrame
    people: pd.DataFrame
    environments: pd.DataFrame
    fits: pd.DataFrame
    estimates: pd.DataFrame
    statistics: Statistics
    without_reset: Statistics | None
    """Without the people whose ρ was reset; None unless the data has both kinds of people."""
    pooled: pd.DataFrame | None
    """None for six options: the paper's pooled model is defined for pairs."""


def compute_outcomes(options: int, choices: pd.DataFrame, fits: pd.DataFrame) -> Outcomes:
    pairs = options == 2
    trials = score_trials(choices)
    people = describe_people(trials)
    fits = fits[fits["options"] == options]
    estimates = join_estimates(people, fits)

    without_reset = None
    if "rho_reset" in trials:
        reset = trials.loc[trials["rho_reset"].fillna(False), "participant"].unique()
        if 0 < len(reset) < trials["participant"].nunique():
            others = [rows[~rows["participant"].isin(reset)] for rows in (trials, estimates)]
            without_reset = compute_statistics(others[0], others[1], pairs=pairs)
    return Outcomes(
        options=options,
        trials=trials,
        people=people,
        environments=describe_environments(people),
        fits=fits,
        estimates=estimates,
        statistics=compute_statistics(trials, estimates, pairs=pairs),
        without_reset=without_reset,
        pooled=fit_pooled(trials) if pairs else None,
    )
