"""Speed and memory of the number studies. From the project's root, on a quiet machine:

python -m benchmarks.number_sense [--skip-hierarchical]
"""

import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import pandas as pd
import typer

from modeling.analysis import analyse
from modeling.numbers.estimation import surfaces
from modeling.numbers.estimation.fits import Answers
from modeling.numbers.estimation.variants import Variant
from modeling.numbers.explorer import explorer
from modeling.optional import analyse_optional
from modeling.science import find_science
from modeling.simulation import simulate
from modeling.tables import Tables
from tests.modeling.numbers.plain import plain_fit

Value = TypeVar("Value")
PEOPLE = {"estimation": 36, "discrimination": 63, "risky": 150}
COMPARED = (
    *(Variant("log", alpha) for alpha in (1.0, 0.5, 0.0, "shared")),
    Variant("log", 0.5, "individual", "individual"),
)


def timed(label: str, work: Callable[[], Value]) -> tuple[Value, float]:
    """Starts with no likelihood tables in memory, as a new process would."""
    surfaces._log_tables.cache_clear()
    wall, cpu = time.perf_counter(), time.process_time()
    value = work()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{label:<66}{wall:9.3f} s  (CPU {cpu:.2f} s)", flush=True)
    return value, wall


def study(name: str, people: int) -> Tables:
    science = find_science(name)
    return simulate(science, science.settings(), science.population(spread=0.2), people, seed=1)[0]


def model_table(trials: pd.DataFrame) -> list[dict[str, Any]]:
    return [fitted.row() for fitted in Answers(surfaces.blocks_of(trials)).fit_all()]


def against_nelder_mead(trials: pd.DataFrame) -> None:
    def ours() -> list[float]:
        answers = Answers(surfaces.blocks_of(trials))
        return [answers.fit(variant).row()["nll"] for variant in COMPARED]

    def plain(variant: Variant) -> float:
        own = variant.nu == "individual"
        groups = [rows for _, rows in trials.groupby("participant")] if own else [trials]
        alpha = None if variant.alpha == "shared" else variant.alpha
        return float(sum(plain_fit(rows, variant.encoding, alpha) for rows in groups))

    found, fast = timed(f"These {len(COMPARED)} variants, with building their tables", ours)
    slow = [timed(f"  Nelder–Mead, {each.name}", partial(plain, each)) for each in COMPARED]
    shortfall = max(nll - best for nll, (best, _) in zip(found, slow, strict=True))
    print(f"  {sum(seconds for _, seconds in slow) / fast:.0f}× faster (target 20×)")
    print(f"  Our log-likelihood is at most {shortfall:.4f} below Nelder–Mead's")


def scaling(name: str) -> None:
    science, seconds = find_science(name), []
    for people in (PEOPLE[name], 10 * PEOPLE[name]):
        work = partial(analyse, science, science.settings(), study(name, people))
        seconds.append(timed(f"Every fit and statistic: {name}, {people} people", work)[1])
    print(f"  Ten times the people: {seconds[1] / seconds[0]:.1f}× the time (target 12×)")


def peak_memory(label: str) -> None:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"Peak memory {label}: {peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MB")


def main(skip_hierarchical: bool = False) -> None:
    for name in PEOPLE:
        science = find_science(name)
        work = partial(analyse, science, science.settings(), study(name, 2))
        timed(f"Imports and any compiling, on two people: {name}", work)
    tables = study("estimation", PEOPLE["estimation"])
    trials = tables["estimation"].query("phase == 'main'")
    timed("All 44 estimation fits, 36 people (target 30 s)", partial(model_table, trials))
    against_nelder_mead(trials)
    timed("The explorer's charts", partial(explorer.charts, explorer.knobs()))
    peak_memory("at the paper's size (target 1 GB)")
    for name in PEOPLE:
        scaling(name)
    peak_memory("with ten times the people")
    if not skip_hierarchical:
        science = find_science("estimation")
        work = partial(analyse_optional, science, "hierarchical", science.settings(), tables)
        result, _ = timed("The hierarchical model (target 180 s, R-hat below 1.01)", work)
        print(f"  {result.analysis.numbers['diagnostics']}")
        peak_memory("with the hierarchical model")


if __name__ == "__main__":
    typer.run(main)
