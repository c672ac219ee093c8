"""The figures of the discrimination report, numbered as in the paper. Bars are 95% intervals."""

import pandas as pd
from matplotlib.figure import Figure as Canvas

from modeling.numbers.discrimination.statistics import ALPHAS
from modeling.numbers.drawing import HALVES, by_range, priors, share_points, storyboard
from modeling.numbers.encoding import CHOICE_ALPHA, alpha_text
from modeling.theme import BLUE, GREY, INK, RED, panels

DISTANCE, CORRECT = "|red − blue|", "Choices of the larger average"
_DIFFERENCE, _RED = "Red average − blue average", "Choices of red"


def task(ranges: pd.DataFrame) -> Canvas:
    canvas, ((diagram, prior),) = panels(1, 2, 2.1, width_ratios=(3, 2))
    storyboard(diagram, ["Red", "Blue", "Ten in all", "Larger average?"])
    screens = (("62", RED, 18), ("41", BLUE, 18), ("…", INK, 18), ("red or blue", INK, 9))
    for place, (text, colour, size) in enumerate(screens):
        diagram.text(place, 0, text, color=colour, fontsize=size, ha="center", va="center")
    priors(prior, ranges, "Number")
    return canvas


def choices(curves: pd.DataFrame) -> Canvas:
    canvas, ((panel,),) = panels(1, 1, 3.8)
    for label, colour, own in by_range(curves):
        share_points(panel, own, own["difference"], colour, label, "none")
        panel.plot(own["difference"], own["model"], color=colour, linewidth=1)
    for level in (0.6, 0.9):
        panel.axhline(level, color=GREY, linewidth=0.6, linestyle=":")
    panel.set(xlabel=_DIFFERENCE, ylabel=_RED, ylim=(-0.02, 1.02))
    panel.legend(title="Range", loc="lower right")
    return canvas


def own_noise(people: pd.DataFrame) -> Canvas:
    canvas, (axes,) = panels(1, len(ALPHAS), 2.8, sharey=True)
    for panel, alpha in zip(axes, ALPHAS, strict=True):
        for label, colour, own in by_range(people):
            panel.ecdf(own["s"] / own["width"] ** alpha, color=colour, label=label)
        panel.set(title=f"α = {alpha_text(alpha)}", xlabel="s / wᵅ", xlim=(0, None))
    axes[0].set_ylabel("Share of people at or below")
    canvas.legend(*axes[0].get_legend_handles_labels(), title="Range", loc="outside right upper")
    return canvas


def sides(curves: pd.DataFrame) -> Canvas:
    ranges = list(by_range(curves))
    canvas, (axes,) = panels(1, len(ranges), 3.2, sharey=True)
    for panel, (label, colour, own) in zip(axes, ranges, strict=True):
        for side, line in zip(("small", "large"), HALVES.values(), strict=True):
            curve = own[(own["side"] == side) & (own["n"] >= own["n"].max() / 50)]
            share_points(panel, curve, curve["distance"], colour, f"Both averages {side}", line)
        panel.set(title=f"Range {label}", xlabel=DISTANCE)
        panel.legend(loc="lower center")
    axes[0].set_ylabel(CORRECT)
    return canvas


def halves(choice_curves: pd.DataFrame, accuracy_curves: pd.DataFrame) -> Canvas:
    canvas, ((left, right),) = panels(1, 2, 3.5)
    for panel, curves, x, alpha in (
        (left, choice_curves, "difference", 0),
        (right, accuracy_curves, "distance", CHOICE_ALPHA),
    ):
        for label, colour, own in by_range(curves):
            for half, line in HALVES.items():
                curve = own[own["half"] == half]
                scaled = curve[x] / curve["width"] ** alpha
                share_points(panel, curve, scaled, colour, f"{label}, half {half}", line)
    left.set(xlabel=_DIFFERENCE, ylabel=_RED)
    right.set(xlabel=f"{DISTANCE} / wᵅ, with α = {alpha_text(CHOICE_ALPHA)}", ylabel=CORRECT)
    left.legend()
    return canvas
