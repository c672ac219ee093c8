"""The authors' data, against the paper's results and an independent exact implementation."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from modeling.analysis import analyse
from modeling.designs import design_everyone
from modeling.distracter import science
from modeling.distracter.individual import NESTED
from modeling.distracter.trials import score_trials
from modeling.reading import read_tables
from tests.shared import shared_file

SETTINGS = science.settings()


def path(name):
    return shared_file(f"data/distracter/{name}.csv")


def read(*names):
    return read_tables([path(name) for name in names], science.tables.values()).tables


def indexed(rows, *keys):
    return pd.DataFrame(rows).set_index(list(keys)).sort_index()


@pytest.fixture(scope="module")
def result():
    return analyse(science, SETTINGS, read("bids", "choices", "excluded_choices"))


@pytest.fixture(scope="module")
def numbers(result):
    return result.summary()["results"]


def test_the_five_zero_bidders_are_left_out_on_their_choices_alone(result):
    assert result.sample.analysed == 55
    assert result.sample.excluded_people == {"bid nothing for a target": 5}


@pytest.mark.parametrize(
    ("model", "exact", "slack"),
    [
        ("m1", 14520.32, 1),
        ("m2", 14222.52, 1),
        ("m3", 14235.08, 1),
        ("m4", 13971.15, 3),
        ("m5", 13929.44, 3),
    ],
)
def test_fits_reach_the_exact_maximum(result, model, exact, slack):
    assert result.fits.nll[result.fits.model == model].sum() == pytest.approx(exact, abs=slack)


def test_no_model_is_worse_than_one_nested_in_it(result):
    nll = result.fits.pivot(index="participant", columns="model", values="nll")
    for model, inner in NESTED.items():
        assert all((nll[model] <= nll[each]).all() for each in inner)


def test_m4_wins_in_sum_but_for_few_people(numbers):
    sums = indexed(numbers["models"]["sums"], "model")
    assert numbers["models"]["lowest_aic"] == "m4"
    leads = sums.aic[["m1", "m2", "m3", "m5"]] - sums.aic["m4"]
    assert leads.tolist() == pytest.approx([878, 393, 418, 27], abs=6)
    counts = sums.loc[["m1", "m4"], ["best_by_aic", "best_by_bic"]].to_numpy(float)
    assert counts == pytest.approx(np.array([[21, 28], [8, 7]]), abs=1)


def test_checks_of_the_bids_are_the_published_ones(numbers):
    spread = indexed(numbers["bids"]["spread"], "term", "goods").loc[
        "V × vague", ["estimate", "se"]
    ]
    assert spread.loc["all"].round(4).tolist() == [0.0491, 0.0109]
    assert spread.loc["distracters"].round(3).tolist() == [0.034, 0.011]
    (anova,) = numbers["bids"]["anova"]
    assert (round(anova["F"], 2), anova["df"]) == (2.15, 1924)
    assert round(numbers["bids"]["certainty_correlation"], 2) == -0.43


def test_checks_of_time_pressure_are_the_published_ones(numbers):
    anova = numbers["accuracy_anova"][0]
    assert (round(anova["F"], 2), anova["df"]) == (39.17, 162)
    means = indexed(numbers["by_pressure"], "time_pressure").loc[["low", "high"]]
    assert means.accuracy.round(3).tolist() == [0.695, 0.659]
    assert means.rt_ms.round().tolist() == [1176, 787]
    assert means.timeouts.round(4).tolist() == [0.0006, 0.0372]


@pytest.mark.parametrize(
    ("name", "n", "term", "published"),
    [
        ("regression_1", 7702, "V₃ × vague", [0.592, 0.283]),
        ("regression_1_by_person", None, "V₃ × vague", [0.069, 0.311]),
        ("regression_2", 17421, "V₃ × S₃", [1.695, 0.277]),
        ("regression_2", 17421, "high", [-0.173, 0.049]),
        ("regression_2_to_0_8", 15687, "S₃ × high", [0.457, 0.234]),
    ],
)
def test_regressions_are_the_published_ones(numbers, name, n, term, published):
    ours = numbers["regressions"][name]
    assert n in (None, ours["n"])
    assert (
        indexed(ours["terms"], "term").loc[term, ["estimate", "se"]].round(3).tolist() == published
    )


def test_clustered_errors_are_statsmodels(numbers):
    trials = score_trials(read("choices")["choices"]).dropna(subset="correct").query("v3 <= 1")
    theirs = smf.logit("correct ~ v3 + s3 + high + v3:s3 + v3:high + s3:high", trials).fit(
        disp=0,
        cov_type="cluster",
        cov_kwds={"groups": trials.participant.factorize()[0], "use_correction": False},
    )
    ours = pd.DataFrame(numbers["regressions"]["regression_2"]["terms"])
    assert ours.estimate.to_numpy() == pytest.approx(theirs.params.to_numpy(), rel=1e-5)
    assert ours.clustered_se.to_numpy() == pytest.approx(
        theirs.bse.to_numpy() * np.sqrt(55 / 54), rel=1e-5
    )


def test_design_gives_everyone_their_original_values():
    tables = design_everyone(science, SETTINGS, read("bids")["bids"], 0)
    ours, original = tables["choices"], pd.read_csv(path("choices"))
    assert (tables["participants"].flag == "").all()
    assert list(ours.columns) == [name for name in original if name not in ("choice", "rt_ms")]
    for columns in (["value_1", "value_2"], ["vagueness", "value_3"]):
        keys = ["participant", *columns]
        assert ours.groupby(keys).size().to_dict() == original.groupby(keys).size().to_dict()


def test_design_flags_all_five_excluded_people_and_still_gives_them_trials():
    tables = design_everyone(science, SETTINGS, read("excluded_bids")["bids"], 0)
    assert tables["participants"].flag.str.contains("bid nothing").tolist() == [True] * 5
    assert len(tables["choices"]) == 5 * 360
