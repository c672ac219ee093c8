import numpy as np
import pytest

from modeling.analysis import analyse
from modeling.lottery import science
from modeling.simulation import simulate

# The central 90% of estimates in an independent implementation's 100 runs, and DN's share of wins.
EXPECTED = {
    "pareto": ({"alpha": (0.96, 1.59), "share": (0.37, 0.72), "theta": (0.017, 0.031)}, 0.98),
    "uniform": ({"alpha": (0.92, 1.87), "share": (0.32, 1.00), "theta": (0.013, 0.032)}, 0.75),
}


def run(people, settings=None, **traits):
    settings = settings or science.settings()
    tables, truth = simulate(science, settings, science.population(**traits), people, seed=1)
    return analyse(science, settings, tables), truth


def test_typical_person_is_recovered_as_well_as_the_design_allows(full):
    people = 500 if full else 60
    result, _ = run(people, spread=0, bid_noise=0)
    slack = 3 / np.sqrt(people)
    for environment, (ranges, wins) in EXPECTED.items():
        own = result.fits[result.fits.environment == environment]
        dn = own[own.model == "dn"].assign(share=lambda rows: rows.M / 60**0.9)
        preferred = (dn.bic.to_numpy() < own[own.model == "power"].bic.to_numpy()).mean()
        print(
            environment, dn[list(ranges)].quantile([0.05, 0.95]).round(3).to_dict("list"), preferred
        )
        for name, (low, high) in ranges.items():
            # The reference ranges have their own sampling error, so allow 85% where they say 90%.
            assert dn[name].between(low, high * 1.001).mean() >= 0.85 - slack * 0.36
        assert dn.alpha.median() == pytest.approx(1.3, rel=0.1)
        assert preferred >= wins - 0.05 - slack * np.sqrt(wins * (1 - wins))


def test_power_choosers_are_recognised_and_recovered():
    result, truth = run(20, model="power", spread=0.4)
    both = result.fits.merge(
        truth, on=["participant", "environment", "model"], suffixes=("", "_true")
    )
    assert np.corrcoef(both.r, both.r_true)[0, 1] > 0.95
    assert (both.theta / both.theta_true).median() == pytest.approx(1, abs=0.15)
    assert result.summary()["results"]["pairs"]["comparison"]["uniform"]["dn_wins"] <= 2
    assert "power utility describes" in result.analysis.findings[0].headline


def test_an_adapting_reference_level_is_found():
    result, _ = run(24, adaptation=1.5, alpha=2.5)
    assert "M follows the environment: it is higher" in result.analysis.findings[2].headline


def test_six_option_choosers_are_recovered():
    result, truth = run(12, science.settings(six_options=True))
    keys = ["participant", "environment", "model", "options"]
    six = result.fits.merge(truth, on=keys, suffixes=("", "_true")).query("options == 6")
    assert len(six) == 24
    for name in ("alpha", "M", "theta"):
        assert (six[name] / six[f"{name}_true"]).median() == pytest.approx(1, abs=0.15)
