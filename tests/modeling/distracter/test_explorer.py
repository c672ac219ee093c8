import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.special import ndtr

from modeling.distracter.explorer import explorer, sweeps
from modeling.distracter.explorer.responses import Responses
from modeling.distracter.explorer.slopes import slopes
from modeling.report import make_page

SETTINGS = explorer.settings()
DRAWS = 200_000


def any_knob(control):
    if control["type"] == "boolean":
        return st.booleans()
    step = control["multipleOf"]
    steps = st.integers(round(control["minimum"] / step), round(control["maximum"] / step))
    return steps.map(lambda n: round(n * step, 6))


def knobs(*names):
    controls = explorer.knobs.model_json_schema()["properties"]

    def in_order(given):
        values = {name: control["default"] for name, control in controls.items()} | given
        values["value_2"], values["value_1"] = sorted([values["value_1"], values["value_2"]])
        return explorer.knobs(**values)

    return st.fixed_dictionaries({name: any_knob(controls[name]) for name in names}).map(in_order)


def test_accuracy_is_the_published_one():
    rows = sweeps.noise_alone(SETTINGS).query("version == 'constrained'")
    ours = rows.accuracy.to_numpy().reshape(2, 50)[:, [0, 24, 49]]
    assert ours == pytest.approx(
        np.array([[0.624, 0.627, 0.651], [0.650, 0.621, 0.615]]), abs=0.002
    )


def test_late_noise_alone_gives_two_normals():
    third = np.array([0.0, 40])
    snr, overlap = Responses.of(SETTINGS, third, (0, 0), (4, 4)).separation()
    gap = 75 * (88 - 83) / (1 + 88 + 83 + third) / 4
    assert snr == pytest.approx(gap / np.sqrt(2), rel=1e-3)
    assert overlap == pytest.approx(2 * ndtr(-gap / 2), abs=1e-3)


@given(
    knobs(
        "early_noise",
        "distracter_noise",
        "late_noise",
        "constrained",
        "shared_denominator",
        "gain",
        "weight",
    ).filter(lambda each: each.early_noise + each.late_noise > 0),
    st.floats(0, 83),
)
@example(explorer.knobs(early_noise=0, late_noise=0.1, gain=3, weight=0.05, constrained=False), 0)
@example(explorer.knobs(early_noise=0.5, distracter_noise=20, late_noise=0), 40)
def test_choices_agree_with_plain_simulation(knobs, third):
    rng = np.random.default_rng(0)
    floor = 0 if knobs.constrained else -np.inf
    early, late = (knobs.early_noise, knobs.distracter_noise), (knobs.late_noise,) * 2
    inputs = rng.normal([88, 83, third], [early[0], *early], (DRAWS, 4, 3)).clip(floor)
    totals = inputs[:, 1 : 2 if knobs.shared_denominator else 4].sum(axis=2)
    responses = rng.normal(knobs.gain * inputs[:, 0] / (1 + knobs.weight * totals), late[0]).clip(
        floor
    )
    best = responses == responses.max(axis=1, keepdims=True)
    shares = (best / best.sum(axis=1, keepdims=True)).mean(axis=0)
    ours = Responses.of(knobs, np.array([third]), early, late, constrained=knobs.constrained)
    assert ours.target_choices()[:, 0] == pytest.approx(shares[:2], abs=0.006)


@pytest.mark.parametrize(("early", "late"), [(9, 0), (0, 3.63), (1, 1.5), (4.5, 1)])
def test_slope_is_that_of_a_line_through_the_curve(early, late):
    share = 0.2 + 0.6 * (np.arange(200) + 0.5) / 200
    curve = Responses.of(SETTINGS, 83 * share, (early, early), (late, late)).accuracy()
    assert slopes(SETTINGS, (early, early), np.array([late]))[0] == pytest.approx(
        np.polyfit(share, curve, 1)[0], abs=2e-4
    )


def test_a_shared_denominator_flattens_the_effect_of_early_noise():
    own, shared = (
        slopes(explorer.settings(shared_denominator=flag), (4.5, 4.5), np.zeros(1))[0]
        for flag in (False, True)
    )
    assert own > 0.01
    assert shared == pytest.approx(0, abs=1e-3)


@given(knobs(*explorer.knobs.model_fields))
def test_every_position_of_the_sliders_gives_probabilities(knobs):
    for chart in explorer.charts(knobs):
        for curve in chart.curves.values():
            assert ((curve >= 0) & (curve <= 1)).all()


def test_every_figure_is_drawn():
    settings = explorer.settings(points=6, levels=2, map_early_steps=4, map_late_steps=3)
    page = make_page(explorer.title, explorer.introduction, explorer.sections(settings, iter))
    assert len(page.figures) == 8
