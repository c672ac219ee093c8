"""Data that is thin, one-sided or careless still gets flags and a whole report."""

import pytest

from modeling.analysis import analyse
from modeling.errors import InputError
from modeling.lottery import science
from modeling.report import make_report
from modeling.simulation import simulate

SETTINGS = science.settings(main_trials=120)


@pytest.fixture(scope="module")
def choices():
    return simulate(science, SETTINGS, science.population(), 4, seed=2)[0]["choices"]


def run(choices, settings=SETTINGS):
    return analyse(science, settings, {"choices": choices})


def test_careless_people_get_flags_and_the_others_are_unaffected(choices):
    spoiled = choices[(choices.participant != "s002") | (choices.trial <= 3)].copy()
    spoiled.loc[spoiled.participant == "s001", "choice"] = 1
    fits = run(spoiled).fits.set_index("participant")
    assert fits.flag["s001"].str.contains("always the same position; no better than guessing").all()
    assert (fits.flag["s002"] == "too few trials to fit").all()
    assert fits.loc["s003"].equals(run(choices).fits.set_index("participant").loc["s003"])


@pytest.mark.parametrize(
    "rows",
    ["participant == 's001' and trial <= 8", "environment == 'pareto'", "trial <= 2"],
)
def test_thin_data_gets_a_report(choices, rows):
    report = make_report(run(choices.query(rows)))
    assert "Choices of the lottery with the highest value" in report.html
    assert "nan" not in report.html.split("<nav")[0].split("Findings")[1]


def test_closing_trials_are_fitted_only_on_request(choices):
    assert set(run(choices).fits.n) == {120}
    assert set(run(choices, science.settings(fit_closing_trials=True)).fits.n) == {140}


def test_tests_are_repeated_without_people_whose_rho_was_reset(choices):
    marked = choices.assign(rho_reset=choices.participant == "s001")
    repeated = run(marked).summary()["results"]["pairs"]["without_rho_reset"]
    others = run(choices[choices.participant != "s001"]).summary()["results"]["pairs"]
    assert repeated == {name: others[name] for name in repeated}


def test_excluded_people_and_trials_are_left_out_and_counted(choices):
    marked = choices.assign(excluded="")
    marked.loc[marked.participant == "s001", "excluded"] = "fell asleep"
    marked.loc[(marked.participant == "s002") & (marked.trial == 1), "excluded"] = "seen twice"
    result = run(marked)
    assert result.sample.excluded_people == {"fell asleep": 1}
    assert result.sample.excluded_rows == {"seen twice": 2}
    assert result.fits.groupby("participant").n.max().to_dict() == {
        "s002": 119,
        "s003": 120,
        "s004": 120,
    }


def test_closing_trials_alone_are_refused_with_the_cause(choices):
    with pytest.raises(InputError, match="no main-phase choices"):
        run(choices[choices.phase == "closing"])
