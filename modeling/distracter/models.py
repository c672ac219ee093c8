"""Models m1–m5 of Shen et al. (2025), and the choices that they predict.

The person picks the largest u = X/(σ + wΣY) + ηN, with late noise η = 1 + γp under pressure p and
early noise λ(1 + γ_early·p)·S on X and Y. Dividing u by η shows that a trial depends on the
parameters only through A = ησ, B = ηw and its own λ.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from modeling.arrays import Floats, Integers
from modeling.distracter import normal, race
from modeling.distracter.clipping import clipped_rule, lattice_rule
from modeling.distracter.denominator import add_rules
from modeling.distracter.tables import MODEL_PARAMETERS, PARAMETER_NAMES, per_option
from modeling.fitting import Likelihood

FLOOR = 2.2e-16
CLIPPING = ("m4w0", "m4", "m5")


@dataclass(frozen=True)
class Precision:
    nodes: int
    """Gauss nodes for the denominator."""
    splits: int
    """Cuts of each panel of the outer integral."""


SEARCH, FINAL = Precision(6, 1), Precision(12, 3)
# By a trial's roughness. At the roughest, the denominator's atom at 0 makes a step to be resolved.
_LATTICES = {(2.0, 30.0): Precision(256, 3), (30.0, np.inf): Precision(256, 32)}


@dataclass(frozen=True)
class Offers:
    """Trials as the likelihood wants them: V and S shaped (trials, 3), the chosen option first."""

    values: Floats
    sds: Floats
    pressure: Floats

    @classmethod
    def of(cls, trials: pd.DataFrame, chosen: Integers | int) -> "Offers":
        """From a table of choices and the option chosen, counted from 0."""
        order = (np.broadcast_to(chosen, len(trials))[:, None] + np.arange(3)) % 3
        values, sds = (
            np.take_along_axis(per_option(trials, name), order, 1) for name in ("value", "sd")
        )
        return cls(
            np.ascontiguousarray(values),
            np.ascontiguousarray(sds),
            np.where(trials["time_pressure"] == "high", 1.0, 0.0),
        )

    def likelihood(self, model: str) -> Likelihood:
        """The quick form, with its gradient, for searching."""
        free = [PARAMETER_NAMES.index(name) for name in MODEL_PARAMETERS[model]]

        def at(estimates: Floats) -> tuple[Floats, Floats]:
            parameters = np.zeros(len(PARAMETER_NAMES))
            parameters[free] = estimates
            sigma, _, w, noise, gamma_early = parameters
            late, early = 1 + parameters[[1, 4], None] * self.pressure
            solve = self._clipped if model in CLIPPING and noise > 0 else self._normal
            probability, *slopes = solve(late * sigma, late * w, early * noise)
            floored = np.maximum(probability, FLOOR)
            by_base, by_weight, by_noise = np.array(slopes) * ((probability > FLOOR) / floored)
            scores = (
                by_base * late,
                (by_base * sigma + by_weight * w) * self.pressure,
                by_weight * late,
                by_noise / max(noise, 1e-300),
                by_noise * self.pressure / max(1 + gamma_early, 1e-300),
            )
            return np.log(floored), np.array([scores[index] for index in free]).T

        return at

    def probability(self, model: str, estimates: Mapping[str, float]) -> Floats:
        """The chance of each trial's first option, as precisely as we report it."""
        own = dict.fromkeys(PARAMETER_NAMES, 0.0) | {
            name: estimates[name] for name in MODEL_PARAMETERS[model]
        }
        late = np.maximum(1 + own["gamma"] * self.pressure, 1e-6)
        base, weight = late * max(own["sigma"], 1e-9), late * own["w"]
        noise = own["lambda"] * (1 + own["gamma_early"] * self.pressure)
        if model not in CLIPPING or not noise.any():
            return self._normal(base, weight, noise)[0].clip(0, 1)
        probability = self._clipped(base, weight, noise, FINAL)[0]
        sds = self.sds * noise[:, None]
        roughness = _roughness(self.values, sds, base, weight)
        for (low, high), precision in _LATTICES.items():
            if (rough := (low < roughness) & (roughness <= high)).any():
                rules = lattice_rule(self.values[rough], sds[rough], precision.nodes)
                probability[rough] = _race(
                    self.values[rough], sds[rough], base[rough], weight[rough], rules, precision
                )[0]
        return probability.clip(0, 1)

    def nll(self, model: str, estimates: Mapping[str, float]) -> float:
        return -float(np.log(np.maximum(self.probability(model, estimates), FLOOR)).sum())

    def _normal(self, base: Floats, weight: Floats, noise: Floats) -> tuple[Floats, ...]:
        """With nothing clipped and no noise in the denominator, every u is normal."""
        total = self.values.sum(axis=1)
        gain = 1 / (base + weight * total)
        probability, by_gain, by_noise = normal.first_wins(
            self._rows[0], self._rows[1] * noise, gain
        )
        return probability, -by_gain * gain, -by_gain * gain * total, by_noise

    def _clipped(
        self, base: Floats, weight: Floats, noise: Floats, precision: Precision = SEARCH
    ) -> tuple[Floats, ...]:
        sds = self.sds * noise[:, None]
        first, pairs, triples = self._shared
        # Without normalization T matters only to the slope in w, and a few nodes give that.
        size = precision.nodes if weight.any() else 2
        goods = clipped_rule(self.values.ravel()[first], sds.ravel()[first], size + 2)
        partial, rules = np.zeros((len(pairs), 3, size + 3)), np.zeros((len(triples), 3, size + 1))
        add_rules(goods, goods, pairs, partial)
        add_rules(partial, goods, triples, rules)
        return tuple(_race(self.values, sds, base, weight, rules, precision))

    @cached_property
    def _rows(self) -> Floats:
        return np.array([self.values.T, self.sds.T])

    @cached_property
    def _shared(self) -> tuple[Integers, Integers, Integers]:
        """Where each distinct good first occurs, the pairs of best goods, and each trial's sum."""
        described = np.column_stack(
            [self.values.ravel(), self.sds.ravel(), self.pressure.repeat(3)]
        )
        _, first, goods = np.unique(described, axis=0, return_index=True, return_inverse=True)
        ranked = np.sort(goods.reshape(-1, 3))
        pairs, which = np.unique(ranked[:, 1:], axis=0, return_inverse=True)
        return first, np.ascontiguousarray(pairs), np.column_stack([which.ravel(), ranked[:, 0]])


def _race(
    values: Floats, sds: Floats, base: Floats, weight: Floats, rules: Floats, precision: Precision
) -> Floats:
    out = np.empty((4, len(values)))
    race.first_wins(values, sds, base, weight, rules, precision.splits, out)
    return out


def _roughness(values: Floats, sds: Floats, base: Floats, weight: Floats) -> Floats:
    """The most by which an option's noise from the denominator exceeds the rest of its noise."""
    divisor = (base + weight * values.sum(axis=1))[:, None]
    shared = values * (weight * np.linalg.norm(sds, axis=1))[:, None] / divisor
    roughness: Floats = (shared / np.hypot(sds, divisor)).max(axis=1)
    return roughness
