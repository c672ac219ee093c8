import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize, minimize_scalar

from modeling.errors import InputError
from modeling.numbers.explorer import explorer
from modeling.numbers.theory import Prior, logarithmic_code, optimal_code
from modeling.options import parse_options
from modeling.report import make_page

WEIGHTS = st.lists(st.floats(0.2, 5), min_size=1, max_size=8).map(np.array)
TASKS = st.sampled_from([1, 2])


@given(WEIGHTS, TASKS, st.floats(0.5, 4), st.floats(0.1, 2))
def test_solving_the_constrained_problem_numerically_finds_the_closed_form(weights, a, limit, cost):
    prior, cell = Prior.of(weights, 30, 90), 60 / len(weights)

    def log_loss(logs):
        n, one_signal = np.exp(logs[0]), np.exp(logs[1:])
        return np.log(cell * np.sum(prior.density**a / (n * one_signal)) + cost * n)

    def slack(logs):
        return np.log(np.sqrt(limit) / (cell * np.exp(logs[1:] / 2).sum()))

    start = np.append(0, np.full(len(weights), -10))
    constraint = {"type": "ineq", "fun": slack}
    # The bounds are far from any optimum, and only keep a long step from underflowing.
    bounds = [(-40, 40)] * len(start)
    found = minimize(
        log_loss, start, method="SLSQP", bounds=bounds, constraints=constraint, tol=1e-14
    )
    code = optimal_code(prior, prior.centres, a, limit, cost)
    assert code.signals == pytest.approx(np.exp(found.x[0]), rel=1e-4)
    assert code.information == pytest.approx(np.exp(found.x[0] + found.x[1:]), rel=1e-3)
    assert code.loss == pytest.approx(np.exp(found.fun))


@given(WEIGHTS, TASKS)
def test_logarithmic_code_gathers_the_numerically_best_number_of_signals(weights, a):
    prior, x = Prior.of(weights, 30, 90), 30 + (np.arange(8400) + 0.5) / 140
    error = 60 * np.mean(prior.at(x) ** a * (x * np.log(3)) ** 2 / 2)
    best = minimize_scalar(lambda n: error / n + 0.5 * n, bounds=(0.1, 1000))
    code = logarithmic_code(prior, x, a, 2, 0.5)
    assert code.signals == pytest.approx(best.x, rel=1e-4)
    assert code.loss > optimal_code(prior, x, a, 2, 0.5).loss


def test_no_precision_is_spent_outside_the_support():
    prior, x = Prior.of(np.array([0, 1.0, 0]), 30, 90), np.array([20, 40, 60, 80, 95.0])
    # The support is the paper's narrow range, where I = 1/(w√θ) for estimation.
    assert optimal_code(prior, x, 1, 2, 0.5).information == pytest.approx([0, 0, 0.1, 0, 0])
    assert list(logarithmic_code(prior, x, 1, 2, 0.5).information > 0) == [0, 0, 1, 0, 0]


@pytest.mark.parametrize("prior", ["uniform", "rising", "falling", "bell", "two peaks"])
def test_charts_show_the_papers_exponents_for_every_prior(prior):
    density, _, scaling, _ = explorer.charts(explorer.knobs(prior=prior))
    slopes = [np.polyfit(np.log(scaling.x), np.log(y), 1)[0] for y in scaling.curves.values()]
    assert slopes == pytest.approx([0.5, 0.75, 1])
    assert density.curves["Prior"].mean() * 60 == pytest.approx(1)


def test_page_is_drawn_for_typed_weights():
    settings = parse_options(explorer.settings, {"weights": "0, 1, 0"})
    page = make_page("", "", explorer.sections(settings, iter))
    assert page.tables["solutions"].signals[0] == pytest.approx(20)
    assert len(page.figures) == 2


@pytest.mark.parametrize("weights", ["0 0", "1 -1", "one two", "1 inf"])
def test_weights_that_are_no_prior_are_refused(weights):
    with pytest.raises(InputError, match="expected numbers from 0 upwards"):
        parse_options(explorer.settings, {"weights": weights})
