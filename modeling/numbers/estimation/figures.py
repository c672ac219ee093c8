"""The figures of the estimation report, numbered as in the paper. Bars are ±2 standard errors."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import PercentFormatter
from scipy.stats import gaussian_kde

from modeling.numbers.drawing import HALVES, by_range, priors, storyboard
from modeling.theme import GREY, INK, PINK, RED, SKY, panels

_X, _SD = "Number of dots, x", "SD of answers"
_LINES = ("-", "--", ":", "-.")
Frames = Mapping[str, pd.DataFrame]


def task(trials: pd.DataFrame) -> Canvas:
    canvas, ((diagram, prior),) = panels(1, 2, 2.3, width_ratios=(3, 2))
    storyboard(diagram, ["Fixation", "A brief cloud", "Answer on a slider"])
    diagram.text(0, 0, "+", ha="center", va="center", fontsize=18)
    turn = np.arange(1, 56)
    radius = 0.34 * np.sqrt(turn / len(turn))
    diagram.plot(1 + radius * np.cos(2.4 * turn), radius * np.sin(2.4 * turn), ".", color=INK, ms=4)
    diagram.plot([1.7, 2.3], [0, 0], color=GREY, linewidth=2)
    diagram.plot(2.08, 0, "o", color=INK)
    priors(prior, trials, _X)
    return canvas


def spread(tables: Frames, model: pd.DataFrame) -> Canvas:
    canvas, ((panel,),) = panels(1, 1, 4)
    for _, colour, own in by_range(tables["by_number"]):
        panel.plot(own["number"], own["sd"], ".", color=colour, alpha=0.35, markersize=4)
    _binned(panel, tables["by_bin"])
    _models(panel, {"Best logarithmic model": model})
    if len(predictions := tables["wide_predictions"]):
        bins = predictions[predictions["where"].str.startswith("bin")]
        for column, marker, name in (("affine_in_w", "x", "w"), ("affine_in_w_squared", "+", "w²")):
            sd = bins[column].where(bins[column] >= 0) ** 0.5
            label = f"Widest, if variance is affine in {name}"
            panel.plot(bins["number"], sd, marker, color=INK, label=label, zorder=4)
    panel.set_ylim(bottom=0)
    canvas.legend(loc="outside right upper")
    return canvas


def growth(tables: Frames) -> Canvas:
    canvas, ((linear, squared, unused), (ratio, absolute, relative)) = panels(2, 3, 5.6)
    unused.axis("off")
    _variances(linear, tables["by_range"], 1, "(d) Variance against w")
    _variances(squared, tables["by_range"], 2, "Variance against w²")
    for label, colour, own in by_range(tables["by_number"]):
        ratio.plot(own["number"], own["cv"], ".", color=colour, markersize=4, label=label)
    ratio.set(title="(e) Coefficient of variation", xlabel=_X, ylabel="SD / mean", ylim=(0, None))
    unused.legend(*ratio.get_legend_handles_labels(), title="Range", loc="center")
    for panel, column in ((absolute, "absolute"), (relative, "relative")):
        panel.plot(tables["errors"]["width"], tables["errors"][column], color=GREY, linewidth=1)
        for _, colour, own in by_range(tables["errors"]):
            panel.errorbar(
                own["width"], own[column], 2 * own[f"{column}_se"], fmt="o", color=colour
            )
        panel.set(xlabel="Width, w", xlim=(0, None), ylim=(0, 1.2 * panel.get_ylim()[1]))
    absolute.set(title="(f) Absolute error", ylabel="Mean |answer − x|")
    relative.set(title="Relative error", ylabel="Mean |answer − x| / w")
    relative.yaxis.set_major_formatter(PercentFormatter(1, 0))
    return canvas


def models(tables: Frames, signal: Frames, motor: Frames) -> Canvas:
    canvas, ((encodings, hand, variance),) = panels(1, 3, 3.9)
    for panel, title, shown in (
        (encodings, "(a) Noisy signal", signal),
        (hand, "(b) Motor only", motor),
    ):
        _binned(panel, tables["by_bin"], labelled=False)
        _models(panel, shown)
        panel.set_title(title)
    top = max(encodings.get_ylim()[1], hand.get_ylim()[1])
    for panel in (encodings, hand):
        panel.set_ylim(0, 1.15 * top)
        panel.legend(loc="upper left")
    styles = zip((*signal.items(), *motor.items()), (SKY, INK, RED, PINK), _LINES, strict=False)
    for (name, model), colour, line in styles:
        mean = model.groupby("width")["variance"].mean()
        variance.plot(mean.index, mean, line, color=colour, marker=".", linewidth=1, label=name)
    _variances(variance, tables["by_range"], 1, "(c) Variance against w", fitted=False)
    variance.set_ylim(0, 1.2 * variance.get_ylim()[1])
    variance.legend(loc="upper left")
    return canvas


def motor_noise(people: pd.DataFrame) -> Canvas:
    canvas, ((cumulative, density),) = panels(1, 2, 3)
    grid = np.linspace(0, 1.3 * people["sigma0"].max(), 300)
    for label, colour, own in by_range(people):
        cumulative.ecdf(own["sigma0"], color=colour, label=label)
        density.plot(own["sigma0"], np.zeros(len(own)), "|", color=colour)
        if own["sigma0"].round(3).nunique() > 1:
            density.plot(grid, gaussian_kde(own["sigma0"])(grid), color=colour)
    cumulative.set(xlabel="Motor noise, σ₀", ylabel="Share of people at or below")
    density.set(xlabel="Motor noise, σ₀", ylabel="Density")
    cumulative.legend(title="Range")
    return canvas


def halves(tables: Frames) -> Canvas:
    canvas, ((sd, linear, squared),) = panels(1, 3, 3.3, width_ratios=(2, 1, 1))
    for half, line in HALVES.items():
        bins, ranges = (
            tables[name][tables[name]["half"] == half]
            for name in ("halves_by_bin", "halves_by_range")
        )
        _binned(sd, bins, line, labelled=half == 1)
        _variances(linear, ranges, 1, "Variance against w", line)
        _variances(squared, ranges, 2, "Variance against w²", line)
    sd.set(title="SD against x", ylim=(0, None))
    sd.legend(title="Range", ncols=3, loc="lower center")
    return canvas


def _binned(panel: Axes, bins: pd.DataFrame, line: str = "", *, labelled: bool = True) -> None:
    for label, colour, own in by_range(bins):
        panel.errorbar(
            own["number"],
            own["sd"],
            2 * own["sd_se"],
            fmt=f"o{line}",
            color=colour,
            markerfacecolor="white" if line == HALVES[2] else colour,
            markersize=4,
            linewidth=1,
            label=label if labelled else None,
        )
    panel.set(xlabel=_X, ylabel=_SD)


def _models(panel: Axes, shown: Frames) -> None:
    for (name, model), line in zip(shown.items(), _LINES, strict=False):
        panel.plot([], [], line, color=GREY, linewidth=1, label=name)
        for _, colour, own in by_range(model):
            panel.plot(own["number"], own["sd"], line, color=colour, linewidth=1)


def _variances(
    panel: Axes,
    ranges: pd.DataFrame,
    power: int,
    title: str,
    line: str = "-",
    *,
    fitted: bool = True,
) -> None:
    """The line runs through the two narrowest ranges, so the others test it."""
    known = ranges.dropna(subset="variance")
    points = known.groupby(known["width"] ** power)["variance"].mean()
    if fitted and len(points) > 1:
        straight = np.polyfit(points.index[:2], points.iloc[:2], 1)
        panel.plot(points.index, np.polyval(straight, points.index), line, color=GREY, linewidth=1)
    for _, colour, own in by_range(ranges):
        face = "white" if line == HALVES[2] else colour
        x, reach = own["width"] ** power, 2 * own["variance_se"]
        panel.errorbar(x, own["variance"], reach, fmt="o", color=colour, mfc=face, ms=4, zorder=3)
    panel.update_datalim([(0, 0)])
    panel.set(title=title, xlabel="Width, w" if power == 1 else "w²", ylabel="Variance of answers")
