"""The explorer's figures, each drawn from one of its sweeps."""

from itertools import product

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm
from matplotlib.figure import Figure as Canvas

from modeling.arrays import Floats
from modeling.theme import BLUE, GREEN, GREY, INK, ORANGE, RED, panels

_V3 = "Distracter's value V₃"
_MEASURES = {
    "snr": "Signal-to-noise ratio",
    "overlap": "Overlap of the targets",
    "accuracy": "Accuracy",
}
_LEAST_SPAN = 0.05
_NOISES = {"early": "ε", "late": "η"}
_STYLES = {"constrained": "-", "unconstrained": "--"}


def _shades(count: int) -> Floats:
    return np.asarray(mpl.colormaps["viridis"](np.linspace(0, 0.9, count)))


def distributions(rows: pd.DataFrame) -> Canvas:
    thirds = rows["value_3"].unique()
    canvas, axes = panels(len(thirds), 2, 0.9 + 1.1 * len(thirds), sharex=True, sharey="col")
    options = {1: ("Better target", BLUE), 2: ("Other target", GREEN), 3: ("Distracter", ORANGE)}
    for panel, (third, noise) in zip(axes.flat, product(thirds, _NOISES), strict=True):
        shown = rows[(rows["value_3"] == third) & (rows["noise"] == noise)]
        for option, (label, colour) in options.items():
            own = shown[shown["option"] == option]
            panel.fill_between(
                own["response"], own["density"], color=colour, alpha=0.55, linewidth=0, label=label
            )
        panel.set(title=f"{noise.capitalize()} noise, V₃ = {third:g}", ylabel="Density")
    for panel in axes[-1]:
        panel.set_xlabel("Response R")
        panel.set_ylim(bottom=0)
    canvas.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return canvas


def noise_alone(rows: pd.DataFrame) -> Canvas:
    canvas, axes = panels(1, 3, 3.3)
    for panel, (measure, label) in zip(axes[0], _MEASURES.items(), strict=True):
        for (noise, colour), (version, style) in product(
            (("early", BLUE), ("late", RED)), _STYLES.items()
        ):
            own = rows[(rows["noise"] == noise) & (rows["version"] == version)]
            panel.plot(
                own["value_3"],
                own[measure],
                style,
                color=colour,
                label=f"{noise.capitalize()} noise, {version}",
            )
        panel.set(xlabel=_V3, ylabel=label)
    canvas.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return canvas


def own_noise(rows: pd.DataFrame, noise: str) -> Canvas:
    canvas, axes = panels(2, 3, 5.2, sharex=True, sharey="col")
    for panel, (version, (measure, label)) in zip(
        axes.flat, product(_STYLES, _MEASURES.items()), strict=True
    ):
        _family(panel, rows[(rows["noise"] == noise) & (rows["version"] == version)], measure)
        panel.set(title=version.capitalize(), xlabel=_V3, ylabel=label)
    canvas.legend(
        *axes[0, 0].get_legend_handles_labels(),
        loc="outside right center",
        title=f"{_NOISES[noise]}₃",
    )
    return canvas


def trade_off(rows: pd.DataFrame) -> Canvas:
    canvas, axes = panels(1, 2, 3.6, width_ratios=(3, 2))
    curves, slopes = axes[0]
    mixes = rows.drop_duplicates("early")
    shades = _shades(len(mixes))
    for early, late, colour in zip(mixes["early"], mixes["late"], shades, strict=True):
        own = rows[rows["early"] == early]
        curves.plot(
            own["value_3"], own["accuracy"], color=colour, label=f"ε = {early:.1f}, η = {late:.2f}"
        )
    curves.set(xlabel=_V3, ylabel="Accuracy")
    slopes.axhline(0, color=GREY, linewidth=1)
    slopes.scatter(mixes["early"], mixes["slope"], c=shades, zorder=3)
    slopes.set(xlabel="Early noise ε", ylabel="Slope of accuracy on V₃/V₂")
    canvas.legend(loc="outside right center")
    return canvas


def slope_map(slopes: pd.DataFrame) -> Canvas:
    canvas, axes = panels(1, 2, 4.1, sharex=True, sharey=True)
    early, late, slope = (
        slopes.index.to_numpy(),
        slopes.columns.to_numpy(),
        np.nan_to_num(slopes.to_numpy().T),
    )
    by_late, by_early = np.gradient(slope, late, early)
    extent = (0, early[-1], 0, late[-1])
    image = axes[0, 0].imshow(slope, extent=extent, aspect="auto", cmap="RdBu", norm=CenteredNorm())
    canvas.colorbar(image, label="Slope of accuracy on V₃/V₂")
    if slope.min() < -1e-4 and slope.max() > 1e-4:
        # With hardly any noise accuracy is 1 throughout, and the sign of the slope is rounding.
        flat = np.hypot(by_late, by_early) < 1e-4
        for panel in axes[0]:
            panel.contour(
                early, late, np.ma.masked_where(flat, slope), [0], colors=INK, linewidths=1
            )
    some = np.s_[
        len(late) // 30 :: max(1, len(late) // 15), len(early) // 30 :: max(1, len(early) // 15)
    ]
    # Arrows are in shares of each axis, so that on the page they cross the contours squarely.
    across, up = by_early[some] * early[-1], by_late[some] * late[-1]
    size = np.maximum(np.hypot(across, up), 1e-9)
    arrows = axes[0, 1].quiver(
        early[some[1]],
        late[some[0]],
        across / size,
        up / size,
        np.hypot(by_early, by_late)[some],
        pivot="middle",
        scale=22,
        width=0.006,
    )
    canvas.colorbar(arrows, label="Size of the gradient")
    for panel, title in zip(axes[0], ("Slope", "Its gradient"), strict=True):
        panel.set(title=title, xlabel="Early noise ε", ylabel="Late noise η")
    return canvas


def predictions(rows: pd.DataFrame, level: str) -> Canvas:
    canvas, axes = panels(2, 4, 5.0, sharex=True)
    for panel, (pressure, model) in zip(
        axes.flat, product(("low", "high"), ("m1", "m2", "m3", "m4")), strict=True
    ):
        own = rows[(rows["model"] == model) & (rows["time_pressure"] == pressure)]
        _family(panel, own, "accuracy")
        panel.set(title=f"{model}, η = {own['late'].iloc[0]:.3g}", xlabel=_V3, ylabel="Accuracy")
        middle, span = np.mean(panel.get_ylim()), max(np.ptp(panel.get_ylim()), _LEAST_SPAN)
        top = min(middle + span / 2, 1.005)
        panel.set_ylim(top - span, top)
    canvas.legend(*axes[0, -1].get_legend_handles_labels(), loc="outside right center", title=level)
    return canvas


def _family(panel: Axes, rows: pd.DataFrame, measure: str) -> None:
    levels = rows["level"].unique()
    for level, colour in zip(levels, _shades(len(levels)), strict=True):
        own = rows[rows["level"] == level]
        panel.plot(own["value_3"], own[measure], color=colour, linewidth=1.3, label=f"{level:.3g}")
