"""Sliding windows and fitted lines, which several figures draw."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.typing import ColorType

FEWEST_IN_WINDOW = 20


def windows(
    trials: pd.DataFrame, column: str = "correct", width: float = 0.3, step: float = 0.015
) -> pd.DataFrame:
    """The column's mean and binomial SE in windows of scaled V₃; empty where trials are few."""
    centres = np.arange(0, 1 + step / 2, step)
    inside = np.abs(trials["v3"].to_numpy(float) - centres[:, None]) <= width / 2
    count = np.where(inside.sum(axis=1) >= FEWEST_IN_WINDOW, inside.sum(axis=1), np.nan)
    mean = np.where(inside, trials[column].to_numpy(float), 0).sum(axis=1) / count
    return pd.DataFrame({"v3": centres, "mean": mean, "se": np.sqrt(mean * (1 - mean) / count)})


def fitted_line(
    panel: Axes, x: "pd.Series[float]", y: "pd.Series[float]", colour: ColorType, style: str = "-"
) -> None:
    if x.nunique() > 1:
        ends = np.array([x.min(), x.max()])
        panel.plot(
            ends,
            y.mean() + x.cov(y) / x.var() * (ends - x.mean()),
            style,
            color=colour,
            linewidth=1.2,
        )
