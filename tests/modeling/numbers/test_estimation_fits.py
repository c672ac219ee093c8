import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize, minimize_scalar
from scipy.stats import chisquare, truncnorm

from modeling.numbers.estimation import science
from modeling.numbers.estimation.fits import Answers
from modeling.numbers.estimation.model import Range, answer_table
from modeling.numbers.estimation.surfaces import blocks_of
from modeling.numbers.estimation.variants import MotorOnly, Variant
from tests.modeling.numbers.plain import plain_counts, plain_fit, plain_nll, plain_table
from tests.modeling.numbers.studies import simulated

SMALL = {
    "narrow_min": 18,
    "narrow_max": 22,
    "medium_min": 15,
    "medium_max": 25,
    "wide_min": 10,
    "wide_max": 30,
}


def main_trials(people, settings=SMALL, **traits):
    return simulated("estimation", people, settings=settings, **traits).query("phase == 'main'")


@pytest.fixture(scope="module")
def trials():
    return main_trials(3, nu=0.04, sigma0=1.2, spread=0.4)


def fitted(trials, variant):
    return Answers(blocks_of(trials)).fit(variant)


@given(st.integers(1, 80), st.integers(1, 40), st.floats(-6, 4), st.floats(0.5, 50), st.booleans())
def test_table_is_the_plain_quadrature(low, width, log_noise, sigma0, logarithmic):
    encoding, noise = ("log", np.exp(log_noise) / 30) if logarithmic else ("lin", np.exp(log_noise))
    table = answer_table(Range(low, low + width), encoding, noise, sigma0)
    assert np.abs(table - plain_table(low, low + width, encoding, noise, sigma0)).max() < 1e-10
    assert table.sum(axis=1) == pytest.approx(1)


def test_far_answers_keep_their_digits_on_both_sides():
    table = answer_table(Range(30, 90), "lin", 0, 2)
    assert table[0, -1] == pytest.approx(truncnorm(0, 30).sf(29.75), rel=1e-6, abs=0)
    assert table[-1, 0] == pytest.approx(table[0, -1], rel=1e-9, abs=0)


@pytest.mark.parametrize(("encoding", "alpha"), [("lin", 1.0), ("log", 0.5), ("log", None)])
def test_shared_fit_reaches_the_maximum_that_nelder_mead_finds(trials, encoding, alpha):
    row = fitted(trials, Variant(encoding, alpha or "shared")).row()
    assert row["nll"] == pytest.approx(plain_fit(trials, encoding, alpha), abs=0.01)
    estimates = row["nu"], row["alpha"], row["sigma0"]
    assert row["nll"] == pytest.approx(plain_nll(plain_counts(trials), encoding, *estimates))


def test_individual_fits_reach_each_persons_maximum(trials):
    row = fitted(trials, Variant("log", 0.5, "individual", "individual")).row()
    plain = sum(plain_fit(own, "log", 0.5) for _, own in trials.groupby("participant"))
    assert row["nll"] == pytest.approx(plain, abs=0.01)
    assert row["bic"] == pytest.approx(6 * np.log(3 * 360) + 2 * plain, abs=0.02)


def test_shared_nu_with_individual_alpha_reaches_the_joint_maximum(trials):
    people = [plain_counts(own) for _, own in trials.groupby("participant")]

    def nll(point):
        nu, sigma0 = np.exp(point[:2])
        own = zip(people, point[2:], strict=True)
        return sum(plain_nll(counts, "log", nu, alpha, sigma0) for counts, alpha in own)

    plain = minimize(nll, [-3, 0, 0.5, 0.5, 0.5], bounds=[(-6, 0), (-0.69, 3), *[(0, 2)] * 3])
    fit = fitted(trials, Variant("log", "individual"))
    assert fit.row()["nll"] == pytest.approx(plain.fun, abs=0.01)
    assert np.ptp(fit.nu) == 0


def test_motor_only_fit_is_the_best_truncated_normal_per_range(trials):
    def best(own):
        low, high, x, k = own[["prior_min", "prior_max", "number", "estimate"]].to_numpy(float).T

        def nll(sigma0):
            hand = truncnorm((low - x) / sigma0, (high - x) / sigma0, x, sigma0)
            return -np.log(hand.cdf(k + 0.5) - hand.cdf(k - 0.5)).sum()

        return minimize_scalar(nll, bounds=(1.2, 20)).fun

    row = Answers(blocks_of(trials)).fit_motor_only(MotorOnly("shared", per_range=True)).row()
    assert row["nll"] == pytest.approx(sum(best(own) for _, own in trials.groupby("prior_min")))
    assert row["parameters"] == 3


def test_no_variant_fits_worse_than_one_that_it_contains(trials):
    fits = [each for each in Answers(blocks_of(trials)).fit_all() if each.nu.any()]
    nll = {each.variant: each.row()["nll"] for each in fits}
    freedom = {"shared": 1, "individual": 2}
    for wider, narrower in ((one, other) for one in nll for other in nll):
        contains = wider.encoding == narrower.encoding and all(
            getattr(wider, name) == getattr(narrower, name)
            or freedom.get(getattr(wider, name), 0) > freedom.get(getattr(narrower, name), 0)
            for name in ("alpha", "nu", "sigma0")
        )
        assert not contains or nll[wider] < nll[narrower] + 0.01, (wider, narrower)


@pytest.mark.parametrize(
    ("encoding", "sds"), [("log", (4.22, 6.68, 8.49)), ("lin", (4.23, 6.70, 8.50))]
)
def test_simulated_answers_have_the_stated_spread_and_follow_the_likelihood(encoding, sds):
    rng = np.random.default_rng(0)
    person = science.recruit(science.population(encoding=encoding), rng)
    shown = main_trials(1).iloc[[0] * 40_000].reset_index()[["number"]].assign(number=60)
    for width, sd in zip((20, 40, 60), sds, strict=True):
        low, high = 60 - width // 2, 60 + width // 2
        answers = person.answer("estimation", shown.assign(prior_min=low, prior_max=high), rng)
        assert answers.estimate.std() == pytest.approx(sd, rel=0.012)
        noise = {"log": 0.0186, "lin": 1.08}[encoding] * width**0.5
        expected = plain_table(low, high, encoding, noise, 2.8)[60 - low] * len(shown)
        counts = np.bincount(answers.estimate - low, minlength=width + 1)
        seen = expected > 5
        assert chisquare(counts[seen], expected[seen], sum_check=False).pvalue > 0.001
