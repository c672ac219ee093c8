"""The numbers behind each of the paper's simulation figures, as tidy tables."""

from itertools import product

import numpy as np
import pandas as pd

from modeling.analysis import Progress
from modeling.arrays import Floats
from modeling.distracter.explorer.responses import Responses
from modeling.distracter.explorer.settings import ExplorerSettings
from modeling.distracter.explorer.slopes import slopes

_BINS = 600


def distributions(settings: ExplorerSettings) -> pd.DataFrame:
    """Each option's density of R, under early noise alone and late noise alone."""
    third = np.array(settings.example_values, float)
    noises = {"early": (settings.example_early, 0.0), "late": (0.0, settings.example_late)}
    situations = {
        name: Responses.of(settings, third, (e, e), (n, n)) for name, (e, n) in noises.items()
    }
    top = max(each.grid(2)[:, -1].max() for each in situations.values()) * max(
        1, third.max() / settings.value_1
    )
    # The first edge is just above 0, which leaves out the responses that were clipped.
    edges = np.linspace(1e-4, top, _BINS + 1)
    parts = []
    for (noise, responses), option in product(situations.items(), range(3)):
        density = np.diff(responses.cdf(option, np.tile(edges, (len(third), 1)))) / np.diff(edges)
        response = np.tile((edges[1:] + edges[:-1]) / 2, len(third))
        columns = {"value_3": third.repeat(_BINS), "response": response, "density": density.ravel()}
        parts.append(pd.DataFrame({"noise": noise, "option": option + 1, **columns}))
    return pd.concat(parts, ignore_index=True)


def noise_alone(settings: ExplorerSettings) -> pd.DataFrame:
    """SNR, overlap and accuracy under one kind of noise, the same for all three options."""
    return pd.concat(
        [
            _measures(settings, "early", settings.early_noise),
            _measures(settings, "late", settings.late_noise),
        ],
        ignore_index=True,
    )


def own_noise(settings: ExplorerSettings) -> pd.DataFrame:
    """The same, with the distracter's own noise at several levels."""
    highest = {"early": settings.distracter_early, "late": settings.distracter_late}
    return pd.concat(
        [
            _measures(settings, noise, level)
            for noise, top in highest.items()
            for level in np.linspace(0, top, settings.levels)
        ],
        ignore_index=True,
    )


def _measures(settings: ExplorerSettings, noise: str, level: float) -> pd.DataFrame:
    third = np.linspace(0, settings.value_1, settings.points)
    early = (settings.early_noise, level) if noise == "early" else (0, 0)
    late = (settings.late_noise, level) if noise == "late" else (0, 0)
    parts = []
    for version in ("constrained", "unconstrained"):
        responses = Responses.of(settings, third, early, late, constrained=version == "constrained")
        snr, overlap = responses.separation()
        measures = {"snr": snr, "overlap": overlap, "accuracy": responses.accuracy()}
        parts.append(
            pd.DataFrame(
                {"noise": noise, "version": version, "level": level, "value_3": third, **measures}
            )
        )
    return pd.concat(parts)


def trade_off(settings: ExplorerSettings) -> pd.DataFrame:
    """From late noise alone to early noise alone, along an ellipse."""
    third = np.linspace(0, settings.value_1, settings.points)
    parts = []
    for share in np.linspace(0, 1, settings.levels + 2):
        early, late = share * settings.early_noise, np.sqrt(1 - share**2) * settings.trade_off_late
        accuracy = Responses.of(settings, third, (early, early), (late, late)).accuracy()
        slope = slopes(settings, (early, early), np.array([late]))[0]
        parts.append(
            pd.DataFrame(
                {
                    "early": early,
                    "late": late,
                    "slope": slope,
                    "value_3": third,
                    "accuracy": accuracy,
                }
            )
        )
    return pd.concat(parts, ignore_index=True)


def slope_map(settings: ExplorerSettings, progress: Progress = iter) -> pd.DataFrame:
    """A row for each ε and a column for each η."""
    earlies = np.linspace(0, settings.map_early, settings.map_early_steps)
    lates = np.linspace(0, settings.map_late, settings.map_late_steps)
    rows = [slopes(settings, (early, early), lates) for early in progress(earlies.tolist())]
    return pd.DataFrame(
        np.array(rows), pd.Index(earlies, name="early"), pd.Index(lates, name="late")
    )


def predictions(settings: ExplorerSettings, *, scaling: bool) -> pd.DataFrame:
    """Accuracy under m1–m4. The distracter's ε is a level, or with `scaling` a level times V₃."""
    third = np.linspace(0, settings.value_2, settings.points)
    top = settings.model_scaling if scaling else settings.model_distracter * settings.value_2
    lates = {
        "low": settings.scaling_late_low if scaling else settings.model_late_low,
        "high": settings.model_late_high,
    }
    # Without normalization, the denominator is fixed at its mean under normalization.
    fixed = settings.baseline + settings.weight * (
        settings.value_1 + settings.value_2 + third.mean()
    )
    linear = settings.model_copy(update={"weight": 0, "baseline": fixed})
    models = {"m1": (linear, 0), "m2": (linear, 1), "m3": (settings, 0), "m4": (settings, 1)}
    parts = []
    for (model, (circuit, noisy)), (pressure, late) in product(models.items(), lates.items()):
        for level in np.linspace(0, top, settings.levels) if noisy else [0.0]:
            own: float | Floats = level * third if scaling else level
            accuracy = Responses.of(
                circuit, third, (settings.model_early * noisy, own), (late, late)
            ).accuracy()
            labels = {"model": model, "time_pressure": pressure, "late": late, "level": level}
            parts.append(pd.DataFrame({**labels, "value_3": third, "accuracy": accuracy}))
    return pd.concat(parts, ignore_index=True)
