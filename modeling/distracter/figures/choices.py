"""Figures of accuracy, by time pressure and by the distracter."""

from collections.abc import Mapping

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.figure import Figure as Canvas
from matplotlib.typing import ColorType

from modeling.distracter.figures import COLOURS, TITLES, V3_LABEL
from modeling.distracter.figures.lines import fitted_line, windows
from modeling.distracter.tables import PRESSURES
from modeling.distracter.trials import SLOPE_RANGE
from modeling.theme import BLUE, GREY, panels

_BAND = 0.07
_BANDS = 7


def by_pressure(people: pd.DataFrame) -> Canvas:
    labels = {"accuracy": "Accuracy", "rt_ms": "Response time (ms)", "timeouts": "Share timed out"}
    shown = [name for name in labels if name != "rt_ms" or people[name].notna().any()]
    canvas, axes = panels(1, len(shown), 3.2)
    for panel, name in zip(axes[0], shown, strict=True):
        wide = people.pivot(index="time_pressure", columns="participant", values=name).reindex(
            PRESSURES
        )
        panel.plot([0, 1], wide.to_numpy(), color=GREY, linewidth=0.6, alpha=0.5)
        panel.plot([0, 1], wide.mean(axis=1), "o-", color=BLUE, linewidth=2.5)
        panel.set_xticks([0, 1], ["Low", "High"])
        panel.set(xlim=(-0.25, 1.25), xlabel="Time pressure", ylabel=labels[name])
    return canvas


def by_vagueness(trials: pd.DataFrame) -> Canvas:
    return _curves(
        {
            half.capitalize(): (trials[trials["vagueness"] == half], colour)
            for half, colour in COLOURS.items()
        }
    )


def by_median_split(trials: pd.DataFrame) -> Canvas:
    above = trials["s3"] > trials.groupby("participant")["s3"].transform("median")
    return _curves(
        {
            "S₃ up to the median": (trials[~above], COLOURS["precise"]),
            "S₃ above the median": (trials[above], COLOURS["vague"]),
        }
    )


def by_band(trials: pd.DataFrame) -> Canvas:
    colours = mpl.colormaps["viridis"](np.linspace(0, 0.9, _BANDS))
    bands = {
        f"S₃ ≈ {centre:.2f}": (trials[(trials["s3"] - centre).abs() <= _BAND], tuple(colour))
        for centre, colour in zip(_BAND * np.arange(_BANDS), colours, strict=True)
    }
    return _curves(bands, width=0.5, step=0.03, errors=False)


def _curves(
    groups: Mapping[str, tuple[pd.DataFrame, ColorType]],
    width: float = 0.3,
    step: float = 0.015,
    *,
    errors: bool = True,
) -> Canvas:
    canvas, axes = panels(1, 2, 3.5, sharey=True)
    for panel, (pressure, title) in zip(axes[0], TITLES.items(), strict=True):
        for label, (trials, colour) in groups.items():
            own = trials[trials["time_pressure"] == pressure]
            v3, mean, se = windows(own, width=width, step=step).to_numpy().T
            panel.plot(v3, mean, color=colour, label=label)
            if errors:
                panel.fill_between(v3, mean - se, mean + se, color=colour, alpha=0.15, linewidth=0)
            middle = own[own["v3"].between(*SLOPE_RANGE)]
            fitted_line(panel, middle["v3"], middle["correct"], colour, "--")
        panel.set(title=title, xlabel=V3_LABEL, xlim=(0, 1))
    axes[0, 0].set_ylabel("Accuracy")
    canvas.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside right center")
    return canvas
