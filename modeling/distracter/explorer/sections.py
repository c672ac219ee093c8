"""The explorer's table of contents: the paper's simulation figures, and their captions."""

from functools import partial

import numpy as np
import pandas as pd

from modeling.analysis import Progress
from modeling.distracter.explorer import figures, sweeps
from modeling.distracter.explorer.settings import ExplorerSettings
from modeling.results import Figure, ResultTable, Section


def sections(settings: ExplorerSettings, progress: Progress) -> list[Section]:
    return [_alone(settings), _together(settings, progress), _models(settings)]


def _alone(settings: ExplorerSettings) -> Section:
    alone, own = sweeps.noise_alone(settings), sweeps.own_noise(settings)
    thirds = alone["value_3"].unique()
    landmarks = alone[alone["value_3"].isin(thirds[[0, (len(thirds) - 1) // 2, -1]])]
    return Section(
        "One kind of noise at a time",
        "Accuracy is the share of target choices that go to the better target. The constrained "
        "version clips inputs and responses at 0 and splits ties equally; the unconstrained one clips "
        "nothing. The signal-to-noise ratio is (μ₁ − μ₂)/√(σ₁² + σ₂²), and the overlap is the area "
        "that the targets' distributions share.",
        (
            Figure(
                "distributions",
                "Distributions of the responses",
                f"Early noise is ε = {settings.example_early:g} and late noise is "
                f"η = {settings.example_late:g}. Responses clipped to exactly 0 are not drawn.",
                partial(figures.distributions, sweeps.distributions(settings)),
            ),
            Figure(
                "noise_alone",
                "Early noise against late noise",
                f"Every option has ε = {settings.early_noise:g}, or η = {settings.late_noise:g}. "
                "Where a dashed line cannot be seen, the two versions agree.",
                partial(figures.noise_alone, alone),
            ),
            ResultTable(
                "noise_alone",
                "The ends and middle of those curves",
                landmarks.drop(columns="level"),
            ),
            Figure(
                "distracter_early_noise",
                "The distracter's own early noise",
                f"The targets keep ε = {settings.early_noise:g}, and there is no late noise.",
                partial(figures.own_noise, own, "early"),
            ),
            Figure(
                "distracter_late_noise",
                "The distracter's own late noise",
                f"The targets keep η = {settings.late_noise:g}, and there is no early noise. The "
                "distracter's late noise never reaches the targets, so only accuracy depends on it.",
                partial(figures.own_noise, own, "late"),
            ),
        ),
    )


def _together(settings: ExplorerSettings, progress: Progress) -> Section:
    mixes, slopes = sweeps.trade_off(settings), sweeps.slope_map(settings, progress)
    return Section(
        "Both kinds together",
        "A curve's slope is fitted over V₃/V₂ from 0.2 to 0.8. Above 0, a better distracter helps.",
        (
            Figure(
                "trade_off",
                "Trading late noise for early noise",
                f"Every curve keeps (ε/{settings.early_noise:g})² + (η/{settings.trade_off_late:g})² = 1.",
                partial(figures.trade_off, mixes),
            ),
            ResultTable(
                "trade_off",
                "Slopes along the trade-off",
                mixes[["early", "late", "slope"]].drop_duplicates(),
            ),
            Figure(
                "slope_map",
                "The slope for every mix of noise",
                "On the black line the distracter has no effect. Arrows point to higher slopes.",
                partial(figures.slope_map, slopes),
            ),
            ResultTable("slope_map", "A sample of the map", _sample(slopes)),
        ),
    )


def _sample(slopes: pd.DataFrame) -> pd.DataFrame:
    rows, columns = (
        np.unique(np.linspace(0, size - 1, 6).round().astype(int)) for size in slopes.shape
    )
    sample = slopes.iloc[rows, columns].round(5) + 0.0
    return sample.rename(columns="η = {:.2f}".format).rename_axis("ε").reset_index()


def _models(settings: ExplorerSettings) -> Section:
    return Section(
        "What each model predicts",
        "m1 has only late noise, m2 adds early noise, m3 adds normalization, and m4 has both. Where "
        f"there is early noise, the targets have ε = {settings.model_early:g}. The upper row stands "
        "for low time pressure and the lower for high. Each panel has its own scale.",
        (
            Figure(
                "predictions",
                "With the distracter's early noise fixed",
                "Each curve is one level of the distracter's ε.",
                partial(figures.predictions, sweeps.predictions(settings, scaling=False), "ε₃"),
            ),
            Figure(
                "predictions_scaling",
                "With early noise that grows with the distracter's value",
                "The distracter's ε is c·V₃.",
                partial(figures.predictions, sweeps.predictions(settings, scaling=True), "c"),
            ),
        ),
    )
