"""Data that is thin, one-sided or careless still gets flags and a whole report."""

import numpy as np
import pandas as pd
import pytest

from modeling.analysis import analyse
from modeling.distracter import science
from modeling.errors import InputError
from modeling.report import make_report
from modeling.simulation import simulate

SETTINGS = science.settings(distracters=4)


@pytest.fixture(scope="module")
def tables():
    return simulate(science, SETTINGS, science.population(spread=0, worth=12), 7, seed=2)[0]


def run(**tables):
    return analyse(science, SETTINGS, tables)


def test_careless_people_get_flags_and_the_others_are_unaffected(tables):
    choices = tables["choices"].copy()

    def spoil(person, columns, values):
        choices.loc[choices.participant == person, columns] = values

    spoil("s001", "choice", pd.NA)
    spoil(
        "s002",
        "choice",
        pd.Series((choices.filter(like="position") == "left").to_numpy().argmax(axis=1) + 1),
    )
    spoil("s003", ["sd_1", "sd_2", "sd_3"], 0.0)
    spoil("s004", ["value_1", "value_2", "value_3"], 5.0)
    spoil("s005", ["value_1", "value_2", "value_3"], 0.0)
    spoil("s006", "choice", 3)
    result = run(choices=choices, bids=tables["bids"])
    fits = result.fits.set_index("participant")
    flags = fits.flag[fits.model == "m4"]
    assert flags["s001"] == "timed out on every trial"
    assert "always the same position" in flags["s002"]
    assert "no better than guessing" in flags["s002"]
    assert "every S is 0" in flags["s003"]
    assert "every target has the same value" in flags["s004"]
    assert result.sample.excluded_people == {"bid nothing for a target": 1}
    assert "always the same option" in flags["s006"]
    alone = run(choices=choices[choices.participant == "s007"]).fits.set_index("participant")
    assert fits.loc["s007"].equals(alone)
    assert "Each person&#39;s fits" in make_report(result).html


@pytest.mark.parametrize(
    "rows",
    [
        "participant == 's001' and trial <= 6",
        "participant == 's001' and time_pressure == 'high'",
        "trial <= 1",
        "choice.isna()",
    ],
)
def test_thin_data_gets_a_report(tables, rows):
    choices = tables["choices"].query(rows)
    bids = tables["bids"].query("participant == 's001' and trial < 4")
    findings = (
        make_report(run(choices=choices, bids=bids)).html.split("<nav")[0].split("Findings")[1]
    )
    assert "describes the choices best" in findings or "No model could be fitted" in findings
    assert "nan" not in findings


def test_practice_and_timeouts_are_not_fitted(tables):
    own = tables["choices"].query("participant == 's001'")
    timeouts = own.choice[own.phase == "main"].isna().sum()
    assert timeouts
    fits = run(choices=own).fits
    assert set(fits.n) == {120 - timeouts}
    k = np.array([2, 3, 3, 3, 4, 5])
    assert fits.bic.to_numpy() == pytest.approx(
        k * np.log(120 - timeouts) + 2 * fits.nll.to_numpy()
    )


def test_a_zero_bidder_who_never_reached_the_choices_is_left_out(tables):
    bids = tables["bids"].query("participant == 's002'").assign(bid=0.0)
    result = run(choices=tables["choices"].query("participant == 's001'"), bids=bids)
    assert result.sample.excluded_people == {"bid nothing for a target": 1}


def test_tables_without_answered_main_trials_are_refused_with_the_cause(tables):
    with pytest.raises(InputError, match="no main-phase choices"):
        run(bids=tables["bids"])
    with pytest.raises(InputError, match='no column "choice"'):
        run(choices=tables["choices"].drop(columns="choice"))
