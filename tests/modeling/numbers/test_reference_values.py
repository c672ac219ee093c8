import numpy as np
import pandas as pd
import pytest

from modeling.numbers.choice import Choices, Variant, choice_probability, fit_choices
from modeling.numbers.encoding import encode
from modeling.numbers.estimation.model import Range, answer_table, moments
from modeling.numbers.theory import Prior, logarithmic_code, optimal_code
from tests.shared import shared_file


def reference(name):
    return pd.read_csv(shared_file(f"reference/{name}.csv"))


def test_estimation_probabilities_means_and_sds():
    for row in reference("estimation").itertuples():
        prior = Range(60 - row.w // 2, 60 + row.w // 2)
        table = answer_table(prior, row.encoding, row.nu * row.w**row.alpha, row.sigma0)
        mean, variance = moments(table, prior)
        if row.quantity == "probability":
            values = table[:, int(row.response) - prior.low]
        else:
            values = {"mean": mean, "sd": variance**0.5}[row.quantity]
        assert values[row.x - prior.low] == pytest.approx(row.value, abs=1e-8), row


def test_probability_of_red():
    for row in reference("discrimination").itertuples():
        red, blue = encode(np.array([row.red_mean, row.blue_mean]), row.encoding)
        found = choice_probability(red - blue, row.nu * row.w**row.alpha, row.eta, 0)
        assert found == pytest.approx(row.value, abs=1e-8), row


def test_probability_of_the_lottery():
    for row in reference("risky").itertuples():
        found = choice_probability(row.X / 2 - row.C, row.nu * row.w**row.alpha, row.eta, row.bias)
        assert found == pytest.approx(row.value, abs=1e-8), row


def test_choices_in_the_reference_proportions_give_back_the_reference_parameters():
    rows, repeats = reference("risky"), 5000
    choices = Choices(
        "lin",
        np.repeat((rows.X / 2 - rows.C).to_numpy(), repeats),
        np.concatenate([np.arange(repeats) + 0.5 < share * repeats for share in rows.value]),
        np.repeat(rows.w.to_numpy(float), repeats),
        np.zeros(len(rows) * repeats, int),
    )
    fitted = fit_choices(choices, Variant(0.75, biased=True))
    assert (fitted.nu, fitted.eta, fitted.bias) == pytest.approx((0.3, 0.1, 0.295), abs=0.002)


def test_theory():
    for row in reference("theory").to_dict("records"):
        weights = np.ones(1) if row["prior"] == "uniform" else np.arange(1.0, 42)
        solve = logarithmic_code if row["code"] == "log" else optimal_code
        prior = Prior.of(weights, row["lo"], row["hi"])
        code = solve(prior, np.array([60.0]), row["a"], row["K"], row["lambda"])
        found = code.signals if row["quantity"] == "n" else code.information[0]
        assert found == pytest.approx(row["value"], abs=1e-8), row
