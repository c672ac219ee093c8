"""Data that is wrong, thin or careless is reported, and still gets a whole report."""

import re

import pandas as pd
import pytest

from modeling.errors import InputError
from modeling.reading import read_tables
from modeling.report import make_report
from modeling.science import find_science
from modeling.writing import write_csv
from tests.modeling.numbers.studies import PARADIGMS, analysed, joint, simulated

ESTIMATES = """participant,phase,prior_min,prior_max,number,estimate
a,learning,50,70,60,
a,main,50,70,60,61
a,main,50,70,60,71
a,main,50,70,60,60.5
a,main,50,70,60,
a,main,50,70,60,-3
a,main,50,70,60,many
a,main,50,70,60,70.0
"""


def read(name, text, folder):
    (folder / "data.csv").write_text(text)
    return read_tables([folder / "data.csv"], find_science(name).tables.values())


def short(name, people, **traits):
    return simulated(name, people, settings=find_science(name).short, **traits)


def assert_whole_report(result):
    text = re.sub(r'"data:[^"]*"', "", make_report(result).html)
    assert result.summary()["findings"][0]["headline"].startswith("α ")
    assert not re.search(r"\bnan\b", text)


def test_unusable_estimates_are_counted_by_line_and_left_out(tmp_path):
    reading = read("estimation", ESTIMATES, tmp_path)
    assert reading.notes == (
        "data.csv: left out 1 row with no estimate (line 6).",
        "data.csv: left out 2 rows with estimate other than a whole number (lines 5, 8).",
        "data.csv: left out 2 rows with estimate outside prior_min to prior_max (lines 4, 7).",
    )
    assert list(reading.tables["estimation"].estimate.dropna()) == [61, 70]


def test_a_wrong_stimulus_is_an_error_and_not_a_bad_answer(tmp_path):
    with pytest.raises(InputError, match="line 3: prior_max is 50 but prior_min is 70"):
        read("estimation", ESTIMATES.replace("50,70,60,61", "70,50,60,61"), tmp_path)


def test_a_file_of_unknown_choices_says_what_was_expected(tmp_path):
    with pytest.raises(InputError, match=r"other than lottery or sure.*nothing to read"):
        read("risky", "participant,width,payoff,sure,choice\na,4,20,10,1\n", tmp_path)


@pytest.mark.parametrize("name", PARADIGMS)
def test_simulated_files_are_read_back_whole_with_no_notes(name, tmp_path):
    rows = short(name, 2)
    write_csv(rows, tmp_path / "own.csv")
    reading = read_tables([tmp_path / "own.csv"], find_science(name).tables.values())
    assert reading.notes == ()
    pd.testing.assert_frame_equal(reading.tables[name], rows)


@pytest.mark.parametrize("name", PARADIGMS)
@pytest.mark.parametrize(("people", "trials"), [(2, 1000), (1, 1)])
def test_a_demo_or_a_single_answer_gets_a_whole_report(name, people, trials):
    assert_whole_report(analysed(name, short(name, people).query("phase == 'main'")[:trials]))


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("estimation", "prior_min == 40"),
        ("discrimination", "prior_min == 10"),
        ("risky", "width == 4"),
    ],
)
def test_a_single_width_fits_the_rest_and_says_why(name, rows):
    result = analysed(name, simulated(name, 4).query(rows))
    assert "α cannot be estimated from a single width" in result.analysis.findings[0].headline
    assert not result.fits.alpha_free.any()
    truth, fits = find_science(name).population(), joint(result)
    found = fits[fits.encoding == truth.encoding].nu.iloc[0]
    assert found == pytest.approx(truth.noise_scale, rel=0.35)


def test_ranges_given_to_different_people_identify_only_a_shared_alpha():
    fits = joint(analysed("estimation", simulated("estimation", 6).query("block == 1")))
    assert set(fits[fits.alpha_free].model) == {
        "alpha=shared nu=shared sigma0=shared",
        "alpha=shared nu=shared sigma0=individual",
    }


@pytest.mark.parametrize(
    ("name", "answer"), [("estimation", 60), ("discrimination", "red"), ("risky", "lottery")]
)
def test_a_constant_responder_is_flagged_and_the_others_are_unaffected(name, answer):
    rows = simulated(name, 3)
    spoiled = rows[(rows.participant != "s002") | (rows.trial <= 3)].copy()
    spoiled.loc[spoiled.participant == "s001", find_science(name).first_table.answer[0]] = answer
    result = analysed(name, spoiled)
    fits = dict(list(result.fits.groupby("participant")))
    assert fits["s001"].flag.str.contains("always the same answer").all()
    assert set(fits["s002"].flag) == {"too few trials to fit"}
    alone = find_science(name).fit(
        find_science(name).settings(), {name: rows[rows.participant == "s003"]}
    )
    assert list(fits["s003"].nll) == [row["nll"] for row in alone]
    assert "(s001)" in result.analysis.findings[-1].evidence


@pytest.mark.parametrize("order", ["block", "trial", "line"])
def test_risky_exclusions_are_the_papers_and_are_counted(order):
    rows = simulated("risky", 3).assign(rt_ms=500.0)
    rows.loc[(rows.participant == "s001") & (rows.block == 2), "choice"] = "sure"
    rows.loc[(rows.participant == "s002") & rows.trial.isin([1, 31, 32, 400]), "rt_ms"] = 499
    if order != "block":
        rows = rows.drop(columns="block")
    if order != "trial":
        rows = rows.assign(trial=(rows.trial - 1) % 300 + 1)
    result = analysed("risky", rows if order == "line" else rows[::-1])
    assert {row["reason"]: row["trials"] for row in result.summary()["results"]["left_out"]} == {
        "second condition": 600,
        "adaptation trial": 60,
        "faster than 500 ms": 2,
    }
    assert set(joint(result).n) == {538}
    own = result.fits.set_index("participant")
    assert (own.width["s002"], own.width["s003"]) == pytest.approx((12, 4))
    assert (result.sample.analysed, "s001" in own.index) == (2, False)
    assert result.sample.excluded_people == {"always took the sure amount in a condition": 1}


def test_risky_study_with_nothing_left_says_so():
    assert_whole_report(analysed("risky", short("risky", 2).assign(rt_ms=10.0)))


@pytest.mark.parametrize("name", ["estimation", "discrimination"])
def test_practice_alone_is_refused_with_the_cause(name):
    with pytest.raises(InputError, match="no main-phase answers"):
        analysed(name, short(name, 1).query("phase != 'main'"))
