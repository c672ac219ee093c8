"""No original data is available, so the fits are proven on simulated people."""

from functools import cache

import numpy as np
import pytest
from scipy.stats import binom

from modeling.numbers.choice import shared_exponent
from modeling.numbers.discrimination import fits as discrimination
from modeling.numbers.estimation.fits import Answers
from modeling.numbers.estimation.surfaces import blocks_of
from modeling.numbers.estimation.variants import Variant
from modeling.numbers.risky import fits as risky
from modeling.numbers.trials import pooled_trials
from modeling.science import find_science
from modeling.simulation import simulate
from tests.modeling.numbers.studies import analysed, joint, simulated

PEOPLE = {"estimation": 36, "discrimination": 63, "risky": 150}
# The SD of the fitted α at the paper's sample sizes. None is stated for risky choice, which has
# three times the trials of discrimination and a larger ratio of widths.
SPREAD = {"estimation": 0.02, "discrimination": 0.05, "risky": 0.05 / 3**0.5}
PREDICTED = {"estimation": 0.5, "discrimination": 0.75, "risky": 0.75}
CASES = [(name, alpha) for name in PREDICTED for alpha in (0.25, PREDICTED[name], 1)]


@cache
def study(name, alpha):
    return analysed(name, simulated(name, PEOPLE[name], alpha=alpha))


def exponent(name, rows):
    """The shared, free α under the generating encoding, without the rest of the analysis."""
    if name == "risky":
        return shared_exponent(risky.fit_everyone(rows.query("phase == 'main' and block == 1")))
    trials = pooled_trials({name: rows}, find_science(name).first_table)
    if name == "discrimination":
        return shared_exponent(discrimination.fit_everyone(trials))
    answers = Answers(blocks_of(trials))
    return answers.exponent(answers.fit(Variant("log", "shared")))


@pytest.mark.parametrize(("name", "alpha"), CASES)
def test_alpha_is_recovered_and_bic_picks_its_model(name, alpha):
    result = study(name, alpha)
    found, best = result.summary()["results"]["alpha"], joint(result).iloc[0]
    assert found["estimate"] == pytest.approx(alpha, abs=3 * SPREAD[name])
    assert best.alpha_free if alpha == 0.25 else (best.alpha, best.alpha_free) == (alpha, False)
    assert found["supported"] == (alpha not in (0.25, 1))
    assert result.analysis.findings[0].headline.startswith(f"α = {found['estimate']:.2f} (95%")


@pytest.mark.parametrize("name", PREDICTED)
def test_estimates_have_the_stated_spread_and_intervals_cover(name, full):
    runs = 40 if full else 3
    for alpha in (0.25, PREDICTED[name], 1) if full else (PREDICTED[name],):
        found = [
            exponent(name, simulated(name, PEOPLE[name], seed, alpha=alpha)) for seed in range(runs)
        ]
        estimates = np.array([each.estimate for each in found])
        covered = sum(each.low <= alpha <= each.high for each in found)
        print(name, alpha, f"mean {estimates.mean():.3f} SD {estimates.std(ddof=1):.3f}", covered)
        assert estimates.mean() == pytest.approx(alpha, abs=3 * SPREAD[name] / runs**0.5)
        assert estimates.std(ddof=1) < (1.5 if full else 3) * SPREAD[name]
        assert covered >= binom.ppf(0.002, runs, 0.95)


def test_intervals_still_cover_when_people_differ(full):
    runs = 100 if full else 20
    found = [
        exponent("discrimination", simulated("discrimination", 24, seed, spread=0.6))
        for seed in range(runs)
    ]
    covered = sum(each.low <= 0.75 <= each.high for each in found)
    print("covered", covered, "of", runs)
    assert covered >= binom.ppf(0.002, runs, 0.95)


def test_estimation_defaults_are_recovered_with_the_papers_table():
    result = study("estimation", 0.5)
    fits, numbers = joint(result), result.summary()["results"]
    assert (len(fits), set(fits.n)) == (44, {12_960})
    best = fits.iloc[0]
    assert (best.model, best.encoding) == ("alpha=1/2 nu=shared sigma0=shared", "log")
    assert (best.nu, best.sigma0) == pytest.approx((0.0186, 2.8), rel=0.05)
    assert set(fits.parameters) == {1, 2, 3, 36, 37, 38, 72, 73, 108}
    assert numbers["encoders"]["sum_of_a"] == pytest.approx(38)
    assert numbers["encoders"]["logarithmic_share"] > 0.85
    relative = np.array([row["relative"] for row in numbers["errors"]])
    assert relative == pytest.approx(np.array([0.197, 0.145, 0.116]) - 0.015, abs=0.01)


def test_discrimination_defaults_give_the_stated_accuracies():
    result = study("discrimination", 0.75)
    fits, numbers = joint(result), result.summary()["results"]
    assert (len(fits), set(fits.n)) == (16, {12_600})
    assert (fits.nu.iloc[0], fits.eta.iloc[0]) == pytest.approx((0.23, 0.08), abs=0.02)
    accuracies = [row["accuracy"] for row in numbers["by_range"]]
    assert accuracies == pytest.approx([0.776, 0.806], abs=0.015)
    assert [row["difference_for_60"] for row in numbers["by_range"]] == pytest.approx(
        [1.15, 2.4], rel=0.4
    )
    assert max(numbers["noise_tests"], key=lambda row: row["p"])["alpha"] == 0.75
    assert numbers["encoders"]["sum_of_a"] == pytest.approx(65)


def test_logarithmic_discriminators_are_noisier_for_large_numbers():
    rows = simulated("discrimination", 63, encoding="log")
    result = analysed("discrimination", rows)
    wide = result.summary()["results"]["side_tests"][1]
    # Averages below and above 50 are typically 42 and 58, and s follows them.
    assert wide["s_large"] / wide["s_small"] == pytest.approx(58 / 42, rel=0.25)
    assert wide["p"] < 0.05
    assert joint(result).encoding.iloc[0] == "log"


def test_people_who_differ_are_told_apart():
    science = find_science("estimation")
    tables, truth = simulate(science, science.settings(), science.population(spread=0.5), 12, 1)
    result = analysed("estimation", tables["estimation"])
    own = result.fits.query("model == 'alpha=1/2' and encoding == 'log'")
    assert np.corrcoef(own.nu, truth.nu)[0, 1] > 0.9
    assert np.corrcoef(own.sigma0, truth.sigma0)[0, 1] > 0.8
    assert "individual" in joint(result).model.iloc[0]
