"""Probits of choosing the lottery with the higher u: the paper's Tables 1 and S3."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import log_ndtr, ndtr, xlogy

from modeling.arrays import Floats
from modeling.fitting import Parameter, clustered_covariance, maximise

WINDOWS = ((9, 42, 0.1), (9, 42, 0.05), (12, 39, 0.1), (12, 39, 0.05))
"""The range that both EVs must lie in, and how near u₁/u₂ must be to 1 to count as close."""


@dataclass(frozen=True)
class Probit:
    name: str
    n: int
    mcfadden_r2: float
    terms: pd.DataFrame
    """term, estimate, se and p; empty if the trials cannot identify the regression."""


def fit_probits(trials: pd.DataFrame) -> list[Probit]:
    """D is |u₁ − u₂|, P marks the Pareto environment and N marks close values."""
    distance = (trials["u_1"] - trials["u_2"]).abs()
    pareto = (trials["environment"] == "pareto").astype(float)
    base = pd.DataFrame({"constant": 1.0, "D": distance, "P": pareto, "D×P": distance * pareto})
    probits = [_probit("all trials", base, trials)]
    for lowest, highest, band in WINDOWS:
        expected = trials[["ev_1", "ev_2"]]
        inside = ((expected > lowest) & (expected < highest)).all(axis=1)
        close = (trials["u_1"] / trials["u_2"]).between(1 - band, 1 + band, inclusive="neither")
        terms = base.assign(**{"N": close.astype(float), "N×P": close * pareto})
        probits.append(_probit(f"${lowest}–{highest}, ±{band}", terms[inside], trials[inside]))
    return probits


def _probit(name: str, terms: pd.DataFrame, trials: pd.DataFrame) -> Probit:
    if trials["environment"].nunique() == 1:
        terms = terms.drop(columns=["P", "D×P", "N×P"], errors="ignore")
    terms = terms.loc[:, terms.any()]
    right = trials["higher"].to_numpy(bool)
    unidentified = Probit(
        name, len(trials), math.nan, pd.DataFrame(columns=["term", "estimate", "se", "p"])
    )
    if right.all() or not right.any():
        return unidentified
    # D runs into the thousands, so the search sees every term at a size of 1.
    sizes = np.sqrt((terms.to_numpy() ** 2).mean(axis=0))
    signed = np.asfortranarray(terms.to_numpy() / sizes * np.where(right, 1, -1)[:, None])
    if np.linalg.matrix_rank(signed) < len(sizes):
        return unidentified

    def likelihood(weights: Floats) -> tuple[Floats, Floats]:
        index = signed @ weights
        log_probability = log_ndtr(index)
        slope = np.exp(-(index**2) / 2 - log_probability) / math.sqrt(2 * math.pi)
        return log_probability, slope[:, None] * signed

    fit = maximise(likelihood, [Parameter(term) for term in terms.columns], [np.zeros(len(sizes))])
    covariance = clustered_covariance(likelihood, fit, pd.factorize(trials["participant"])[0])
    estimate, se = (
        np.array(list(fit.estimates.values())) / sizes,
        np.sqrt(np.diag(covariance)) / sizes,
    )
    counts = np.bincount(right)
    table = pd.DataFrame({"term": terms.columns, "estimate": estimate, "se": se})
    table["p"] = 2 * ndtr(-(table["estimate"] / table["se"]).abs())
    return Probit(name, fit.n, 1 + fit.nll / xlogy(counts, counts / fit.n).sum(), table)
