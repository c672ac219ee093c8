"""A simulated participant, who draws a signal of each colour's average and picks the larger."""

from dataclasses import dataclass

import pandas as pd
from numpy.random import Generator

from modeling.numbers.chooser import as_answers, picks_first
from modeling.numbers.discrimination.settings import DiscriminationPopulation
from modeling.numbers.discrimination.tables import COLOURS, COMPARISONS
from modeling.numbers.encoding import encode
from modeling.numbers.trials import watched
from modeling.tables import Tables


@dataclass(frozen=True)
class Discriminator:
    traits: DiscriminationPopulation

    def answer(self, table: str, trials: pd.DataFrame, rng: Generator) -> pd.DataFrame:
        traits = self.traits
        red, blue = encode(trials[["red_mean", "blue_mean"]].to_numpy(float), traits.encoding).T
        width = (trials["prior_max"] - trials["prior_min"]).to_numpy(float)
        first = picks_first(red, blue, traits.noise_scale * width**traits.alpha, traits.eta, rng)
        answers = as_answers(trials, first, COLOURS)
        answers.loc[watched(trials, COMPARISONS), "choice"] = None
        return answers

    def truth(self, tables: Tables) -> pd.DataFrame:
        return pd.DataFrame([self.traits.generating() | {"eta": self.traits.eta}])
