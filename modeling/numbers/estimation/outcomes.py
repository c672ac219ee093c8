"""Everything that the estimation study computes across people."""

from dataclasses import dataclass

import pandas as pd

from modeling.numbers.estimation import statistics
from modeling.numbers.estimation.fits import Answers, Fitted
from modeling.numbers.estimation.surfaces import blocks_of
from modeling.numbers.estimation.variants import Variant
from modeling.numbers.exponent import Exponent
from modeling.numbers.selection import Encoders, joint_fits, select_encoding


@dataclass(frozen=True)
class Outcomes:
    trials: pd.DataFrame
    fits: pd.DataFrame
    joint: pd.DataFrame
    models: list[Fitted]
    """Lowest BIC first."""
    alpha: Exponent | None
    encoders: Encoders | None
    tables: dict[str, pd.DataFrame]


def compute_outcomes(trials: pd.DataFrame, fits: pd.DataFrame) -> Outcomes:
    answers = Answers(blocks_of(trials))
    fitted = answers.fit_all()
    joint = joint_fits([each.row() for each in fitted])
    models = [fitted[index] for index in joint["bic"].argsort(kind="stable")]
    free = [
        each
        for each in models
        if isinstance(each.variant, Variant) and each.variant.alpha == "shared"
    ]
    alpha = answers.exponent(free[0]) if free else None
    return Outcomes(trials, fits, joint, models, alpha, select_encoding(fits), describe(trials))


def describe(trials: pd.DataFrame) -> dict[str, pd.DataFrame]:
    whole, halves = statistics.with_excursions(trials), statistics.with_excursions(trials, "half")
    numbers, bins = statistics.by_number(whole), statistics.excursion_variances(whole, "bin")
    return {
        "by_number": numbers,
        "by_bin": bins,
        "by_range": statistics.excursion_variances(whole).drop(columns="number"),
        "bin_tests": statistics.bin_tests(whole),
        "range_tests": statistics.range_tests(whole),
        "wide_predictions": statistics.wide_predictions(numbers, bins),
        "errors": statistics.errors(whole),
        "halves_by_number": statistics.by_number(halves, "half"),
        "halves_by_bin": statistics.excursion_variances(halves, "half", "bin"),
        "halves_by_range": statistics.excursion_variances(halves, "half").drop(columns="number"),
        "half_tests": statistics.half_tests(halves),
    }
