"""A simulated participant, who draws noisy values and picks the largest."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator

from modeling.arrays import Floats
from modeling.lottery.models import MODELS, log_utility
from modeling.lottery.settings import LotteryPopulation
from modeling.lottery.tables import CHOICES, MAX_PAYOFF, VALUATIONS, payoffs_of
from modeling.lottery.utility import USABLE_RHO, certainty_equivalent
from modeling.tables import Tables

_BOUNDS = {
    "rho": USABLE_RHO,
    "alpha": (0.1, 5),
    "reference": (0.001, 1),
    "r": (0.1, 5),
    "theta": (1e-6, 10),
}


def recruit(population: LotteryPopulation, rng: Generator) -> "Chooser":
    drawn = {
        name: float(
            np.clip(getattr(population, name) * rng.lognormal(0, population.spread), *bounds)
        )
        for name, bounds in _BOUNDS.items()
    }
    return Chooser(population.model_copy(update=drawn))


@dataclass(frozen=True)
class Chooser:
    traits: LotteryPopulation

    def answer(self, table: str, trials: pd.DataFrame, rng: Generator) -> pd.DataFrame:
        if table == VALUATIONS.name:
            return pd.DataFrame({"valuation": self._bid(trials, rng)}, trials.index)
        choice = pd.Series(0, trials.index)
        # A browser is sent one block at a time, without its environment.
        blocks = trials.groupby("environment") if "environment" in trials else [("", trials)]
        for _, block in blocks:
            utilities = self._utilities(block)
            value, _ = MODELS[self.traits.model].value(
                log_utility(utilities), *self._shape(utilities)
            )
            choice[block.index] = (
                rng.normal(value.mean(axis=-1), self.traits.theta).argmax(axis=1) + 1
            )
        return choice.to_frame("choice")

    def truth(self, tables: Tables) -> pd.DataFrame:
        rows = []
        for options, table in CHOICES.items():
            if table.name not in tables:
                continue
            for environment, block in tables[table.name].groupby("environment", sort=False):
                ceiling = MAX_PAYOFF ** block["rho"].iloc[0]
                shape = self._shape(self._utilities(block))
                if self.traits.model == "dn":
                    truth = {"alpha": shape[0], "M": shape[1] * ceiling, "theta": self.traits.theta}
                else:
                    truth = {"r": shape[0], "theta": self.traits.theta * ceiling ** shape[0]}
                labels = {
                    "environment": environment,
                    "model": self.traits.model,
                    "options": options,
                }
                rows.append(labels | truth)
        return pd.DataFrame(rows)

    def _bid(self, trials: pd.DataFrame, rng: Generator) -> Floats:
        lotteries = trials[["high", "low"]].to_numpy(float)
        high, low = lotteries.T
        worth = certainty_equivalent(lotteries, self.traits.rho)
        bids: Floats = rng.normal(worth, self.traits.bid_noise * (high - low)).round(1)
        return np.clip(bids, low, high)

    def _utilities(self, block: pd.DataFrame) -> Floats:
        """z/U. The models are defined on the ρ measured from the bids, so use it where known."""
        rho: float = block["rho"].iloc[0] if "rho" in block else self.traits.rho
        return (payoffs_of(block) / MAX_PAYOFF) ** rho

    def _shape(self, utilities: Floats) -> tuple[float, ...]:
        if self.traits.model == "power":
            return (self.traits.r,)
        shift = (2 * float(np.median(utilities.mean(axis=-1)))) ** self.traits.adaptation
        return self.traits.alpha, self.traits.reference * shift
