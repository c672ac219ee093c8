"""The one look of every figure. Colours are Okabe and Ito's, which are colour-blind safe."""

import io
from typing import Any

import matplotlib as mpl
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from numpy.typing import NDArray

from modeling.results import Figure

BLUE, ORANGE, GREEN, PINK, SKY, RED = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
)
INK, GREY = "#1c2430", "#7a8494"
WIDTH = 9.6

_STYLE: dict[Any, Any] = {
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, PINK, SKY, RED]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 9.5,
    "axes.titleweight": "bold",
    "font.size": 9,
    "image.cmap": "viridis",
    "image.interpolation": "none",
    "image.origin": "lower",
    "legend.fontsize": 8,
    "legend.frameon": False,
    "svg.hashsalt": "choicelab",
    "text.color": INK,
    "text.parse_math": False,
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
}


def panels(rows: int, columns: int, height: float, **options: Any) -> tuple[Canvas, NDArray[Any]]:
    """A figure of the report's width, and its axes as a two-dimensional array."""
    canvas = Canvas(figsize=(WIDTH, height), layout="constrained")
    return canvas, np.asarray(canvas.subplots(rows, columns, squeeze=False, **options))


def log_axes(axes: Axes, *which: str) -> None:
    """Logarithmic scales with plain labels, since the theme never parses text as mathematics."""
    for name in which:
        axes.set(**{f"{name}scale": "log"})
        axis = getattr(axes, f"{name}axis")
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter("")


def render(figure: Figure, file_format: str = "svg") -> bytes:
    output = io.BytesIO()
    with mpl.rc_context(_STYLE):
        metadata = {"Date": None, "Creator": None} if file_format == "svg" else None
        figure.draw().savefig(output, format=file_format, dpi=130, metadata=metadata)
    return output.getvalue()
