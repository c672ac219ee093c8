"""The model, for person i, range c and number x:

    k ~ Normal(m_icx, σ_icx²),  m_icx ~ Normal(m_cx, τ²),  ln σ_icx ~ Normal(ln σ_cx, κ²).

Each m_icx is integrated out in closed form, which halves what NUTS must explore.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import pandas as pd
from numpyro.distributions import ImproperUniform, Normal, TruncatedNormal, constraints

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


def _spread(name: str) -> jax.Array:
    """Normal⁺(5, 10²), as the size of a signed number. Its logarithm would mix badly near zero."""
    signed = numpyro.sample(f"signed_{name}", ImproperUniform(constraints.real, (), ()))
    size: jax.Array = numpyro.deterministic(name, jnp.abs(signed))
    numpyro.factor(f"{name}_prior", TruncatedNormal(5, 10, low=0).log_prob(size))
    return size


def model(cells: Cells) -> None:
    with numpyro.plate("groups", int(cells.group.max()) + 1):
        bias = numpyro.sample("bias", Normal(0, 20))
        sigma = numpyro.sample("sigma", TruncatedNormal(7, 7, low=0))
    tau, kappa = _spread("tau"), _spread("kappa")
    typical, missed = sigma[cells.group] ** 2, (cells.error - bias[cells.group]) ** 2
    ratio = _variance_ratio(cells, typical + ROUNDING, missed, tau, kappa)
    within = numpyro.deterministic("within", typical * ratio + ROUNDING)
    of_mean = tau**2 + within / cells.n
    deviance = (
        (cells.n - 1) * jnp.log(within)
        + cells.squares / within
        + jnp.log(of_mean)
        + missed / of_mean
    )
    numpyro.factor("answers", -deviance.sum() / 2)


def _variance_ratio(
    cells: Cells, typical: jax.Array, missed: jax.Array, tau: jax.Array, kappa: jax.Array
) -> jax.Array:
    """σ_icx²/σ_cx², where ln σ_icx ~ Normal(ln σ_cx, κ²).

    NUTS samples each cell's distance from where its own answers roughly put it, which frees κ
    from thousands of cells that would otherwise hold it still. The change of variables is exact.
    """
    of_mean = tau**2 + typical / cells.n
    own_share = typical / cells.n / of_mean
    precision = 1 + 2 * kappa**2 * (cells.n - 1 + own_share)
    scatter = 1 + 2 * kappa**2 * (cells.squares / typical + own_share * missed / of_mean)
    distance = numpyro.sample("distance", ImproperUniform(constraints.real, (), cells.n.shape))
    deviation = jnp.log(scatter / precision) / (2 * kappa) + distance / jnp.sqrt(precision)
    numpyro.factor("deviations", -(deviation**2 + jnp.log(precision)).sum() / 2)
    return jnp.exp(2 * kappa * deviation)
