"""The parts of figures that the number studies share."""

from collections.abc import Iterator, Sequence
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from modeling.numbers.encoding import alpha_text
from modeling.theme import BLUE, GREEN, GREY, INK, ORANGE, PINK, RED, SKY, panels

HALVES = {1: "-", 2: "--"}


def by_range(rows: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Each range's label, colour and rows, from the narrowest up."""
    groups = rows.groupby(["width", "range"])
    for (_, own), colour in zip(groups, cycle([BLUE, ORANGE, GREEN, PINK, SKY, RED])):
        yield str(own["range"].iloc[0]), colour, own


def storyboard(panel: Axes, captions: Sequence[str]) -> None:
    """Empty screens in a row: screen i is the square of side 0.8 centred on (i, 0)."""
    for place, caption in enumerate(captions):
        panel.add_patch(Rectangle((place - 0.4, -0.4), 0.8, 0.8, fill=False, edgecolor=GREY))
        panel.text(place, -0.48, caption, ha="center", va="top", fontsize=8)
        if place:
            panel.text(place - 0.5, 0, "→", ha="center", va="center", color=GREY)
    panel.set(xlim=(-0.45, len(captions) - 0.55), ylim=(-0.65, 0.5), title="(a) A trial")
    panel.set_aspect("equal", anchor="NW")
    panel.axis("off")


def priors(panel: Axes, trials: pd.DataFrame, noun: str) -> None:
    for label, colour, own in by_range(trials):
        low, high = own["prior_min"].iloc[0], own["prior_max"].iloc[0]
        panel.stairs([1 / (high - low)], [low, high], color=colour, fill=True, alpha=0.15)
        panel.stairs([1 / (high - low)], [low, high], color=colour, linewidth=1.5, label=label)
    panel.set(title="(b) The priors", xlabel=noun, ylabel="Density")
    panel.legend(title="Range")


def share_points(
    panel: Axes, curve: pd.DataFrame, x: "pd.Series[float]", colour: str, label: str, line: str
) -> None:
    reach = np.abs([curve["share"] - curve["low"], curve["high"] - curve["share"]])
    panel.errorbar(
        x,
        curve["share"],
        reach,
        color=colour,
        label=label,
        linestyle=line,
        marker="o",
        markersize=3,
        markerfacecolor="white" if line == HALVES[2] else colour,
        linewidth=1,
        elinewidth=0.7,
    )
    panel.yaxis.set_major_formatter(PercentFormatter(1, 0))


def rescaled_curves(
    curves: pd.DataFrame, x: str, alphas: Sequence[float], x_label: str, y_label: str
) -> Canvas:
    """The ranges' curves fall on one another where α is right."""
    canvas, axes = panels(1, len(alphas), 3.1, sharey=True)
    for panel, alpha in zip(axes[0], alphas, strict=True):
        for label, colour, own in by_range(curves):
            share_points(panel, own, own[x] / own["width"] ** alpha, colour, label, "-")
        panel.axhline(0.5, color=INK, linewidth=0.5, linestyle=":")
        panel.set(title=f"α = {alpha_text(alpha)}", xlabel=f"{x_label} / wᵅ")
    axes[0, 0].set_ylabel(y_label)
    axes[0, 0].legend(loc="lower right")
    return canvas
