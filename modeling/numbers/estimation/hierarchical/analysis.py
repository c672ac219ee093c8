"""The hierarchical model's posterior, its diagnostics and the sections of its report."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import partial

import numpy as np
import pandas as pd
from numpyro.diagnostics import effective_sample_size, split_gelman_rubin

from modeling.arrays import Floats
from modeling.numbers.encoding import ESTIMATION_ALPHA
from modeling.numbers.estimation.fits import Answers
from modeling.numbers.estimation.hierarchical.model import summarise
from modeling.numbers.estimation.hierarchical.sampling import Plan, sample
from modeling.numbers.estimation.predictions import predicted_answers
from modeling.numbers.estimation.surfaces import blocks_of
from modeling.numbers.estimation.tables import ESTIMATES
from modeling.numbers.estimation.variants import Variant
from modeling.numbers.exponent import exponent_finding
from modeling.numbers.selection import joint_fits
from modeling.numbers.trials import pooled_trials
from modeling.results import Analysis, Figure, Finding, ResultTable, Section
from modeling.tables import Tables

CONVERGED_BELOW = 1.01


@dataclass(frozen=True)
class Diagnostics:
    largest_r_hat: float
    smallest_ess: float
    divergences: int
    chains: int
    warm_up: int
    draws: int


def analyse(
    tables: Tables, seed: int, progress: Callable[[float], None], plan: Plan | None = None
) -> Analysis:
    plan = plan or Plan()
    trials = pooled_trials(tables, ESTIMATES)
    groups, cells = summarise(trials)
    posterior = sample(cells, plan, seed, progress)
    draws = posterior.draws
    ranges = groups.drop_duplicates("range")[["width", "range"]].reset_index(drop=True)
    variances = [
        (draws["sigma"][..., (groups["range"] == name).to_numpy()] ** 2).mean(axis=-1)
        for name in ranges["range"]
    ]
    spreads = pd.DataFrame({"parameter": ["tau", "kappa"]})
    results = {
        "sigma": groups.join(_summary(draws["sigma"])),
        "m": groups.join(_summary(draws["bias"] + groups["number"].to_numpy())),
        "variance": ranges.join(_summary(np.stack(variances, axis=-1))),
        "between_people": spreads.join(_summary(np.stack([draws["tau"], draws["kappa"]], axis=-1))),
    }
    everything = pd.concat(results.values())
    diagnostics = Diagnostics(
        everything["r_hat"].max(), everything["ess"].min(), posterior.divergences, **asdict(plan)
    )

    answers = Answers(blocks_of(trials))
    free = answers.widths > 1
    fitted = answers.fit(Variant("log", "shared" if free else ESTIMATION_ALPHA))
    findings = (
        exponent_finding(answers.exponent(fitted) if free else None, ESTIMATION_ALPHA),
        _convergence(diagnostics),
        _variance(results["variance"], results["between_people"]),
    )
    return Analysis(
        findings,
        {"diagnostics": diagnostics, **results},
        lambda: _sections(results, diagnostics, predicted_answers(fitted)),
        joint_fits([fitted.row()]),
    )


def _summary(draws: Floats) -> pd.DataFrame:
    """A row per parameter, from draws shaped (chains, draws, parameters)."""
    low, high = np.percentile(draws, (5, 95), axis=(0, 1))
    diagnostics = {"r_hat": split_gelman_rubin(draws), "ess": effective_sample_size(draws)}
    return pd.DataFrame({"mean": draws.mean(axis=(0, 1)), "p5": low, "p95": high, **diagnostics})


def _convergence(run: Diagnostics) -> Finding:
    if not run.largest_r_hat < CONVERGED_BELOW:
        verdict = "The chains have not converged, so do not rely on these estimates."
    elif run.divergences:
        verdict = "The chains agree, but some steps diverged, so the tails may be off."
    else:
        verdict = "The chains have converged."
    return Finding(
        verdict,
        f"Largest R-hat: {run.largest_r_hat:.3f} (below {CONVERGED_BELOW} is good). Smallest "
        f"effective sample size: {run.smallest_ess:,.0f}. Divergences: {run.divergences} in "
        f"{run.chains} chains of {run.draws:,} draws, each after {run.warm_up:,} of warm-up.",
    )


def _variance(variance: pd.DataFrame, between: pd.DataFrame) -> Finding:
    means = ", ".join(f"{row['mean']:.1f} in {row['range']}" for row in variance.to_dict("records"))
    tau, kappa = (
        f"{row['mean']:.2f} ({row['p5']:.2f} to {row['p95']:.2f})"
        for row in between.to_dict("records")
    )
    return Finding(
        f"The typical person's answers to a given number have variance {means}.",
        f"People's mean answers differ by τ = {tau}, and their ln SDs by κ = {kappa}. "
        "These are posterior means, with 5th and 95th percentiles.",
    )


def _sections(
    results: Mapping[str, pd.DataFrame], diagnostics: Diagnostics, model: pd.DataFrame
) -> list[Section]:
    from modeling.numbers.estimation.hierarchical import figures

    bands = "Lines and dots are posterior means; bands and bars span the 5th to 95th percentiles."
    spread = Section(
        "Spread",
        "Pooled answers also vary because people differ in their mean answers. This model "
        "separates that (τ) from the spread of one person's own answers (σ).",
        (
            Figure(
                "5_spread",
                "Figure 5. The typical person's spread",
                bands,
                partial(figures.spread, results["sigma"], results["variance"]),
            ),
            ResultTable("variance", "Mean of σ² per range", results["variance"]),
            ResultTable("sigma", "σ per range and number", results["sigma"]),
            ResultTable("between_people", "Differences between people", results["between_people"]),
        ),
    )
    bias = Section(
        "Bias",
        "An observer who knows the range leans towards its centre.",
        (
            Figure(
                "6_bias",
                "Figure 6. The typical person's mean answer",
                f"{bands} Dashes are the logarithmic model with every parameter shared.",
                partial(figures.bias, results["m"], model),
            ),
            ResultTable("m", "m per range and number", results["m"]),
        ),
    )
    sampling = Section(
        "Sampling",
        "Split R-hat and the effective sample size cover every parameter in the tables above.",
        (ResultTable("diagnostics", "Diagnostics of NUTS", pd.DataFrame([asdict(diagnostics)])),),
    )
    return [spread, bias, sampling]
