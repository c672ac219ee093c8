"""The tests across people: which model wins, what adapts, and how curvature relates to ρ."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from modeling.comparison import SignedRank, signed_rank
from modeling.lottery.probits import Probit, fit_probits
from modeling.lottery.tables import ENVIRONMENTS

STRONG_BIC = 20
NEAR_LINEAR = 0.05

ADAPTATIONS: dict[str, tuple[str, Literal["greater", "two-sided"]]] = {
    "M": ("uniform", "greater"),
    "median_u": ("uniform", "greater"),
    "alpha": ("pareto", "greater"),
    "r": ("pareto", "greater"),
    "theta_dn": ("pareto", "two-sided"),
    "theta_power": ("pareto", "two-sided"),
}
"""For each quantity, the environment expected to raise it, and the test's alternative."""


@dataclass(frozen=True)
class Comparison:
    """Tests of ΔBIC = BIC_power − BIC_DN in one environment, one in each direction."""

    dn_wins: int
    dn_wins_strongly: int
    dn_better: SignedRank
    power_better: SignedRank


@dataclass(frozen=True)
class Statistics:
    probits: list[Probit]
    comparison: dict[str, Comparison]
    adaptation: dict[str, SignedRank]
    curvature: pd.DataFrame
    medians: pd.DataFrame


def join_estimates(people: pd.DataFrame, fits: pd.DataFrame) -> pd.DataFrame:
    """One row per fitted person and environment, with both models side by side."""
    block = ["participant", "environment"]
    fitted = fits.dropna(subset="nll")
    dn = fitted.loc[fitted["model"] == "dn", [*block, "alpha", "M", "theta", "bic"]]
    power = fitted.loc[fitted["model"] == "power", [*block, "r", "theta", "bic"]]
    both = dn.merge(power, on=block, suffixes=("_dn", "_power"))
    return people.merge(both.assign(delta_bic=both["bic_power"] - both["bic_dn"]), on=block)


def across_environments(estimates: pd.DataFrame, quantity: str) -> pd.DataFrame:
    """A column per environment, for the people who have both."""
    wide = estimates.pivot(index="participant", columns="environment", values=quantity)
    return wide.reindex(columns=list(ENVIRONMENTS)).dropna()


def compute_statistics(trials: pd.DataFrame, estimates: pd.DataFrame, *, pairs: bool) -> Statistics:
    """The probits apply only to choices between `pairs` of lotteries."""
    within = {
        name: own
        for name in ENVIRONMENTS
        if len(own := estimates[estimates["environment"] == name])
    }
    adaptation = {}
    for quantity, (higher, alternative) in ADAPTATIONS.items():
        wide = across_environments(estimates, quantity)
        difference = wide[higher] - wide.drop(columns=higher).iloc[:, 0]
        adaptation[quantity] = signed_rank(difference.to_numpy(float), alternative)
    estimated = ["alpha", "M", "theta_dn", "r", "theta_power"]
    return Statistics(
        probits=fit_probits(trials) if pairs else [],
        comparison={name: _compare(own) for name, own in within.items()},
        adaptation=adaptation,
        curvature=pd.DataFrame(
            [{"environment": name, **_curvature(own)} for name, own in within.items()]
        ),
        medians=pd.DataFrame(
            [{"environment": name, **own[estimated].median()} for name, own in within.items()]
        ),
    )


def _compare(estimates: pd.DataFrame) -> Comparison:
    delta = estimates["delta_bic"].to_numpy()
    wins, strong_wins = int((delta > 0).sum()), int((delta > STRONG_BIC).sum())
    return Comparison(wins, strong_wins, signed_rank(delta, "greater"), signed_rank(delta, "less"))


def _curvature(estimates: pd.DataFrame) -> dict[str, float]:
    errors = estimates[["alpha", "r"]].sub(1 / estimates["rho"], axis=0)
    return {
        "rmse_alpha": float(np.sqrt((errors["alpha"] ** 2).mean())),
        "rmse_r": float(np.sqrt((errors["r"] ** 2).mean())),
        "near_linear_r": int(((estimates["r"] - 1).abs() <= NEAR_LINEAR).sum()),
    }
