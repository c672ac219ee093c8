"""The authors' data, against the paper's tables and two independent implementations."""

import numpy as np
import pytest
import statsmodels.api as sm

from modeling.analysis import analyse
from modeling.lottery import science
from modeling.lottery.trials import score_trials
from modeling.reading import read_tables
from tests.shared import shared_file

POOLED = [
    ("dn", "all", "", 0.9660, 42.339, 0.0918, None, 32921.34),
    ("dn", "uniform", "", 0.9277, 49.199, 0.0920, None, 14239.49),
    ("dn", "pareto", "", 0.9184, 40.031, 0.0705, None, 18263.75),
    ("dn", "all", "tau", 0.8535, 65.524, 0.0641, -29.256, 32513.34),
    ("dn", "all", "alpha", 0.8247, 42.855, 0.0760, 0.1415, 32492.85),
    ("power", "all", "", 0.5519, None, 1.4318, None, 33130.85),
    ("power", "uniform", "", 0.5749, None, 1.8637, None, 14274.43),
    ("power", "pareto", "", 0.5569, None, 1.2005, None, 18391.34),
    ("power", "all", "r", 0.5106, None, 1.3520, 0.0696, 32688.95),
]
PROBITS = [
    (48640, [1.3260, 0.0002, -0.3311, -0.0001]),
    (22442, [1.1201, -0.0001, -0.1479, -0.0003, -0.7400, 0.1742]),
    (22442, [1.0618, 0.0000, -0.1547, -0.0003, -0.8916, 0.3213]),
    (16576, [1.0146, -0.0002, -0.1138, -0.0002, -0.6463, 0.1427]),
    (16576, [0.9580, -0.0001, -0.1228, -0.0002, -0.8166, 0.3178]),
]


def read(name):
    return read_tables([shared_file(f"data/lottery/{name}.csv")], science.tables.values()).tables


@pytest.fixture(scope="module")
def result():
    return analyse(science, science.settings(), read("choices"))


@pytest.fixture(scope="module")
def numbers(result):
    return result.summary()["results"]["pairs"]


def test_pooled_fits_are_the_published_table(numbers):
    for row, (*labels, exponent, tau, theta, shift, bic) in zip(
        numbers["pooled"], POOLED, strict=True
    ):
        assert [row["model"], row["data"], row["shifted"]] == labels
        ours = [row["alpha"] or row["r"], row["tau"] or 0, row["theta"], row["shift"] or 0]
        assert ours == pytest.approx([exponent, tau or 0, theta, shift or 0], rel=1e-4, abs=6e-5)
        assert row["bic"] == pytest.approx(bic, abs=0.006)
    assert numbers["pooled"][0]["nll"] == pytest.approx(16444.480, abs=6e-4)
    assert numbers["pooled"][5]["nll"] == pytest.approx(16554.632, abs=6e-4)


def test_individual_fits_reach_the_maximum(result):
    sums = result.fits.groupby(["environment", "model"]).nll.sum()
    assert len(result.fits) == 76 * 4
    assert (sums.to_numpy() <= [5732, 6034, 3866, 4005]).all()


def test_individual_comparison_is_that_of_exact_fits(numbers):
    comparison = numbers["comparison"]
    assert [comparison[name]["dn_wins"] for name in ("pareto", "uniform")] == [27, 19]
    zs = [comparison[name]["dn_better"]["z"] for name in ("pareto", "uniform")]
    assert zs == pytest.approx([-0.97, -3.47], abs=0.015)
    assert numbers["adaptation"]["M"]["z"] == pytest.approx(-0.6, abs=0.05)
    assert numbers["adaptation"]["median_u"]["z"] == pytest.approx(7.572, abs=5e-4)


def test_descriptives_are_the_published_ones(numbers):
    uniform, pareto = numbers["descriptives"]
    assert (pareto["below_80_percent"], uniform["below_80_percent"]) == (19, 6)
    ranges = [row[f"{end}_median_ev"] for row in (pareto, uniform) for end in ("lowest", "highest")]
    assert ranges == pytest.approx([11.45, 33.58, 22.85, 41.53], abs=0.006)


def test_probits_come_close_to_the_published_ones(numbers):
    for probit, (n, published) in zip(numbers["probits"], PROBITS, strict=True):
        assert probit["n"] == n
        assert [term["estimate"] for term in probit["terms"]] == pytest.approx(published, abs=0.04)


def test_probit_and_its_clustered_errors_are_statsmodels(numbers):
    trials = score_trials(read("choices")["choices"])
    distance, pareto = (trials.u_1 - trials.u_2).abs(), trials.environment == "pareto"
    terms = np.column_stack([np.ones(len(trials)), distance, pareto, distance * pareto])
    groups = trials.participant.factorize()[0]
    theirs = sm.Probit(trials.higher.to_numpy(float), terms).fit(
        disp=0, cov_type="cluster", cov_kwds={"groups": groups, "use_correction": False}
    )
    ours = numbers["probits"][0]
    assert [term["estimate"] for term in ours["terms"]] == pytest.approx(theirs.params, rel=1e-4)
    errors = theirs.bse * np.sqrt(76 / 75)
    assert [term["se"] for term in ours["terms"]] == pytest.approx(errors, rel=1e-4)
    assert ours["mcfadden_r2"] == pytest.approx(theirs.prsquared, rel=1e-6)


def test_six_option_choices_fit_with_their_incomplete_blocks():
    fits = analyse(science, science.settings(), read("choices_six")).fits
    assert set(fits.options) == {6}
    assert fits.participant.nunique() == 76
    assert (fits.nll <= fits.n * np.log(6) + 0.01).all()
    assert fits.n.min() == 162


def test_a_finding_quotes_the_test_that_decided_it(result):
    finding = result.analysis.findings[0]
    assert "power utility describes" in finding.headline
    assert "that it is worse: Z = -3.47, p = 0.00026" in finding.evidence
