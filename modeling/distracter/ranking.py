"""Which model describes people best, in sum and one by one, and what each predicts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.distracter.models import Offers
from modeling.distracter.tables import PARAMETER_NAMES

PAPER_MODELS = ("m1", "m2", "m3", "m4", "m5")
LABELS = {
    "m1": "probit",
    "m2": "early noise",
    "m3": "normalization",
    "m4": "early noise and normalization",
    "m5": "m4 with early noise that follows pressure",
    "m4w0": "m4 without normalization",
}
_PAIRS = (("m2", "m1"), ("m3", "m1"), ("m4", "m2"), ("m4", "m3"), ("m5", "m4"), ("m4", "m4w0"))
_CRITERIA = ["nll", "aic", "bic"]


@dataclass(frozen=True)
class Ranking:
    people: int
    lowest_aic: str
    """Of m1–m4, summed over people; the paper's main hypothesis is that this is m4."""
    sums: pd.DataFrame
    differences: pd.DataFrame
    medians: pd.DataFrame


def per_person(fits: pd.DataFrame, criterion: str) -> pd.DataFrame:
    """A column per model."""
    return fits.pivot(index="participant", columns="model", values=criterion)[list(LABELS)]


def rank_models(fits: pd.DataFrame) -> Ranking:
    """`fits` has only rows that were fitted, and at least one person's."""
    by_model = fits.groupby("model")
    sums = by_model[_CRITERIA].sum().loc[list(LABELS)]
    differences = [
        {"models": f"{one} − {other}", **(sums.loc[[one]].sum() - sums.loc[[other]].sum())}
        for one, other in _PAIRS
    ]
    for criterion in ("aic", "bic"):
        best = per_person(fits, criterion)[list(PAPER_MODELS)].idxmin(axis=1).value_counts()
        sums[f"best_by_{criterion}"] = best.reindex(PAPER_MODELS, fill_value=0).astype("Int64")
    return Ranking(
        people=fits["participant"].nunique(),
        lowest_aic=str(sums["aic"].iloc[:4].idxmin()),
        sums=sums.reset_index(),
        differences=pd.DataFrame(differences),
        medians=by_model[list(PARAMETER_NAMES)].median().loc[list(LABELS)].reset_index(),
    )


def predict_accuracy(trials: pd.DataFrame, fits: pd.DataFrame) -> pd.DataFrame:
    """The trials that count towards accuracy, with each model's P(1)/(P(1) + P(2))."""
    people = dict(iter(trials.dropna(subset="correct").groupby("participant")))
    parts = []
    for person, own_fits in fits[fits["model"].isin(PAPER_MODELS)].groupby("participant"):
        if (own := people.get(person)) is None:
            continue
        offers = [Offers.of(own, option) for option in (0, 1)]
        predicted = {}
        for fit in own_fits.to_dict("records"):
            estimates = {name: fit[name] for name in PARAMETER_NAMES}
            better, other = (each.probability(fit["model"], estimates) for each in offers)
            predicted[fit["model"]] = better / np.maximum(better + other, 1e-300)
        parts.append(own.assign(**predicted))
    return (
        pd.concat(parts)
        if parts
        else trials.iloc[:0].reindex(columns=[*trials.columns, *PAPER_MODELS])
    )
