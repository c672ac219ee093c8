"""Did the manipulations work? Vagueness should widen bids, and time pressure lower accuracy."""

import math
import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import f as f_law
from statsmodels.regression.mixed_linear_model import MixedLM  # type: ignore[import-untyped]

from modeling.distracter.bids import appraise


@dataclass(frozen=True)
class BidChecks:
    spread: pd.DataFrame
    """The mixed models of S on V: goods, term, estimate, se and p."""
    mean_bids: pd.DataFrame
    anova: pd.DataFrame
    certainty_correlation: float
    steady_goods: int
    """Goods whose bids never varied, so that S = 0."""


def describe_goods(bids: pd.DataFrame, trials: pd.DataFrame) -> pd.DataFrame:
    """A row per person and good, marking those that were offered as distracters."""
    keys = ["participant", "item"]
    certainty = bids.reindex(columns=[*keys, "certainty"]).groupby(keys, as_index=False).mean()
    goods = appraise(bids, "participant").merge(certainty, on=keys)
    offered = pd.MultiIndex.from_frame(trials.reindex(columns=["participant", "item_3"]))
    return goods.assign(
        vague=(goods["vagueness"] == "vague").astype(float),
        distracter=pd.MultiIndex.from_frame(goods[keys]).isin(offered),
    )


def check_bids(goods: pd.DataFrame) -> BidChecks:
    subsets = {"all": goods, "distracters": goods[goods["distracter"]]}
    rows = [{"goods": name, **row} for name, own in subsets.items() for row in _spread_model(own)]
    return BidChecks(
        spread=pd.DataFrame(rows, columns=["goods", "term", "estimate", "se", "p"]),
        mean_bids=goods.groupby("vagueness", as_index=False).agg(
            bid=("mean", "mean"), sd=("sd", "mean"), certainty=("certainty", "mean")
        ),
        anova=blocked_anova(goods["mean"], goods[["vague"]], goods["participant"]),
        certainty_correlation=float(goods[["sd", "certainty"]].corr("spearman").to_numpy()[0, 1]),
        steady_goods=int((goods["sd"] == 0).sum()),
    )


def _spread_model(goods: pd.DataFrame) -> list[dict[str, object]]:
    """S on V, vagueness and their product, with a random intercept per person, by REML."""
    value, vague = goods["mean"], goods["vague"]
    terms = pd.DataFrame({"constant": 1.0, "V": value, "vague": vague, "V × vague": value * vague})
    varied = goods["participant"].nunique() > 1 and goods["sd"].nunique() > 1
    if not varied or len(terms) < 8 or np.linalg.matrix_rank(terms) < terms.shape[1]:
        return []
    # It warns whenever people differ little, which leaves the fixed effects sound.
    with warnings.catch_warnings(action="ignore"):
        try:
            fit = MixedLM(goods["sd"], terms, goods["participant"]).fit()
        except np.linalg.LinAlgError:
            return []
        return [
            {
                "term": term,
                "estimate": fit.params[term],
                "se": fit.bse[term],
                "p": fit.pvalues[term],
            }
            for term in terms
        ]


def accuracy_anova(trials: pd.DataFrame) -> pd.DataFrame:
    """Each person's accuracy per condition, on pressure, vagueness and their product."""
    cells = (
        trials.groupby(["participant", "high", "vague"])["correct"].mean().dropna().reset_index()
    )
    high, vague = cells["high"] - 0.5, cells["vague"] - 0.5
    terms = pd.DataFrame({"high": high, "vague": vague, "high × vague": high * vague})
    return blocked_anova(cells["correct"], terms, cells["participant"])


def blocked_anova(
    outcome: "pd.Series[float]", terms: pd.DataFrame, person: "pd.Series[str]"
) -> pd.DataFrame:
    """An F test of each term given the others. Centring within people stands for the blocks."""
    x = (terms - terms.groupby(person).transform("mean")).to_numpy(float)
    y = (outcome - outcome.groupby(person).transform("mean")).to_numpy(float)
    df = len(y) - person.nunique() - x.shape[1]
    effect = f = np.full(x.shape[1], math.nan)
    if df > 0 and np.linalg.matrix_rank(x) == x.shape[1]:
        inverse = np.linalg.inv(x.T @ x)
        effect = inverse @ x.T @ y
        if (variance := ((y - x @ effect) ** 2).sum() / df) > 1e-20:
            f = effect**2 / (variance * np.diag(inverse))
    return pd.DataFrame(
        {"term": terms.columns, "effect": effect, "F": f, "df": max(df, 0), "p": f_law.sf(f, 1, df)}
    )
