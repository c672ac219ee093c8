"""What a fitted model says the pooled answers should look like."""

from collections import defaultdict

import pandas as pd

from modeling.arrays import Floats
from modeling.numbers.estimation.fits import Fitted
from modeling.numbers.estimation.model import Range, answer_table, moments


def predicted_answers(fitted: Fitted) -> pd.DataFrame:
    """The mean and spread of answers to each number, with people weighted by their trials."""
    pooled: dict[Range, list[Floats]] = defaultdict(list)
    for (prior, noise, sigma0), cells in fitted.tables().items():
        pooled[prior].append(
            sum(map(len, cells)) * answer_table(prior, fitted.encoding, noise, sigma0)
        )
    parts = []
    for prior, tables in pooled.items():
        table = sum(tables[1:], tables[0])
        mean, variance = moments(table / table.sum(axis=1, keepdims=True), prior)
        columns = {"number": prior.numbers, "mean": mean, "variance": variance, "sd": variance**0.5}
        parts.append(pd.DataFrame({"width": prior.width, "range": prior.name, **columns}))
    return pd.concat(parts, ignore_index=True)


def motor_noises(fitted: Fitted) -> pd.DataFrame:
    """σ₀ for each person in each range."""
    return pd.DataFrame(
        {"width": block.prior.width, "range": block.prior.name, "sigma0": sigma0}
        for block, sigma0 in zip(fitted.blocks, fitted.sigma0, strict=True)
    )
