"""The report's table of contents: which tables and figures appear where, and their captions."""

from functools import partial

import pandas as pd

from modeling.numbers.encoding import ENCODINGS
from modeling.numbers.estimation import figures
from modeling.numbers.estimation.outcomes import Outcomes
from modeling.numbers.estimation.predictions import motor_noises, predicted_answers
from modeling.numbers.estimation.variants import MotorOnly, Variant
from modeling.numbers.selection import fit_tables
from modeling.results import Figure, ResultTable, Section

_TITLES = {
    "by_range": "Variance of excursions per range (E2)",
    "by_bin": "Variance of excursions per bin (E2)",
    "by_number": "Answers to each number (E1)",
    "bin_tests": "Levene tests of the central bin against the higher ones (E3)",
    "range_tests": "Levene tests across ranges, at each number that they share (E3)",
    "wide_predictions": "The widest range's variance, predicted from the other two (E4)",
    "errors": "Mean absolute error, and its share of the width (E5)",
    "half_tests": "Levene tests of the first half against the second (E8)",
    "halves_by_range": "Variance of excursions per range and half (E8)",
    "halves_by_bin": "Variance of excursions per bin and half (E8)",
    "halves_by_number": "Answers to each number, per half (E8)",
}


def sections(outcomes: Outcomes) -> list[Section]:
    signal = {
        name.capitalize(): predicted_answers(
            next(
                each
                for each in outcomes.models
                if isinstance(each.variant, Variant) and each.encoding == encoding
            )
        )
        for encoding, name in reversed(ENCODINGS.items())
    }
    return [_spread(outcomes, signal["Logarithmic"]), _models(outcomes, signal), _halves(outcomes)]


def _tables(outcomes: Outcomes, *, halves: bool) -> list[ResultTable]:
    return [
        ResultTable(name, title, outcomes.tables[name])
        for name, title in _TITLES.items()
        if len(outcomes.tables[name]) and ("E8" in title) == halves
    ]


def _spread(outcomes: Outcomes, model: pd.DataFrame) -> Section:
    return Section(
        "The spread of answers",
        "An excursion is an answer less the mean answer to that number in that range. If α = 1/2, "
        "its variance rises in a straight line with the width w; if α = 1, with w². Where each "
        "number has only a few answers, their mean lies close to them and excursions run small.",
        (
            Figure(
                "1ab_task",
                "Figure 1a, b. The task",
                "Every number in a range is equally likely, and people are told so.",
                partial(figures.task, outcomes.trials.drop_duplicates("range")),
            ),
            Figure(
                "1c_spread",
                "Figure 1c. SD of answers against the number shown",
                "Faint dots are single numbers, and large ones are bins with ±2 standard errors.",
                partial(figures.spread, outcomes.tables, model),
            ),
            Figure(
                "1df_growth",
                "Figure 1d–f. How variance and error grow with the width",
                "In (d) the line runs through the two narrowest ranges. Bars are ±2 standard errors.",
                partial(figures.growth, outcomes.tables),
            ),
            *_tables(outcomes, halves=False),
        ),
    )


def _models(outcomes: Outcomes, signal: dict[str, pd.DataFrame]) -> Section:
    fitted = {each.variant: each for each in outcomes.models}
    motor = {
        name: predicted_answers(fitted[variant])
        for name, variant in (
            ("Motor, one σ₀", MotorOnly("shared", per_range=False)),
            ("Motor, σ₀ per range", MotorOnly("shared", per_range=True)),
        )
        if variant in fitted
    }
    own = fitted.get(MotorOnly("individual", True)) or fitted[MotorOnly("individual", False)]
    omitted = (
        " Variants that these data cannot tell apart are left out: α needs two widths, and where "
        "people have their own ν or α, two widths from the same person."
        if Variant("lin", "individual") not in fitted
        else ""
    )
    return Section(
        "Models",
        "A number gives a signal with noise s = ν·w^α. The person aims at the posterior mean, and "
        "misses it by motor noise σ₀. Motor-only models have no noise in the signal." + omitted,
        (
            Figure(
                "4ac_models",
                "Figure 4a–c. The models against the data",
                "Dots are the data, coloured by range as above. Each encoding shows its best "
                "variant by BIC; the motor-only models are shared by everyone.",
                partial(figures.models, outcomes.tables, signal, motor),
            ),
            Figure(
                "4d_motor_noise",
                "Figure 4d. Each person's σ₀ per range, if all error were motor noise",
                "A hand that is as steady in every range would give curves that coincide.",
                partial(figures.motor_noise, motor_noises(own)),
            ),
            *fit_tables(
                outcomes.joint,
                outcomes.fits,
                "E6. A parameter that each person has their own of is shown by its median.",
            ),
        ),
    )


def _halves(outcomes: Outcomes) -> Section:
    return Section(
        "First and second halves",
        "If people were still learning or tiring, the halves of each range's trials would differ.",
        (
            Figure(
                "9_halves",
                "Figure 9. The spread of answers in each half",
                "The first half is solid and filled; the second is dashed and open.",
                partial(figures.halves, outcomes.tables),
            ),
            *_tables(outcomes, halves=True),
        ),
    )
