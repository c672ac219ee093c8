"""The figures of the hierarchical model."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from modeling.numbers.drawing import by_range
from modeling.theme import GREY, panels


def spread(sigma: pd.DataFrame, variance: pd.DataFrame) -> Canvas:
    canvas, ((by_number, by_width),) = panels(1, 2, 3.5, width_ratios=(2, 1))
    _bands(by_number, sigma, less_number=False)
    by_number.set(ylabel="SD of a person's answers, σ", ylim=(0, None))
    by_number.legend(title="Range", ncols=3, loc="lower center")
    by_width.plot(variance["width"], variance["mean"], color=GREY, linewidth=1)
    for _, colour, own in by_range(variance):
        by_width.vlines(own["width"], own["p5"], own["p95"], color=colour)
        by_width.plot(own["width"], own["mean"], "o", color=colour, markersize=4)
    by_width.set(xlabel="Width, w", ylabel="Mean of σ²", xlim=(0, None), ylim=(0, None))
    return canvas


def bias(means: pd.DataFrame, model: pd.DataFrame) -> Canvas:
    canvas, (axes,) = panels(1, 2, 3.8)
    ends = model["number"].agg(["min", "max"])
    for panel, less_number in zip(axes, (False, True), strict=True):
        panel.plot(ends, ends - less_number * ends, ":", color=GREY, linewidth=1)
        _bands(panel, means, less_number=less_number)
        for _, colour, own in by_range(model):
            predicted = own["mean"] - less_number * own["number"]
            panel.plot(own["number"], predicted, "--", color=colour, linewidth=1.2)
    axes[0].set_ylabel("Mean answer, m")
    axes[1].set_ylabel("Bias, m − x")
    axes[0].legend(title="Range")
    return canvas


def _bands(panel: Axes, rows: pd.DataFrame, *, less_number: bool) -> None:
    for label, colour, own in by_range(rows):
        mean, low, high = (
            own[name] - less_number * own["number"] for name in ("mean", "p5", "p95")
        )
        panel.fill_between(own["number"], low, high, color=colour, alpha=0.2, linewidth=0)
        panel.plot(own["number"], mean, color=colour, linewidth=1, label=label)
    panel.set_xlabel("Number of dots, x")
