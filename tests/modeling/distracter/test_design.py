import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.designs import design_everyone
from modeling.distracter import science
from modeling.errors import InputError
from modeling.options import parse_options

SETTINGS = science.settings()
seeds = st.integers(0, 2**32)


def bidding(seed, settings=SETTINGS, condition=science.conditions[0]):
    rng = np.random.default_rng(seed)
    person = science.recruit(science.population(spread=0, worth=15), rng)
    trials = science.first_trials(settings, condition, rng)
    return person, trials.join(person.answer("bids", trials, rng)), rng


@given(seed=seeds, condition=st.sampled_from(science.conditions))
def test_bids_are_three_passes_with_no_good_twice_running(seed, condition):
    trials = science.first_trials(SETTINGS, condition, np.random.default_rng(seed))
    passes = trials["item"].to_numpy().reshape(3, 36)
    assert all(len(set(each)) == 36 for each in passes)
    assert (trials["item"] != trials["item"].shift()).all()
    precise = SETTINGS.goods_a if condition[0] == "a" else SETTINGS.goods_b
    assert set(trials["item"][trials.vagueness == "precise"]) == set(precise)


@given(seed=seeds)
def test_choices_cross_the_best_precise_goods_with_the_worst_of_each_half(seed):
    _, bids, rng = bidding(seed)
    trials = science.tailor(SETTINGS, bids, rng).trials["choices"]
    main, practice = trials[trials.phase == "main"], trials[trials.phase == "practice"]
    ranked = {
        half: np.sort(own.groupby("item").bid.mean().round(1))
        for half, own in bids.groupby("vagueness")
    }
    assert set(main.value_1) | set(main.value_2) == set(ranked["precise"][-6:])
    assert (main.value_1 >= main.value_2).all()
    assert not main.duplicated(["item_1", "item_2", "item_3"]).any()
    assert main.groupby(["time_pressure", "vagueness"]).size().tolist() == [90] * 4
    for half, own in main.drop_duplicates("item_3").groupby("vagueness"):
        shares = sorted(sorted(block.value_3) for _, block in own.groupby("time_pressure"))
        assert shares == sorted(list(ranked[half][start:12:2]) for start in (0, 1))
    assert len(practice) == 14
    assert set(practice.filter(like="value").to_numpy().ravel()) <= set(ranked["vague"][-6:])
    assert (np.sort(trials.filter(like="position").to_numpy()) == ["left", "middle", "right"]).all()
    assert trials.fixation_ms.between(500, 3000).all()


def test_order_positions_and_pressures_are_drawn_afresh():
    _, bids, rng = bidding(1)
    sets = [
        science.tailor(SETTINGS, bids, rng).trials["choices"].query("phase == 'main'")
        for _ in range(20)
    ]
    assert len({frozenset(each.item_3[each.time_pressure == "low"]) for each in sets}) >= 4
    assert (sets[0].vagueness != sets[0].vagueness.shift()).mean() == pytest.approx(0.5, abs=0.1)
    assert (sets[0].position_3 == "left").mean() == pytest.approx(1 / 3, abs=0.1)


def test_a_bot_chooses_from_what_a_browser_sees_as_it_would_from_the_whole_table():
    person, bids, rng = bidding(2)
    trials = science.tailor(SETTINGS, bids, rng).trials["choices"]
    seen = trials[["item_1", "item_2", "item_3", "time_pressure", "vagueness"]]
    answers = [person.answer("choices", each, np.random.default_rng(0)) for each in (seen, trials)]
    assert answers[0].equals(answers[1])


def test_the_short_version_has_20_bids_and_14_choices():
    short = science.settings(**science.short)
    _, bids, rng = bidding(3, short)
    assert (len(bids), len(science.tailor(short, bids, rng).trials["choices"])) == (20, 14)


def test_odd_bidders_are_flagged_and_all_but_the_unfinished_get_trials():
    bids = bidding(4)[1]
    people = {
        "zero": bids.assign(bid=0.0),
        "same": bids.assign(bid=5.0),
        "once": bids[:36],
        "few": bids[:20],
        "fine": bids,
    }
    answers = pd.concat([own.assign(participant=name) for name, own in people.items()])
    tables = design_everyone(science, SETTINGS, answers, 0)
    listed = tables["participants"].set_index("participant")
    assert list(listed.index[listed.excluded != ""]) == ["zero"]
    assert "bid nothing for a target" in listed.flag["zero"]
    assert listed.flag["same"] == "every target has the same value; no good's bids vary"
    assert "only one bid" in listed.flag["once"]
    assert listed.flag["few"].startswith("too few goods")
    assert listed.flag["fine"] == ""
    assert tables["choices"].participant.value_counts().to_dict() == dict.fromkeys(
        ["zero", "same", "once", "fine"], 360
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"goods_a": "mug, pot"}, "goods_a has 2 goods but goods_b has 18"),
        ({"goods_b": SETTINGS.goods_a}, '"toothbrush" is listed 2 times'),
        ({"goods_a": "Big Mug"}, 'goods_a is "Big Mug"'),
        ({"targets": 7}, "need 19 goods in each half"),
        ({"distracters": 11}, "expected an even number"),
        ({"targets": 2}, "or practice_trials to 0"),
        ({"high_pressure_ms": 10_000}, "expected a shorter deadline"),
    ],
)
def test_inconsistent_settings_are_refused_with_the_cause(changes, message):
    with pytest.raises(InputError, match=message):
        parse_options(science.settings, changes)


def test_the_web_process_loads_no_heavy_library():
    script = """
import sys
from modeling.distracter.explorer import explorer
assert not {"scipy", "numba", "matplotlib", "statsmodels"} & set(sys.modules)
explorer.charts(explorer.knobs())
assert not {"scipy.stats", "numba", "matplotlib", "statsmodels"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
