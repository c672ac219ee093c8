"""Figures of the individual fits."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from modeling.lottery.figures import COLOURS, TITLES
from modeling.lottery.models import log_utility, normalized_value, power_value
from modeling.lottery.statistics import across_environments
from modeling.lottery.tables import MAX_PAYOFF
from modeling.theme import GREEN, GREY, INK, PINK, RED, log_axes, panels

_LARGE_M = 100


def bic(estimates: pd.DataFrame) -> Canvas:
    canvas, axes = panels(2, 2, 5.8, height_ratios=(5, 2))
    for (scatter, histogram), (environment, title) in zip(axes.T, TITLES.items(), strict=True):
        own = estimates[estimates["environment"] == environment]
        _against(scatter, own["bic_power"], own["bic_dn"], COLOURS[environment])
        scatter.set(title=title, xlabel="BIC of power utility", ylabel="BIC of DN")
        _differences(histogram, own["delta_bic"], "ΔBIC (above 0 favours DN)", COLOURS[environment])
    return canvas


def curvature(estimates: pd.DataFrame) -> Canvas:
    canvas, axes = panels(1, 4, 2.9, sharex=True, sharey=True)
    rho = np.linspace(min(0.3, estimates["rho"].min()), max(2.4, estimates["rho"].max()), 100)
    views = [(name, label, each) for name, label in (("alpha", "α"), ("r", "r")) for each in TITLES]
    for panel, (name, label, environment) in zip(axes[0], views, strict=True):
        own = estimates[estimates["environment"] == environment]
        panel.plot(rho, 1 / rho, color=GREY)
        panel.plot(own["rho"], own[name], "o", color=COLOURS[environment], markersize=4, alpha=0.7)
        model = "DN" if name == "alpha" else "Power"
        panel.set(title=f"{model}, {TITLES[environment]}", xlabel="ρ", ylabel=label, ylim=(0, 5.3))
    return canvas


def adaptation(estimates: pd.DataFrame) -> Canvas:
    canvas, axes = panels(2, 3, 4.9, height_ratios=(5, 2))
    views = {"M": ("M", "DN", GREEN), "alpha": ("α", "DN", GREEN), "r": ("r", "Power", PINK)}
    for (scatter, histogram), (name, (label, model, colour)) in zip(
        axes.T, views.items(), strict=True
    ):
        both = across_environments(estimates, name)
        shown = both
        if name == "M" and (large := (both > _LARGE_M).any(axis=1)).any() and not large.all():
            shown = both[~large]
            inset = scatter.inset_axes((0.13, 0.74, 0.32, 0.26))
            scatter.set_ylim(0, 1.55 * shown.to_numpy().max())
            _against(inset, both["uniform"], both["pareto"], colour, size=2.5)
            inset.plot(both["uniform"].mean(), both["pareto"].mean(), "D", color=RED, markersize=4)
            log_axes(inset, "x", "y")
            inset.tick_params(labelsize=6)
            inset.spines[:].set_visible(True)
        _against(scatter, shown["uniform"], shown["pareto"], colour)
        scatter.plot(
            shown["uniform"].mean(), shown["pareto"].mean(), "D", color=RED, markeredgecolor="white"
        )
        scatter.set(
            title=f"{model}: {label}",
            xlabel=f"{label} under uniform",
            ylabel=f"{label} under Pareto",
        )
        _differences(
            histogram, shown["pareto"] - shown["uniform"], f"{label}: Pareto − uniform", colour
        )
    return canvas


def noise(estimates: pd.DataFrame) -> Canvas:
    canvas, axes = panels(1, 2, 3.8)
    views = {"theta_dn": ("DN", GREEN), "theta_power": ("Power", PINK)}
    for panel, (name, (model, colour)) in zip(axes[0], views.items(), strict=True):
        both = across_environments(estimates, name)
        _against(panel, both["uniform"], both["pareto"], colour)
        log_axes(panel, "x", "y")
        panel.set(title=model, xlabel="θ under uniform", ylabel="θ under Pareto")
    return canvas


def summary(estimates: pd.DataFrame, trials: pd.DataFrame) -> Canvas:
    canvas, axes = panels(1, 2, 3.5, sharey=True)
    share = np.linspace(0, 1, 200)
    for panel, (environment, title) in zip(axes[0], TITLES.items(), strict=True):
        own = estimates[estimates["environment"] == environment]
        shown = trials[trials["environment"] == environment]
        counts, edges = np.histogram(shown["u_1"] / shown["ceiling"], 20, (0, 1))
        panel.stairs(
            0.45 * counts / counts.max(),
            edges,
            fill=True,
            color=GREY,
            alpha=0.25,
            label="Values on offer",
        )
        alpha, r = own["alpha"].median(), own["r"].median()
        reference = (own["M"] / MAX_PAYOFF ** own["rho"]).median()
        normalized, _ = normalized_value(log_utility(share), alpha, reference)
        label = f"DN: α = {alpha:.2f}, M/U = {reference:.2f}"
        panel.plot(share, normalized / normalized[-1], color=GREEN, linewidth=2, label=label)
        power, _ = power_value(log_utility(share), r)
        panel.plot(share, power, "--", color=PINK, linewidth=2, label=f"Power: r = {r:.2f}")
        wins = f"DN wins for {(own['delta_bic'] > 0).sum()} of {len(own)}"
        panel.set(
            title=f"{title}: {wins}",
            xlabel="Utility as a share of U",
            ylabel="Value v",
            ylim=(0, 1.15),
        )
        panel.legend(loc="upper left")
    return canvas


def _against(
    panel: Axes, x: "pd.Series[float]", y: "pd.Series[float]", colour: str, size: float = 4.5
) -> None:
    if len(x):
        ends = min(x.min(), y.min()), max(x.max(), y.max())
        panel.plot(ends, ends, color=GREY, linewidth=1)
    panel.plot(x, y, "o", color=colour, markersize=size, alpha=0.7, markeredgewidth=0)


def _differences(panel: Axes, differences: "pd.Series[float]", label: str, colour: str) -> None:
    reach = float(np.abs(differences.to_numpy()).max(initial=1e-3))
    panel.stairs(*np.histogram(differences, 30, (-reach, reach)), fill=True, color=colour)
    panel.axvline(0, color=INK, linewidth=1)
    panel.set(xlabel=label, ylabel="People")
    panel.yaxis.set_major_locator(MaxNLocator(3, integer=True))
