from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal, norm

from modeling.errors import InputError
from modeling.numbers.estimation import science
from modeling.numbers.trials import pooled_trials
from modeling.optional import analyse_optional, find_optional
from modeling.report import make_report
from tests.modeling.numbers.studies import simulated

SIGMA, TAU, KAPPA = {(57, 63): 2.0, (54, 66): 4.0}, 1.5, 0.3


def drawn_from_the_model(people, repeats):
    rng, rows = np.random.default_rng(0), []
    for person in range(people):
        for (low, high), sigma in SIGMA.items():
            for number in range(58, 63):
                mean, sd = rng.normal(60 + (number - 60) / 2, TAU), sigma * rng.lognormal(0, KAPPA)
                answers = rng.normal(mean, sd, repeats).round()
                rows += [(f"p{person}", low - 20, high + 20, number, k) for k in answers]
    columns = ["participant", "prior_min", "prior_max", "number", "estimate"]
    return {"estimation": science.first_table.conform(pd.DataFrame(rows, columns=columns))}


def test_the_rearranged_density_is_the_papers():
    import numpyro

    from modeling.numbers.estimation.hierarchical.model import model, summarise

    trials = pooled_trials(drawn_from_the_model(1, 3), science.first_table)
    groups, cells = summarise(trials)
    point = {"bias": np.linspace(-1, 1, 10), "sigma": np.linspace(2, 4, 10), "signed_tau": 1.5}
    point |= {"signed_kappa": -0.3, "distance": np.linspace(1, -1, 10)}
    trace, moved = (
        numpyro.handlers.trace(numpyro.handlers.substitute(model, at)).get_trace(cells)
        for at in (point, point | {"distance": point["distance"] + 1})
    )
    variances = np.asarray(trace["within"]["value"])
    log_sd, next_log_sd = (np.log(each["within"]["value"] - 1 / 12) / 2 for each in (trace, moved))
    # ln σ is linear in the distance, so one unit's change is the Jacobian.
    prior = norm(np.log(point["sigma"]), 0.3).logpdf(log_sd) + np.log(next_log_sd - log_sd)
    found = float(trace["deviations"]["fn"].log_factor) - 10 * np.log(2 * np.pi) / 2
    assert found == pytest.approx(prior.sum(), rel=1e-4)
    expected = sum(
        multivariate_normal(np.full(3, mean), variance * np.eye(3) + 1.5**2).logpdf(answers)
        for mean, variance, answers in zip(
            groups.number + point["bias"],
            variances,
            trials.estimate.to_numpy(float).reshape(10, 3),
            strict=True,
        )
    )
    # The model omits each cell's constant, which is √(n·(2π)ⁿ).
    found = float(trace["answers"]["fn"].log_factor) - 10 * np.log(3 * (2 * np.pi) ** 3) / 2
    assert found == pytest.approx(expected, rel=1e-5)


def test_data_from_the_model_is_recovered_with_progress_and_diagnostics():
    fractions = []
    tables = drawn_from_the_model(15, 6)
    result = analyse_optional(
        science, "hierarchical", science.settings(), tables, progress=fractions.append
    )
    assert fractions == pytest.approx(np.arange(1, 41) / 40)
    found, report = result.analysis.numbers, make_report(result)
    assert found["diagnostics"].largest_r_hat < 1.01
    assert list(found["between_people"]["mean"]) == pytest.approx([TAU, KAPPA], rel=0.25)
    assert list(found["sigma"].groupby("width")["mean"].mean()) == pytest.approx([2, 4], rel=0.1)
    truth = 60 + (found["m"].number - 60) / 2
    assert truth.between(found["m"].p5, found["m"].p95).sum() >= 7
    assert "Divergences" in report.html
    assert set(report.figures) == {"5_spread", "6_bias"}


def test_chains_converge_when_people_are_alike(full):
    tables = {"estimation": simulated("estimation", 36 if full else 6, seed=0)}
    result = analyse_optional(science, "hierarchical", science.settings(), tables)
    assert result.analysis.numbers["diagnostics"].largest_r_hat < 1.01


def test_a_missing_library_gets_a_plain_message(monkeypatch):
    absent = replace(science.optional_analyses["hierarchical"], needs=("no_such_library",))
    monkeypatch.setitem(science.optional_analyses, "hierarchical", absent)
    with pytest.raises(InputError, match=r"needs no_such_library.*pip install no_such_library"):
        find_optional(science, "hierarchical")


def test_a_misspelled_analysis_gets_a_suggestion():
    with pytest.raises(InputError, match='Did you mean "hierarchical"'):
        find_optional(science, "hierarchic")
