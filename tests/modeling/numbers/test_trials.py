"""What the participant pages and the bots rely on."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.errors import InputError
from modeling.options import parse_options
from modeling.science import find_science
from tests.modeling.numbers.studies import PARADIGMS

SEEDS = st.integers(0, 2**32)
SENT = {
    "estimation": ["phase", "prior_min", "prior_max", "number"],
    "discrimination": ["phase", "prior_min", "prior_max", "red_mean", "blue_mean"],
    "risky": ["phase", "width", "payoff", "sure"],
}


def visit(name, condition, seed, **settings):
    science = find_science(name)
    rows = science.first_trials(
        science.settings(**settings), condition, np.random.default_rng(seed)
    )
    assert list(rows.trial) == list(range(1, len(rows) + 1))
    assert set(rows) <= set(science.first_table.names)
    return rows


@given(st.permutations(["narrow", "medium", "wide"]), SEEDS)
def test_estimation_runs_each_range_in_the_conditions_order(order, seed):
    rows = visit("estimation", "-".join(order), seed)
    assert list(rows.phase) == (["learning"] * 15 + ["feedback"] * 30 + ["main"] * 120) * 3
    ranges = {"narrow": [50, 70], "medium": [40, 80], "wide": [30, 90]}
    blocks = rows[["block", "prior_min", "prior_max"]].drop_duplicates().to_numpy().tolist()
    assert blocks == [[block, *ranges[name]] for block, name in enumerate(order, 1)]
    assert rows.number.between(rows.prior_min, rows.prior_max).all()
    assert rows.cloud_seed.between(0, 2**31 - 1).all()


@given(st.integers(0, 2), SEEDS)
def test_discrimination_means_are_those_of_the_alternating_numbers(places, seed):
    rows = visit("discrimination", "narrow", seed, decimal_places=places)
    assert list(rows.phase) == ["watch"] * 10 + ["practice"] * 10 + ["main"] * 200
    shown = np.array([text.split() for text in rows.numbers], float)
    red = (np.arange(10) % 2 == 0) == (rows.first_colour == "red").to_numpy()[:, None]
    assert rows.red_mean.to_numpy() == pytest.approx(shown.mean(axis=1, where=red))
    assert rows.blue_mean.to_numpy() == pytest.approx(shown.mean(axis=1, where=~red))
    assert (shown == shown.round(places)).all()
    assert (shown.min(), shown.max()) == pytest.approx((35, 65), abs=0.3)


@given(SEEDS)
def test_risky_offers_are_whole_cents_within_their_blocks_ranges(seed):
    rows = visit("risky", "wide-first", seed)
    assert list(rows.phase) == (["adaptation"] * 30 + ["main"] * 270) * 2
    assert list(rows.width) == [12] * 300 + [4] * 300
    assert ((rows.sure - 10).abs() <= rows.width / 2).all()
    assert ((rows.payoff - 20).abs() <= rows.width).all()
    assert (rows.payoff == rows.payoff.round(2)).all()
    assert set(rows.lottery_side) == {"left", "right"}


@pytest.mark.parametrize("name", PARADIGMS)
def test_simulated_person_needs_only_what_a_browser_is_sent(name):
    science, rng = find_science(name), np.random.default_rng(0)
    rows = visit(name, science.conditions[0], 0, **science.short)[::-1]
    answers = science.recruit(science.population(), rng).answer(name, rows[SENT[name]], rng)
    assert tuple(answers) == science.first_table.answer
    assert answers.iloc[:, 0].isna().equals(rows.phase.isin(["learning", "watch"]))
    assert not set(science.settings.model_fields) & set(science.population.model_fields)


def test_changing_alpha_keeps_the_noise_at_the_middle_width_unless_nu_is_given():
    population = find_science("discrimination").population
    middle = (30 * 80) ** 0.5
    assert population(alpha=0.25).noise_scale * middle**0.25 == pytest.approx(0.23 * middle**0.75)
    assert population(alpha=0.25, nu=0.4).noise_scale == 0.4


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("estimation", {"narrow_max": 40}, "narrow_max is 40 but narrow_min is 50"),
        ("estimation", {"wide_max": 300}, "270 wide; make it at most 150"),
        ("discrimination", {"wide_min": 70}, "wide_min to wide_max is 20 wide"),
        ("risky", {"decimal_places": 0, "wide_sure_min": 4.5}, "raise decimal_places"),
    ],
)
def test_inconsistent_settings_are_explained(name, settings, message):
    with pytest.raises(InputError, match=message):
        parse_options(find_science(name).settings, settings)


def test_declarations_and_charts_load_no_heavy_library():
    script = (
        "import sys; from modeling.numbers import estimation, discrimination, risky;"
        "from modeling.numbers.explorer import explorer; explorer.charts(explorer.knobs());"
        "print(sorted({'scipy', 'numba', 'jax', 'matplotlib'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
