"""Figures of the raw choices."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import PercentFormatter

from modeling.lottery.figures import COLOURS, TITLES
from modeling.theme import INK, panels


def choice_maps(trials: pd.DataFrame) -> Canvas:
    canvas, axes = panels(1, 2, 4.3)
    for panel, (environment, title) in zip(axes[0], TITLES.items(), strict=True):
        own = trials[trials["environment"] == environment]
        first, second = own["u_1"] / own["ceiling"], own["u_2"] / own["ceiling"]
        edges = np.linspace(0, 1, 61)
        shown, _, _ = np.histogram2d(second, first, edges)
        taken, _, _ = np.histogram2d(
            second, first, edges, weights=(own["choice"] == 1).to_numpy(float)
        )
        image = panel.imshow(
            taken / np.where(shown, shown, np.nan), extent=(0, 1, 0, 1), vmin=0, vmax=1
        )
        panel.set(title=title, xlabel="Value of lottery 1, u₁/U", ylabel="Value of lottery 2, u₂/U")
    canvas.colorbar(image, ax=axes, label="Share choosing lottery 1", shrink=0.85)
    return canvas


def accuracy(people: pd.DataFrame) -> Canvas:
    canvas, axes = panels(1, 2, 3.3)
    measures = {"accuracy": "Choices of the highest value", "dominated_share": "Dominated choices"}
    for panel, (measure, label) in zip(axes[0], measures.items(), strict=True):
        for place, (environment, colour) in enumerate(COLOURS.items()):
            shares = people.loc[people["environment"] == environment, measure].to_numpy()
            if len(np.unique(shares)) > 1:
                (body,) = panel.violinplot(shares, [place], widths=0.8, showextrema=False)["bodies"]
                body.set(color=colour, alpha=0.22)
            if len(shares):
                offsets = (np.arange(len(shares)) * 0.618 + 0.5) % 1 - 0.5
                panel.plot(place + 0.3 * offsets, shares, ".", color=colour, markersize=5)
                panel.hlines(np.median(shares), place - 0.25, place + 0.25, color=INK, zorder=3)
        panel.set_xticks(range(len(TITLES)), TITLES.values())
        panel.set(xlabel="Environment", ylabel=label, xlim=(-0.6, 1.6))
        panel.yaxis.set_major_formatter(PercentFormatter(1))
    return canvas
