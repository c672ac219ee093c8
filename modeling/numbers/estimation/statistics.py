"""What the answers show without a model: their spread, and how it grows with the range (E1–E5, E8)."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from modeling.arrays import Floats
from modeling.numbers.significance import holm, levene

_RANGE = ["width", "range"]
_CENTRAL_BIN = 3


def bin_of(number: Floats, midpoint: Floats, width: Floats) -> Floats:
    """Five bins of w/5 + 1 numbers around the midpoint, the outer two cut short by the range."""
    return _CENTRAL_BIN + np.round((number - midpoint) / (width / 5 + 1))


def with_excursions(trials: pd.DataFrame, *within: str) -> pd.DataFrame:
    """An excursion is an answer less the mean answer to that number in that range."""
    rows = trials.astype({"number": int, "estimate": float})
    means = rows.groupby(["range", *within, "number"])["estimate"].transform("mean")
    bins = bin_of(*rows[["number", "midpoint", "width"]].to_numpy(float).T)
    return rows.assign(excursion=rows["estimate"] - means, bin=bins.astype(int))


def by_number(trials: pd.DataFrame, *within: str) -> pd.DataFrame:
    answers = trials.groupby([*_RANGE, *within, "number"])["estimate"]
    rows = answers.agg(n="size", mean="mean", sd="std").reset_index()
    return rows.assign(sd_se=_sd_error(rows), cv=rows["sd"] / rows["mean"])


def excursion_variances(trials: pd.DataFrame, *within: str) -> pd.DataFrame:
    groups = trials.groupby([*_RANGE, *within])
    rows = groups.agg(
        lowest=("number", "min"),
        highest=("number", "max"),
        number=("number", "mean"),
        n=("excursion", "size"),
        variance=("excursion", "var"),
        sd=("excursion", "std"),
    ).reset_index()
    return rows.assign(sd_se=_sd_error(rows), variance_se=2 * rows["sd"] * _sd_error(rows))


def _sd_error(rows: pd.DataFrame) -> "pd.Series[float]":
    return rows["sd"] / (2 * (rows["n"] - 1)) ** 0.5


def errors(trials: pd.DataFrame) -> pd.DataFrame:
    sizes = trials.assign(error=(trials["estimate"] - trials["number"]).abs())
    rows = sizes.groupby(_RANGE)["error"].agg(absolute="mean", absolute_se="sem").reset_index()
    return rows.assign(
        relative=rows["absolute"] / rows["width"], relative_se=rows["absolute_se"] / rows["width"]
    )


def _excursions(trials: pd.DataFrame, column: str, *values: object) -> Iterator[Floats]:
    return (trials["excursion"].to_numpy()[trials[column].to_numpy() == each] for each in values)


def bin_tests(trials: pd.DataFrame) -> pd.DataFrame:
    """Is the spread at the centre of a range the same as towards its top?"""
    return pd.DataFrame(
        {"range": name}
        | {
            f"p_bins_3_and_{other}": levene(*_excursions(own, "bin", _CENTRAL_BIN, other))
            for other in (4, 5)
        }
        for name, own in trials.groupby("range", sort=False)
    )


def range_tests(trials: pd.DataFrame) -> pd.DataFrame:
    """For each number that every range has: is its spread the same in all of them?"""
    ranges = trials["range"].unique()
    common = trials[trials["number"].between(trials["prior_min"].max(), trials["prior_max"].min())]
    tests = [
        (number, levene(*_excursions(own, "range", *ranges)))
        for number, own in common.groupby("number")
    ]
    return pd.DataFrame(tests, columns=["number", "p"]).dropna()


def half_tests(halves: pd.DataFrame) -> pd.DataFrame:
    groups = halves.groupby([*_RANGE, "bin"])
    p = np.array([levene(*_excursions(own, "half", 1, 2)) for _, own in groups])
    return groups.size().reset_index(name="n").assign(p=p, p_holm=holm(p))


def wide_predictions(numbers: pd.DataFrame, bins: pd.DataFrame) -> pd.DataFrame:
    """The widest range's variance from the other two, if variance is affine in w or in w²."""
    widths = sorted(bins["width"].unique())
    if len(widths) != 3 or bins["range"].nunique() != 3:
        return pd.DataFrame()
    narrowest = numbers.loc[numbers["width"] == widths[0], "range"].iloc[0]
    centre = sum(map(int, narrowest.split("–"))) // 2
    at_centre = numbers[numbers["number"] == centre]
    places = pd.concat(
        [
            bins.assign(where="bin " + bins["bin"].astype(str)),
            at_centre.assign(where=f"x = {centre}", variance=at_centre["sd"] ** 2),
        ]
    )
    wide = places.pivot(index="where", columns="width")
    narrow, medium, observed = (wide["variance"][width] for width in widths)
    rows = pd.DataFrame({"number": wide["number"][widths[2]], "variance": observed})
    for name, power in (("affine_in_w", 1), ("affine_in_w_squared", 2)):
        first, second, third = np.power(widths, power)
        rows[name] = medium + (medium - narrow) * (third - second) / (second - first)
    return rows.astype(float).reset_index()
