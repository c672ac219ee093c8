"""The report's table of contents: which tables and figures appear where, and their captions."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from modeling.distracter.checks import BidChecks
from modeling.distracter.figures import bids, choices, estimates
from modeling.distracter.outcomes import Outcomes
from modeling.distracter.ranking import LABELS, PAPER_MODELS, Ranking, per_person, predict_accuracy
from modeling.distracter.regressions import Logit
from modeling.distracter.trials import describe
from modeling.results import Figure, ResultTable, Section


def data_sections(outcomes: Outcomes) -> Iterator[Section]:
    statistics = outcomes.statistics
    if statistics.models:
        yield _comparison(outcomes, statistics.models)
    yield _context(outcomes)
    yield _pressure(outcomes)
    if statistics.bids and outcomes.goods is not None:
        yield _bids(outcomes.goods, statistics.bids)


def _comparison(outcomes: Outcomes, ranking: Ranking) -> Section:
    predicted = predict_accuracy(outcomes.trials, outcomes.fits)
    conditions = predicted.groupby(["time_pressure", "vagueness"])[
        ["correct", *PAPER_MODELS]
    ].mean()
    criteria = {name: per_person(outcomes.fits, name) for name in ("nll", "aic", "bic")}
    gaps = pd.concat(
        {name: each.sub(each["m4"], axis=0).stack() for name, each in criteria.items()}, axis=1
    )
    return Section(
        "Model comparison",
        "Every model is fitted to each person's answered trials: "
        + "; ".join(f"{model} is {label}" for model, label in LABELS.items())
        + ". Lower AIC and BIC are better.",
        (
            Figure(
                "model_comparison",
                "AIC and BIC against the probit",
                "A few people can carry a sum, so each person's difference is shown beside it.",
                partial(estimates.criteria, criteria),
            ),
            ResultTable(
                "model_sums",
                "Summed over people",
                ranking.sums,
                "The last two columns count the people for whom a model is the best of m1–m5.",
            ),
            ResultTable(
                "model_differences",
                "Differences between the sums",
                ranking.differences,
                "Negative values favour the first model.",
            ),
            ResultTable("parameter_medians", "Median estimates", ranking.medians),
            Figure(
                "predicted_accuracy",
                "Observed against predicted accuracy",
                "Each dot is one person under one time pressure.",
                partial(estimates.predicted_people, predicted),
            ),
            Figure(
                "predicted_curves",
                "The distracter's effect, observed and predicted",
                "Sliding windows of width 0.3, pooled over the people who were fitted.",
                partial(estimates.predicted_curves, predicted),
            ),
            ResultTable(
                "predicted_accuracy",
                "Accuracy by condition, observed and predicted",
                conditions.rename(columns={"correct": "observed"}).reset_index(),
            ),
            ResultTable(
                "individual_fits",
                "Each person's fits",
                outcomes.fits.join(gaps.add_suffix(" − m4"), on=["participant", "model"]),
            ),
        ),
    )


def _context(outcomes: Outcomes) -> Section:
    scored = outcomes.trials.dropna(subset="correct")
    return Section(
        "The distracter's effect",
        "Accuracy is the share of target choices that go to the better target; it leaves out timeouts, "
        "distracter choices and equal targets. V₃ and S₃, the mean and SD of the bids for the "
        "distracter, are scaled by the person's lowest target value. The curves pool everyone, so "
        "they also reflect which people had which values.",
        (
            Figure(
                "accuracy_by_vagueness",
                "Accuracy against V₃, for precise and vague distracters",
                "Windows of width 0.3 in steps of 0.015, with a band of one binomial SE. Dashed lines "
                "are fitted to the trials from 0.2 to 0.8.",
                partial(choices.by_vagueness, scored),
            ),
            Figure(
                "accuracy_by_median_split",
                "The same, with vagueness defined by S₃",
                "Each person's trials are split at their own median S₃.",
                partial(choices.by_median_split, scored),
            ),
            Figure(
                "accuracy_by_band",
                "Accuracy against V₃, by bands of scaled S₃",
                "Bands reach 0.07 either side of their centres. Windows have width 0.5 and step 0.03.",
                partial(choices.by_band, scored),
            ),
            *(_regression(name, logit) for name, logit in outcomes.statistics.regressions.items()),
            ResultTable(
                "slope_test",
                "Each person's slope of accuracy on V₃, from 0.2 to 0.8",
                pd.DataFrame([vars(outcomes.statistics.slopes)]),
                "Mean slopes, and a one-sided paired t-test that the vague one is higher.",
            ),
        ),
    )


def _regression(name: str, logit: Logit) -> ResultTable:
    note = "These trials cannot identify the regression."
    if len(logit.terms):
        note = (
            "A logit of accuracy. A standardized coefficient is the estimate times the SD of its "
            "term; clustered errors are by person."
        )
        estimate = logit.terms.set_index("term")["estimate"]
        if "S₃" in estimate:
            under = {term: estimate[term] + estimate[f"{term} × high"] for term in ("V₃", "S₃")}
            note += f" Under high pressure, V₃ is {under['V₃']:.3f} and S₃ is {under['S₃']:.3f}."
    return ResultTable(name, f"{logit.title} (n = {logit.n:,})", logit.terms, note)


def _pressure(outcomes: Outcomes) -> Section:
    statistics = outcomes.statistics
    return Section(
        "Time pressure",
        "The short deadline is meant to add late noise, which should lower accuracy.",
        (
            Figure(
                "accuracy_by_pressure",
                "Accuracy, response time and timeouts by pressure",
                "Each line is a person; the heavy one is their mean.",
                partial(choices.by_pressure, describe(outcomes.trials, "time_pressure")),
            ),
            ResultTable(
                "choices_by_pressure", "Means over people, by pressure", statistics.by_pressure
            ),
            ResultTable(
                "choices_by_vagueness",
                "Means over people, by the distracter's vagueness",
                statistics.by_vagueness,
            ),
            ResultTable(
                "accuracy_anova",
                "ANOVA of accuracy",
                statistics.accuracy_anova,
                "Person is a block. Each F has 1 and df degrees of freedom.",
            ),
        ),
    )


def _bids(goods: pd.DataFrame, checks: BidChecks) -> Section:
    text = (
        "Vagueness is meant to add early noise, which should raise the SD of a good's bids, S, and "
        f"leave their mean, V, alone. S is 0 for {checks.steady_goods:,} of {len(goods):,} goods."
    )
    if pd.notna(checks.certainty_correlation):
        text += f" Its rank correlation with rated certainty is {checks.certainty_correlation:.2f}."
    return Section(
        "Bids",
        text,
        (
            Figure(
                "bid_spread",
                "S against V",
                "Each dot is one person's good. Lines are fitted to the dots by least squares.",
                partial(bids.overall, goods),
            ),
            Figure(
                "bid_spread_by_person",
                "S against V, per person",
                f"Blue is precise and orange is vague. At most {bids.MOST_PEOPLE} people are shown.",
                partial(bids.by_person, goods),
            ),
            ResultTable(
                "bid_spread",
                "Mixed models of S",
                checks.spread,
                "Each person has a random intercept.",
            ),
            ResultTable("bids_by_vagueness", "Means over goods, by vagueness", checks.mean_bids),
            ResultTable("bid_anova", "ANOVA of the mean bid", checks.anova, "Person is a block."),
        ),
    )
