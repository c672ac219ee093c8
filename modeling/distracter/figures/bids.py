"""Figures of how much bids vary."""

import math

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from modeling.distracter.figures import COLOURS
from modeling.distracter.figures.lines import fitted_line
from modeling.theme import panels

MOST_PEOPLE = 64
_ACROSS = 8
_V, _S = "Mean bid V ($)", "SD of bids S ($)"


def overall(goods: pd.DataFrame) -> Canvas:
    canvas, axes = panels(1, 2, 3.6)
    views = {"All goods": goods, "Distracters": goods[goods["distracter"]]}
    for panel, (title, own) in zip(axes[0], views.items(), strict=True):
        _spread(panel, own, 3)
        panel.set(title=title, xlabel=_V, ylabel=_S)
    axes[0, 0].legend(markerscale=2)
    return canvas


def by_person(goods: pd.DataFrame) -> Canvas:
    people = list(goods.groupby("participant", sort=False))[:MOST_PEOPLE]
    across = min(_ACROSS, max(len(people), 4))
    rows = math.ceil(len(people) / across)
    height = 0.6 + rows * 9 / across
    canvas, axes = panels(rows, across, height)
    # Constrained layout takes seconds on this many panels.
    canvas.set_layout_engine(None)
    canvas.subplots_adjust(0.07, 0.55 / height, 0.99, 1 - 0.25 / height, 0.35, 0.55)
    for panel, (person, own) in zip(axes.flat, people, strict=False):
        _spread(panel, own, 2.5)
        panel.set_title(str(person)[:14], fontsize=7, pad=2, y=1)
        panel.tick_params(labelsize=6, length=2, pad=1)
        for axis in (panel.xaxis, panel.yaxis):
            axis.set_major_locator(MaxNLocator(2))
    for panel in axes.flat[len(people) :]:
        panel.remove()
    canvas.supxlabel(_V, fontsize=9)
    canvas.supylabel(_S, fontsize=9)
    return canvas


def _spread(panel: Axes, goods: pd.DataFrame, size: float) -> None:
    for half, colour in COLOURS.items():
        own = goods[goods["vagueness"] == half]
        panel.plot(
            own["value"],
            own["sd"],
            "o",
            color=colour,
            markersize=size,
            markeredgewidth=0,
            alpha=0.5,
            label=half.capitalize(),
        )
        fitted_line(panel, own["value"], own["sd"], colour)
