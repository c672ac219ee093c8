"""A simulated participant, who draws a signal, decodes it and answers with an unsteady hand."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator

from modeling.arrays import Floats
from modeling.numbers.encoding import encode
from modeling.numbers.estimation.decoding import posterior_mean
from modeling.numbers.estimation.settings import MOTOR_BOUNDS, EstimationPopulation
from modeling.numbers.estimation.tables import ESTIMATES
from modeling.numbers.trials import watched
from modeling.tables import Tables


def recruit(population: EstimationPopulation, rng: Generator) -> "Estimator":
    return Estimator(population.draw(rng, sigma0=MOTOR_BOUNDS))


@dataclass(frozen=True)
class Estimator:
    traits: EstimationPopulation

    def answer(self, table: str, trials: pd.DataFrame, rng: Generator) -> pd.DataFrame:
        shown, ends = trials["number"].to_numpy(float), trials[["prior_min", "prior_max"]]
        estimates = np.empty(len(trials))
        for low, high in ends.drop_duplicates().to_numpy(int):
            block = (ends.to_numpy(int) == (low, high)).all(axis=1)
            estimates[block] = self._estimate(shown[block], low, high, rng)
        answers = pd.Series(estimates, trials.index, "Int64", "estimate")
        return answers.mask(watched(trials, ESTIMATES)).to_frame()

    def truth(self, tables: Tables) -> pd.DataFrame:
        return pd.DataFrame([self.traits.generating() | {"sigma0": self.traits.sigma0}])

    def _estimate(self, shown: Floats, low: int, high: int, rng: Generator) -> Floats:
        traits, numbers = self.traits, np.arange(low, high + 1.0)
        noise = traits.noise_scale * float(high - low) ** traits.alpha
        signals = rng.normal(encode(shown, traits.encoding), noise)
        aims = posterior_mean(signals, numbers, encode(numbers, traits.encoding), noise)
        answers = rng.normal(aims, traits.sigma0)
        while (missed := (answers < low) | (answers > high)).any():
            answers[missed] = rng.normal(aims[missed], traits.sigma0)
        return answers.round()
