import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.stats import ks_2samp

from modeling.designs import design_everyone
from modeling.lottery import science
from modeling.lottery.design import choice_trials
from modeling.lottery.environments import TruncatedPareto, pareto_values
from modeling.lottery.settings import LotterySettings
from modeling.lottery.utility import fit_rho
from modeling.lottery.valuations import LOTTERIES
from modeling.reading import read_tables
from tests.shared import shared_file

PAPER = LotterySettings()
rhos = st.floats(0.1, 4)
generators = st.integers(0, 2**32).map(np.random.default_rng)


def dominated(rows):
    return ((rows.high_1 - rows.high_2) * (rows.low_1 - rows.low_2) > 0).sum()


def values_of(rows, option):
    return (rows[f"high_{option}"] ** rows.rho + rows[f"low_{option}"] ** rows.rho) / 2


def rounding(rho):
    """The most that moving one payoff by 0.05 can shift u."""
    return max(0.05**rho, 60.05**rho - 60**rho) / 2 + 1e-9


def assert_valid(trials, settings=PAPER):
    rho, main = trials.rho.iloc[0], settings.main_trials
    payoffs = trials.filter(regex="^(high|low)_").to_numpy()
    assert ((payoffs >= 0) & (payoffs <= 60) & (payoffs == payoffs.round(1))).all()
    assert (payoffs[:, ::2] >= payoffs[:, 1::2]).all()
    closing = []
    for environment, share in (("uniform", 45), ("pareto", 30)):
        block = trials[trials.environment == environment]
        assert list(block.phase) == ["main"] * main + ["closing"] * settings.closing_trials
        assert list(block.trial) == list(range(1, len(block) + 1))
        closing.append(sorted(map(tuple, block[main:].filter(regex="^(high|low)_").to_numpy())))
        if "high_3" not in trials:
            assert dominated(block[:main]) <= main * share // 100
            assert dominated(block[main:]) == 0
    assert closing[0] == closing[1]
    if main == 320:
        levels = np.linspace(1, 60**rho, 40).repeat(8)
        for option in range(1, payoffs.shape[1] // 2 + 1):
            shown = np.sort(values_of(trials[trials.environment == "uniform"][:main], option))
            assert np.abs(shown - levels).max() <= rounding(rho)


def bids(rule):
    table = pd.DataFrame(LOTTERIES, columns=["high", "low"], dtype=float)
    return table.assign(valuation=rule(table))


def test_pareto_constants_match_the_reference():
    for row in pd.read_csv(shared_file("reference/pareto.csv")).itertuples():
        law = TruncatedPareto(row.rho)
        ours = {
            "sigma": law.sigma,
            "tail_one_value": 1 - TruncatedPareto(row.rho, 1).mass(law.limit),
            "tail_pair": 1 - law.mass(law.limit),
            "truncated_mean": law.moments[0],
            "truncated_sd": law.moments[1],
        }
        assert ours[row.quantity] == pytest.approx(row.value, rel=1e-9)


@pytest.mark.parametrize("options", [2, 6])
def test_direct_sampling_agrees_with_rejection_sampling(options):
    rng, law = np.random.default_rng(1), TruncatedPareto(0.7, options)
    draws = law.sigma * np.cbrt(
        rng.exponential(size=(60000, options)) / rng.exponential(size=(60000, 1))
    )
    kept, ours = draws[draws.max(axis=1) <= 60**0.7], law.sample(20000, rng)
    for view in (lambda u: u[:, 0], lambda u: u[:, -1], lambda u: np.ptp(u, axis=1)):
        assert ks_2samp(view(kept), view(ours)).pvalue > 0.01
    assert law.moments == pytest.approx((kept.mean(), kept.std()), rel=0.01)


@given(rhos, st.integers(8, 400), generators)
def test_pareto_columns_match_the_laws_moments(rho, trials, rng):
    values, (mean, sd) = pareto_values(rho, trials, 2, rng), TruncatedPareto(rho).moments
    assert np.abs(values.mean(axis=0) - mean).max() <= 0.02 * mean
    assert np.abs(values.std(axis=0, ddof=1) - sd).max() <= 0.02 * mean
    assert values.max() <= 60**rho


@given(rhos, st.sampled_from([2, 6]), generators)
@example(0.1, 2, np.random.default_rng(0))
@example(4.0, 2, np.random.default_rng(0))
def test_sets_are_valid_for_every_usable_rho(rho, options, rng):
    assert_valid(choice_trials(PAPER, rho, options, rng))


@given(rhos, st.integers(8, 60), st.integers(0, 20), st.sampled_from([2, 6]), generators)
def test_shortened_sets_are_valid(rho, main, closing, options, rng):
    settings = LotterySettings(main_trials=main, closing_trials=closing)
    assert_valid(choice_trials(settings, rho, options, rng), settings)


def test_closing_pairs_are_five_levels_apart_and_cover_every_second_level():
    rows = choice_trials(PAPER, 1.0, 2, np.random.default_rng(3))[320:340]
    levels = np.rint([(values_of(rows, option) - 1) / 59 * 39 + 1 for option in (1, 2)]).T
    pairs = {int(a if a % 2 == 0 else b): int(b if a % 2 == 0 else a) for a, b in levels}
    assert sorted(pairs) == list(range(2, 41, 2))
    assert all(abs(level - other) == 5 for level, other in pairs.items())
    assert [pairs[level] for level in (2, 4, 6, 36, 38, 40)] == [7, 9, 11, 31, 33, 35]


@given(st.floats(0.05, 10))
def test_exact_bids_give_back_their_rho(rho):
    table = bids(lambda rows: ((rows.high**rho + rows.low**rho) / 2) ** (1 / rho))
    fitted = fit_rho(table[["high", "low"]].to_numpy(), table.valuation.to_numpy())
    assert fitted == pytest.approx(rho, rel=1e-5)


@given(st.sampled_from(["low", "high"]), generators)
def test_all_minimal_or_all_maximal_bids_reset_rho(side, rng):
    design = science.tailor(PAPER, bids(lambda rows: rows[side]), rng)
    assert (design.facts["rho"], design.facts["rho_reset"], design.flags) == (
        1,
        True,
        ("rho_reset",),
    )
    assert_valid(design.trials["choices"])


@given(generators)
def test_random_bids_give_valid_sets(rng):
    lean = rng.uniform(0.2, 5)
    table = bids(lambda rows: (rows.low + (rows.high - rows.low) * rng.random(33) ** lean).round(1))
    design = science.tailor(PAPER, table, rng)
    assert_valid(design.trials["choices"])
    assert (design.facts["rho"] < 0.35) == any("below 0.35" in flag for flag in design.flags)


def test_first_visit_shows_each_of_the_papers_lotteries_once():
    trials = science.first_trials(PAPER, "uniform-first", np.random.default_rng(0))
    expected = [(h, 0) for h in range(5, 61, 5)] + [(h, 5) for h in range(10, 61, 5)]
    expected += [(h, 10) for h in range(15, 61, 5)]
    assert sorted(zip(trials.high, trials.low, strict=True)) == sorted(expected)
    assert trials.slider_start.between(trials.low, trials.high).all()


def test_every_real_bidder_gets_valid_sets():
    reading = read_tables([shared_file("data/lottery/valuations.csv")], [science.first_table])
    tables = design_everyone(science, PAPER, reading.tables["valuations"], seed=0)
    assert tables["choices"].participant.nunique() == len(tables["participants"]) == 89
    for _, trials in tables["choices"].groupby("participant"):
        assert_valid(trials)


def test_one_persons_unusable_bids_do_not_stop_the_others():
    good = bids(lambda rows: (rows.high + rows.low) / 2).assign(participant="good")
    sure = pd.DataFrame([{"participant": "sure", "high": 5.0, "low": 5.0, "valuation": 5.0}])
    tables = design_everyone(science, PAPER, pd.concat([sure, good]), seed=0)
    assert set(tables["choices"].participant) == {"good"}
    assert "rho is unknown" in tables["participants"].flag[0]


def test_excluded_bids_build_no_sets_but_unfinished_peoples_do():
    even = bids(lambda rows: (rows.high + rows.low) / 2)
    reasons = {"bot": "scripted input", "slow": "has not completed every visit"}
    answers = pd.concat(
        even.assign(participant=name, excluded=why) for name, why in reasons.items()
    )
    tables = design_everyone(science, PAPER, answers, seed=0)
    assert set(tables["choices"].participant) == {"slow"}
    assert list(tables["participants"].flag) == ["excluded: scripted input", ""]
