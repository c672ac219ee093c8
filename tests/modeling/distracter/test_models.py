"""Choice probabilities against reference values, plain simulation and each other."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_ndtr

from modeling.distracter.models import Offers
from modeling.distracter.tables import MODEL_PARAMETERS
from tests.shared import shared_file

DRAWS = 200_000


def choice_probabilities(model, estimates, trials):
    """P(each option), shaped (trials, 3), for a table with the values, SDs and time pressure."""
    each = np.column_stack(
        [Offers.of(trials, option).probability(model, estimates) for option in range(3)]
    )
    return each / each.sum(axis=1, keepdims=True)


def spanning(lowest, highest, smallest):
    """The bounds themselves, and every order of magnitude above the lower one."""
    above = st.floats(np.log(smallest), np.log(highest - lowest)).map(np.exp)
    return st.sampled_from([lowest, highest]) | above.map(lambda gap: min(lowest + gap, highest))


estimates = st.fixed_dictionaries(
    {
        "sigma": spanning(1e-9, 1000, 1e-3),
        "gamma": spanning(-1 + 1e-6, 4, 0.01),
        "w": spanning(0, 4, 1e-3),
        "lambda": spanning(0, 4, 0.05),
        "gamma_early": spanning(-1 + 1e-6, 4, 0.1),
    }
)


@st.composite
def trials(draw):
    """V and S come from three bids each, so they go together as real ones must."""
    bids = np.array(draw(st.lists(st.integers(0, 900), min_size=9, max_size=9))).reshape(3, 3) / 10
    steadiness = np.array([draw(st.sampled_from([0, 0.1, 1])) for _ in range(3)])
    return trial(
        bids.mean(axis=1).round(1),
        bids.std(axis=1, ddof=1) * steadiness,
        draw(st.sampled_from(["low", "high"])),
    )


def trial(values, sds, pressure="low"):
    columns = {
        f"{name}_{k + 1}": each[k]
        for name, each in (("value", values), ("sd", sds))
        for k in range(3)
    }
    return pd.DataFrame([{**columns, "time_pressure": pressure}])


def simulated(model, estimates, row):
    own = {name: estimates[name] for name in MODEL_PARAMETERS[model]}
    high = row.time_pressure[0] == "high"
    values, sds = (row.filter(like=name).to_numpy(float)[0] for name in ("value", "sd_"))
    rng = np.random.default_rng(0)
    noise = own.get("lambda", 0) * (1 + own.get("gamma_early", 0) * high) * sds
    x, y = rng.normal(values, noise, (DRAWS, 3)), rng.normal(values, noise, (DRAWS, 3, 3)).clip(0)
    u = (x if model == "m2" else x.clip(0)) / (own["sigma"] + own.get("w", 0) * y.sum(axis=2))
    # Late noise is added to the gaps, where it survives rounding however large u is.
    u = u - u.max(axis=1, keepdims=True) + rng.normal(0, 1 + own["gamma"] * high, u.shape)
    return np.bincount(u.argmax(axis=1), minlength=3) / DRAWS


def test_probabilities_are_the_reference_values():
    reference = pd.read_csv(shared_file("reference/distracter.csv"))
    ours = np.vstack(
        [
            choice_probabilities(row["model"], row, reference.loc[[index]])
            for index, row in reference.iterrows()
        ]
    )
    errors = np.abs(ours - reference[["p1", "p2", "p3"]].to_numpy())
    clipped = reference.model.isin(["m4", "m5"])
    assert errors[~clipped].max() < 1e-6
    assert errors[clipped].max() < 1e-3
    assert np.median(errors[clipped]) < 1e-5


@pytest.mark.parametrize("model", MODEL_PARAMETERS)
@given(estimates=estimates, row=trials())
def test_probabilities_agree_with_plain_simulation(model, estimates, row):
    # 4.5 standard errors of the simulation.
    assert choice_probabilities(model, estimates, row)[0] == pytest.approx(
        simulated(model, estimates, row), abs=0.005
    )


@pytest.mark.parametrize(
    ("model", "slack"), [("m2", 1e-7), ("m3", 1e-7), ("m4", 0.01), ("m5", 0.01)]
)
@given(estimates=estimates, row=trials())
def test_the_three_integrals_sum_to_one_before_any_rescaling(model, slack, estimates, row):
    total = sum(Offers.of(row, option).probability(model, estimates) for option in range(3))
    assert total[0] == pytest.approx(1, abs=slack)


@pytest.mark.parametrize(
    ("values", "sds", "sigma", "gamma", "w", "noise", "gamma_early"),
    [
        pytest.param(
            [9.3, 32.6, 6.4], [7, 0, 4.6], 0.003, -0.999999, 0.004, 0.3, -0.999999, id="quiet"
        ),
        pytest.param([52.6, 0, 0], [45.6, 0, 0], 0.03, 0, 0.8, 4, 4, id="often clipped"),
        pytest.param([9.3, 9.7, 8.3], [0, 0, 5.541], 0.1533, -0.99, 0.0724, 4, 0, id="steps"),
    ],
)
def test_no_probability_is_lost_at_the_bounds(values, sds, sigma, gamma, w, noise, gamma_early):
    estimates = {"sigma": sigma, "gamma": gamma, "w": w, "gamma_early": gamma_early} | {
        "lambda": noise
    }
    row = trial(values, sds, "high")
    found = [Offers.of(row, option).probability("m5", estimates)[0] for option in range(3)]
    assert found == pytest.approx(simulated("m5", estimates, row), abs=0.005)


@pytest.mark.parametrize(
    ("larger", "restriction", "smaller"),
    [
        ("m2", {"lambda": 0}, "m1"),
        ("m3", {"w": 0}, "m1"),
        ("m4", {"w": 0}, "m4w0"),
        ("m5", {"gamma_early": 0}, "m4"),
    ],
)
@given(estimates=estimates, row=trials())
def test_nested_models_coincide(larger, restriction, smaller, estimates, row):
    assert choice_probabilities(larger, estimates | restriction, row) == pytest.approx(
        choice_probabilities(smaller, estimates, row), abs=1e-9
    )


@given(estimates=estimates, row=trials())
def test_the_m4_integral_tends_to_the_closed_form_of_m3(estimates, row):
    faint = estimates | {
        "lambda": 1e-9,
        "sigma": estimates["sigma"] + 0.1,
        "gamma": max(estimates["gamma"], -0.9),
    }
    assert choice_probabilities("m4", faint, row) == pytest.approx(
        choice_probabilities("m3", faint, row), abs=1e-5
    )


def test_m4_without_normalization_is_m2_only_while_nothing_is_clipped():
    own = {"sigma": 1, "gamma": 0, "lambda": 2}
    far, near = trial([40, 38, 35], [2, 3, 1]), trial([4, 3, 1], [5, 6, 3])
    gaps = [
        np.abs(choice_probabilities("m4w0", own, row) - choice_probabilities("m2", own, row)).max()
        for row in (far, near)
    ]
    assert gaps[0] < 1e-6
    assert gaps[1] > 0.005


@pytest.mark.parametrize(("model", "slack"), [("m2", 1e-6), ("m4w0", 0.01)])
def test_very_unlikely_choices_keep_their_digits(model, slack):
    # With the third option out of reach, this is a probit with variance 2 + 1² + 2².
    offers = Offers.of(trial([80, 62, 0], [1, 2, 0]), 1)
    nll = offers.nll(model, {"sigma": 1, "gamma": 0, "lambda": 1})
    assert nll == pytest.approx(-log_ndtr(-18 / np.sqrt(7)), abs=slack)


@pytest.mark.parametrize("model", MODEL_PARAMETERS)
@pytest.mark.parametrize("point", [(2, 0.4, 0.1, 1, 0.5), (0.5, -0.5, 0.05, 3, -0.3)])
def test_gradient_is_the_slope_of_the_precise_likelihood(model, point):
    rows = pd.concat(
        [
            trial([30, 24, 10], [4, 6, 2], "high"),
            trial([4, 3, 1], [5, 3, 1], "high"),
            trial([9, 8, 0], [1, 2, 0]),
        ]
    )
    offers = Offers.of(rows, np.array([1, 2, 0]))
    full = dict(zip(MODEL_PARAMETERS["m5"], point, strict=True))
    names = MODEL_PARAMETERS[model]
    slopes = [
        (
            offers.nll(model, full | {name: full[name] - 1e-3})
            - offers.nll(model, full | {name: full[name] + 1e-3})
        )
        / 2e-3
        for name in names
    ]
    _, scores = offers.likelihood(model)(np.array([full[name] for name in names], float))
    assert scores.sum(axis=0) == pytest.approx(slopes, rel=0.02, abs=2e-3)
