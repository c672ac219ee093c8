"""How the distracter changes accuracy: the paper's two pooled logits, and its test of slopes."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, ndtr
from scipy.stats import t as t_law

from modeling.arrays import Floats
from modeling.distracter.trials import SLOPE_RANGE

_FACTORS = {"V₃": "v3", "S₃": "s3", "vague": "vague", "high": "high"}
_FIRST = ("V₃", "vague", "high", "V₃ × vague", "V₃ × high")
_SECOND = ("V₃", "S₃", "high", "V₃ × S₃", "V₃ × high", "S₃ × high")
_COLUMNS = ["term", "estimate", "standardized", "se", "p", "clustered_se", "clustered_p"]


@dataclass(frozen=True)
class Logit:
    title: str
    n: int
    terms: pd.DataFrame
    """Empty if the trials cannot identify the regression."""


@dataclass(frozen=True)
class SlopeTest:
    """A one-sided paired t-test that accuracy rises faster with V₃ for vague distracters."""

    n: int
    vague: float
    precise: float
    t: float
    p: float


def fit_regressions(trials: pd.DataFrame) -> dict[str, Logit]:
    scored = trials.dropna(subset="correct")
    middle = scored[scored["v3"].between(*SLOPE_RANGE)]
    return {
        "regression_1": _logit("Regression 1, for V₃ from 0.2 to 0.8", middle, _FIRST),
        "regression_1_by_person": _logit(
            "Regression 1 with an intercept per person", middle, _FIRST, personal=True
        ),
        "regression_2": _logit("Regression 2, for V₃ up to 1", scored[scored["v3"] <= 1], _SECOND),
        "regression_2_to_0_8": _logit(
            "Regression 2, for V₃ up to 0.8", scored[scored["v3"] <= 0.8], _SECOND
        ),
    }


def _logit(
    title: str, trials: pd.DataFrame, names: tuple[str, ...], *, personal: bool = False
) -> Logit:
    if personal:
        # Someone who is always right has an infinite intercept, and says nothing about slopes.
        trials = trials[trials.groupby("participant")["correct"].transform("nunique") > 1]
    unidentified = Logit(title, len(trials), pd.DataFrame(columns=_COLUMNS))
    if trials["correct"].nunique() < 2:
        return unidentified
    terms = pd.DataFrame(
        {
            name: trials[[_FACTORS[factor] for factor in name.split(" × ")]].prod(axis=1)
            for name in names
        }
    )
    if not personal:
        terms.insert(0, "constant", 1.0)
    person, people = pd.factorize(trials["participant"])
    members = sparse.csr_array((np.ones(len(person)), (np.arange(len(person)), person)))
    x = sparse.csr_array(terms.to_numpy())
    if personal:
        x = sparse.csr_array(sparse.hstack([x, members]))
    y = trials["correct"].to_numpy()
    if (solved := _newton(x, y)) is None:
        return unidentified

    weights, covariance = solved
    shown = slice(terms.shape[1])
    influence = (members.T @ x.multiply((y - expit(x @ weights))[:, None])) @ covariance[:, shown]
    correction = len(people) / (len(people) - 1) if len(people) > 1 else math.nan
    estimate, se = weights[shown], np.sqrt(np.diag(covariance)[shown])
    clustered = np.sqrt(np.square(np.asarray(influence)).sum(axis=0) * correction)
    standardized = estimate * terms.std().replace(0, math.nan).to_numpy()
    columns = (
        terms.columns,
        estimate,
        standardized,
        se,
        _p(estimate, se),
        clustered,
        _p(estimate, clustered),
    )
    return Logit(title, len(y), pd.DataFrame(dict(zip(_COLUMNS, columns, strict=True))))


def _newton(x: "sparse.csr_array[np.float64]", y: Floats) -> tuple[Floats, Floats] | None:
    """Estimates and their covariance. Sparse, since an intercept per person is a column each."""
    weights = np.zeros(x.shape[1])
    for _ in range(25):
        p = expit(np.asarray(x @ weights))
        information = sparse.csr_array(x.T @ x.multiply((p * (1 - p))[:, None])).toarray()
        if np.linalg.matrix_rank(information, hermitian=True) < len(weights):
            break
        step = np.linalg.solve(information, np.asarray(x.T @ (y - p)))
        weights += step
        if np.abs(step).max() < 1e-8:
            return weights, np.linalg.inv(information)
    return None


def _p(estimate: Floats, se: Floats) -> Floats:
    return 2 * ndtr(-np.abs(estimate) / np.where(se > 0, se, math.nan))


def compare_slopes(trials: pd.DataFrame) -> SlopeTest:
    """On the people who met at least two values of V₃ in the range, in both halves."""
    middle = trials[trials["v3"].between(*SLOPE_RANGE)].dropna(subset="correct")
    cells = ["participant", "vagueness"]
    middle = middle[middle.groupby(cells)["v3"].transform("nunique") > 1]
    centred = middle["v3"] - middle.groupby(cells)["v3"].transform("mean")
    sums = (
        middle.assign(xy=centred * middle["correct"], xx=centred**2)
        .groupby(cells)[["xy", "xx"]]
        .sum()
    )
    slopes = (sums["xy"] / sums["xx"]).unstack().reindex(columns=["vague", "precise"]).dropna()
    gain = slopes["vague"] - slopes["precise"]
    t = gain.mean() / gain.std() * math.sqrt(len(gain)) if gain.std() > 0 else math.nan
    return SlopeTest(
        len(gain),
        slopes["vague"].mean(),
        slopes["precise"].mean(),
        t,
        float(t_law.sf(t, len(gain) - 1)),
    )
