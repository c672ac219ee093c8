"""The model, for person i, range c and number x:

    k ~ Normal(m_icx, σ_icx²),  m_icx ~ Normal(m_cx, τ²),  ln σ_icx ~ Normal(ln σ_cx, κ²).

Each m_icx is integrated out in closed form, which halves what NUTS must explore.
"""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
import numpyro
import pandas as pd
from numpyro.distributions import Normal, TruncatedNormal

from modeling.arrays import Floats, Integers

SITES = ("bias", "sigma", "tau", "kappa")
ROUNDING = 1 / 12
"""The variance of rounding. Without it, tied answers would make the posterior improper."""


class Cells(NamedTuple):
    """All that the model needs of each person's answers to each number in each range."""

    group: Integers
    """The range and number, counted from 0."""
    n: Floats
    error: Floats
    """The mean answer less the number."""
    squares: Floats
    """Summed around the mean answer."""


def summarise(trials: pd.DataFrame) -> tuple[pd.DataFrame, Cells]:
    """The groups in order, and their cells."""
    groups = trials.groupby(["width", "range", "number"])
    errors = (trials["estimate"] - trials["number"]).astype(float)
    cells = errors.groupby([groups.ngroup(), trials["participant"]])
    n, mean = cells.size(), cells.mean()
    group = n.index.get_level_values(0).to_numpy(np.int64)
    summaries = np.array([n, mean, n * cells.var(ddof=0)], float)
    rows = groups.size().reset_index(name="n").astype({"number": int})
    return rows, Cells(group, *summaries)


def model(cells: Cells) -> None:
    with numpyro.plate("groups", int(cells.group.max()) + 1):
        bias = numpyro.sample("bias", Normal(0, 20))
        sigma = numpyro.sample("sigma", TruncatedNormal(7, 7, low=0))
    tau = numpyro.sample("tau", TruncatedNormal(5, 10, low=0))
    kappa = numpyro.sample("kappa", TruncatedNormal(5, 10, low=0))
    with numpyro.plate("cells", len(cells.n)):
        # In units of κ, since a few answers say little about one cell's σ.
        deviation = numpyro.sample("deviation", Normal(0, 1))
    within = sigma[cells.group] ** 2 * jnp.exp(2 * kappa * deviation) + ROUNDING
    of_mean = tau**2 + within / cells.n
    deviance = (
        (cells.n - 1) * jnp.log(within)
        + cells.squares / within
        + jnp.log(of_mean)
        + (cells.error - bias[cells.group]) ** 2 / of_mean
    )
    numpyro.factor("answers", -deviance.sum() / 2)
