"""Everyone as one chooser, in dollars: the paper's Table S5.

Here normalization is x^α/(x^α + τ), and θ is the SD of the difference between two lotteries.
"""

import math
from typing import Any

import numpy as np
import pandas as pd

from modeling.arrays import Floats
from modeling.fitting import Likelihood, Parameter, clustered_covariance, maximise
from modeling.lottery.models import MODELS, Choices
from modeling.lottery.tables import ENVIRONMENTS, payoffs_of

_STARTS = {"dn": {"alpha": 1.0, "tau": 30.0, "theta": 0.1}, "power": {"r": 0.6, "theta": 1.5}}
# Positive and otherwise free: these bounds only keep the arithmetic finite.
_BOUNDS = {"alpha": (0.05, 20), "r": (0.01, 20), "tau": (1e-9, 1e12), "theta": (1e-9, 1e12)}
_COLUMNS = [
    *("model", "data", "shifted", "nll", "bic"),
    *(f"{name}{se}" for name in ("alpha", "r", "tau", "theta", "shift") for se in ("", "_se")),
    *("M", "n", "flag"),
]


def fit_pooled(trials: pd.DataFrame) -> pd.DataFrame:
    """A row per model: on all data, on each environment, and with a Pareto shift in a parameter."""
    blocks = {
        name: own for name in ENVIRONMENTS if len(own := trials[trials["environment"] == name])
    }
    choices = {
        name: Choices.of(payoffs_of(own), own["choice"].to_numpy(np.int64) - 1)
        for name, own in blocks.items()
    }
    rows = []
    for model, shiftable in (("dn", ("tau", "alpha")), ("power", ("r",))):
        variants = [("all", "")]
        if len(blocks) > 1:
            variants += [(name, "") for name in blocks] + [("all", name) for name in shiftable]
        for data, shifted in variants:
            used = [name for name in blocks if data in ("all", name)]
            people = pd.concat([blocks[name]["participant"] for name in used])
            row = _fit(model, shifted, {name: choices[name] for name in used}, people)
            rows.append({"model": model, "data": data, "shifted": shifted, **row})
    return pd.DataFrame(rows, columns=_COLUMNS)


def _fit(
    model: str, shifted: str, choices: dict[str, Choices], people: "pd.Series[str]"
) -> dict[str, Any]:
    """A shifted parameter is searched as its own positive value under Pareto, placed last."""
    names = list(_STARTS[model])
    searched = [*names, shifted] if shifted else names
    blocks = []
    for environment, own in choices.items():
        apart = shifted if environment == "pareto" else ""
        places = [len(names) if name == apart else place for place, name in enumerate(names)]
        blocks.append((_in_dollars(model, own), places))

    def likelihood(values: Floats) -> tuple[Floats, Floats]:
        log_probability, scores = (
            np.empty(len(people)),
            np.zeros((len(people), len(values)), order="F"),
        )
        start = 0
        for block, places in blocks:
            own, own_scores = block(values[places])
            rows, start = slice(start, start + len(own)), start + len(own)
            log_probability[rows], scores[rows, places] = own, own_scores
        return log_probability, scores

    parameters = [
        Parameter(name if place < len(names) else f"Pareto {name}", *_BOUNDS[name], log=True)
        for place, name in enumerate(searched)
    ]
    fit = maximise(likelihood, parameters, [[_STARTS[model][name] for name in searched]])
    covariance = clustered_covariance(likelihood, fit, pd.factorize(people)[0])
    row = {name: fit.estimates[name] for name in names}
    row |= {f"{name}_se": math.sqrt(covariance[place, place]) for place, name in enumerate(names)}
    if shifted:
        contrast = np.eye(len(searched))[-1] - np.eye(len(searched))[names.index(shifted)]
        row["shift"] = float(contrast @ list(fit.estimates.values()))
        row["shift_se"] = math.sqrt(abs(contrast @ covariance @ contrast))
    if model == "dn":
        row["M"] = row["tau"] ** (1 / row["alpha"])
    return {**row, "nll": fit.nll, "n": fit.n, "bic": fit.bic, "flag": "; ".join(fit.flags)}


def _in_dollars(model: str, choices: Choices) -> Likelihood:
    """The individual model's likelihood, in this table's parameters by the chain rule."""
    individual = choices.likelihood(MODELS[model])

    def likelihood(values: Floats) -> tuple[Floats, Floats]:
        own, chain = values.copy(), np.eye(len(values))
        own[-1], chain[-1, -1] = values[-1] / math.sqrt(2), 1 / math.sqrt(2)
        if model == "dn":
            alpha, tau, _ = values
            own[1] = reference = tau ** (1 / alpha)
            chain[1, :2] = -reference * math.log(tau) / alpha**2, reference / (alpha * tau)
        log_probability, scores = individual(own)
        return log_probability, scores @ chain

    return likelihood
