"""A simulated participant, who draws a signal of each option's value and picks the larger."""

from dataclasses import dataclass

import pandas as pd
from numpy.random import Generator

from modeling.numbers.chooser import as_answers, picks_first
from modeling.numbers.risky.settings import RiskyPopulation
from modeling.numbers.risky.tables import OPTIONS
from modeling.tables import Tables


@dataclass(frozen=True)
class Gambler:
    traits: RiskyPopulation

    def answer(self, table: str, trials: pd.DataFrame, rng: Generator) -> pd.DataFrame:
        traits = self.traits
        width, payoff, sure = trials[["width", "payoff", "sure"]].to_numpy(float).T
        noise = traits.noise_scale * width**traits.alpha
        first = picks_first(payoff / 2, sure + traits.bias, noise, traits.eta, rng)
        return as_answers(trials, first, OPTIONS)

    def truth(self, tables: Tables) -> pd.DataFrame:
        own = {"eta": self.traits.eta, "bias": self.traits.bias}
        return pd.DataFrame([self.traits.generating() | own])
