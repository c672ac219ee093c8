"""NumPyro's NUTS, run a stretch at a time so that progress can be reported."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np
import numpyro
from numpyro.infer import init_to_uniform
from numpyro.infer.hmc import hmc
from numpyro.infer.util import initialize_model

from modeling.arrays import Floats
from modeling.numbers.estimation.hierarchical.model import SITES, Cells, model
from modeling.seeds import stream

_STRETCH = 50
# In warm-up and after it. Before the scales are learnt, deep trees cost much and gain little.
_TREE_DEPTHS = (6, 10)


@dataclass(frozen=True)
class Plan:
    """The paper's, but with four chains for its ten. Warm-up and draws are multiples of 50."""

    chains: int = 4
    warm_up: int = 1000
    draws: int = 1000


@dataclass(frozen=True)
class Posterior:
    draws: dict[str, Floats]
    """By site, shaped (chains, draws, …)."""
    divergences: int


def sample(cells: Cells, plan: Plan, seed: int, progress: Callable[[float], None]) -> Posterior:
    numpyro.enable_x64()
    key = jax.random.key(stream(seed, "hierarchical").integers(2**31))
    start_keys, chain_keys = jax.random.split(key, (2, plan.chains))
    starts, potential, constrain, _ = initialize_model(
        start_keys, model, init_strategy=init_to_uniform(radius=1), model_args=(cells,)
    )
    initialise, step = hmc(potential, algo="NUTS")

    def draw(state: Any, _: None) -> tuple[Any, dict[str, Any]]:
        state = step(state)
        values = constrain(state.z)
        return state, {name: values[name] for name in SITES} | {"diverged": state.diverging}

    @jax.jit
    def advance(state: Any) -> Any:
        return jax.lax.scan(draw, state, length=_STRETCH)

    states = [
        initialise(
            jax.tree.map(lambda values, chain=chain: values[chain], starts),
            plan.warm_up,
            max_tree_depth=_TREE_DEPTHS,
            rng_key=chain_keys[chain],
        )
        for chain in range(plan.chains)
    ]
    stretches, kept = (plan.warm_up + plan.draws) // _STRETCH, []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for done in range(1, stretches + 1):
            results = list(pool.map(lambda state: jax.device_get(advance(state)), states))
            states = [state for state, _ in results]
            if done * _STRETCH > plan.warm_up:
                kept.append([drawn for _, drawn in results])
            progress(done / stretches)
    draws = {
        name: np.concatenate([[chain[name] for chain in stretch] for stretch in kept], axis=1)
        for name in (*SITES, "diverged")
    }
    divergences = int(draws.pop("diverged").sum())
    return Posterior(draws, divergences)
