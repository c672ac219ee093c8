"""Figures that need no data: the environments and the models' predictions, for ρ = 1."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.image import AxesImage
from scipy.ndimage import gaussian_filter
from scipy.special import ndtr
from scipy.stats import qmc

from modeling.arrays import Floats
from modeling.lottery.environments import TruncatedPareto
from modeling.lottery.figures import COLOURS, TITLES
from modeling.lottery.models import MODELS, log_utility
from modeling.lottery.tables import MAX_PAYOFF
from modeling.seeds import stream
from modeling.theme import GREEN, PINK, panels

_PAIRS = 100_000
_EDGES = np.linspace(0, MAX_PAYOFF, 41)
_SQUARE = (0, MAX_PAYOFF, 0, MAX_PAYOFF)
_EXAMPLES = [
    *(("power", (r,)) for r in (0.4, 1, 2.5)),
    *(("dn", shape) for shape in ((1, 15), (4, 30), (7, 45))),
]


def environments(seed: int) -> Canvas:
    canvas, axes = panels(2, 4, 4.5, width_ratios=(5, 1, 5, 1), height_ratios=(1, 5))
    for column, (environment, counts) in zip((0, 2), _histograms(seed).items(), strict=True):
        (top, corner), (joint, side) = axes[:, column : column + 2]
        joint.imshow(counts, extent=_SQUARE, vmin=0, aspect="auto")
        joint.set(xlabel="Value of lottery 1, u₁", ylabel="Value of lottery 2, u₂")
        top.stairs(counts.sum(axis=0), _EDGES, fill=True, color=COLOURS[environment])
        side.stairs(
            counts.sum(axis=1),
            _EDGES,
            fill=True,
            color=COLOURS[environment],
            orientation="horizontal",
        )
        top.set(title=TITLES[environment], xlim=_SQUARE[:2])
        side.set(ylim=_SQUARE[:2])
        for margin in (top, corner, side):
            margin.set_axis_off()
    return canvas


def models() -> Canvas:
    canvas, axes = panels(2, len(_EXAMPLES), 3.6, sharex=True, sharey="row")
    amounts = np.linspace(0, MAX_PAYOFF, 121)
    for (curve, surface), (model, shape) in zip(axes.T, _EXAMPLES, strict=True):
        curve.plot(amounts, _value(model, shape, amounts), color=GREEN if model == "dn" else PINK)
        title = "DN\nα = {}, M = {}" if model == "dn" else "Power\nr = {}"
        curve.set(title=title.format(*shape), xlabel="Payoff", xticks=(0, 30, 60))
        curve.tick_params(labelbottom=True)
        image = _surface(surface, model, shape)
        surface.set(xlabel="u₁")
    axes[0, 0].set(ylabel="Value v")
    axes[1, 0].set(ylabel="u₂")
    canvas.colorbar(image, ax=axes[1], label="P(lottery 1)", pad=0.02, aspect=12)
    return canvas


def overlay(seed: int) -> Canvas:
    canvas, axes = panels(1, 2, 4.2)
    centres = (_EDGES[1:] + _EDGES[:-1]) / 2
    for panel, (environment, counts) in zip(axes[0], _histograms(seed).items(), strict=True):
        image = _surface(panel, "dn", (4, 30))
        # Padding with zeros gives the flat uniform density its one contour, at the edge.
        density = gaussian_filter(counts, 1, mode="constant")
        levels = density.max() * np.array([0.1, 0.3, 0.5, 0.7, 0.85])
        panel.contour(centres, centres, density, levels, colors="white", linewidths=1.2)
        panel.set(
            title=TITLES[environment],
            xlabel="Value of lottery 1, u₁",
            ylabel="Value of lottery 2, u₂",
        )
    canvas.colorbar(image, ax=axes, label="Probability of choosing lottery 1")
    return canvas


def _histograms(seed: int) -> dict[str, Floats]:
    rng = stream(seed, "environments")
    pairs = {
        "uniform": qmc.Halton(2, rng=rng).random(_PAIRS) * MAX_PAYOFF,
        "pareto": TruncatedPareto(1).sample(_PAIRS, rng),
    }
    return {
        name: np.histogram2d(values[:, 1], values[:, 0], _EDGES)[0]
        for name, values in pairs.items()
    }


def _value(model: str, shape: Sequence[float], amounts: Floats) -> Floats:
    """v as a share of v(60)."""
    value = MODELS[model].value
    scaled: Floats = value(log_utility(amounts), *shape)[0] / value(np.log(MAX_PAYOFF), *shape)[0]
    return scaled


def _surface(panel: Axes, model: str, shape: Sequence[float]) -> AxesImage:
    """P(lottery 1) over (u₁, u₂), averaged over first payoffs spread evenly on [0, 2u]."""
    value = np.arange(0.5, MAX_PAYOFF)[:, None]
    # The two payoffs are interchangeable, so the half of that range below u covers it.
    first = value * (np.arange(12) + 0.5) / 12
    worth = (_value(model, shape, first) + _value(model, shape, 2 * value - first)) / 2
    lead = worth[None, :, None, :] - worth[:, None, :, None]
    probability = ndtr(lead / 0.05).mean(axis=(2, 3))
    return panel.imshow(probability, extent=_SQUARE, vmin=0, vmax=1, aspect="auto")
