"""The report's table of contents: which tables and figures appear where, and their captions."""

from functools import partial

import pandas as pd

from modeling.numbers.discrimination import figures
from modeling.numbers.drawing import rescaled_curves
from modeling.numbers.selection import fit_tables
from modeling.results import Figure, ResultTable, Section
from modeling.tables import Tables


def sections(
    ranges: pd.DataFrame, results: Tables, joint: pd.DataFrame, fits: pd.DataFrame
) -> list[Section]:
    models = Section(
        "Models",
        "Each colour's average gives a signal with noise s = ν·w^α, and the larger signal wins, "
        "except on a share η of trials that are guesses.",
        fit_tables(joint, fits, "D3. Every parameter is shared by everyone."),
    )
    return [
        _choices(ranges, results),
        models,
        *_own_noise(results),
        *_sides(results),
        _halves(results),
    ]


def _tables(results: Tables, **titles: str) -> list[ResultTable]:
    return [
        ResultTable(name, title, results[name])
        for name, title in titles.items()
        if len(results[name])
    ]


def _choices(ranges: pd.DataFrame, results: Tables) -> Section:
    shown = [
        Figure(
            "2ab_task",
            "Figure 2a, b. The task",
            "Five red and five blue numbers alternate. Each person sees one range.",
            partial(figures.task, ranges),
        ),
        Figure(
            "2c_choices",
            "Figure 2c. Choices against the difference of the averages",
            "Dots are equal-count bins with 95% intervals; lines are the best model's predictions "
            "for the same trials. The dotted lines mark 60% and 90%.",
            partial(figures.choices, results["choice_curves"]),
        ),
    ]
    if len(curves := results["accuracy_curves"]):
        labels = figures.DISTANCE, figures.CORRECT
        shown.append(
            Figure(
                "2d_accuracy",
                "Figure 2d. Accuracy against the rescaled difference",
                "The ranges' curves coincide where α is right.",
                partial(rescaled_curves, curves, "distance", (0.5, 0.75, 1), *labels),
            )
        )
    tables = _tables(
        results,
        by_range="Accuracy, and the differences at which red is chosen 60% and 90% of the time (D1)",
        accuracy_tests="Fisher's exact test of accuracy between ranges (D2)",
        choice_curves="Share of red choices (D1)",
        accuracy_curves="Share of correct choices (D2)",
    )
    text = "If noise grows with the width, the same difference is harder to see in a wider range."
    return Section("Choices", text, (*shown, *tables))


def _own_noise(results: Tables) -> list[Section]:
    if results["own_noise"].empty:
        return []
    figure = Figure(
        "7_own_noise",
        "Figure 7. Each person's noise, rescaled",
        "s comes from the person's own linear fit with lapses.",
        partial(figures.own_noise, results["own_noise"]),
    )
    tables = _tables(results, noise_tests="Kolmogorov–Smirnov tests between ranges (D4)")
    text = "Where α is right, s/w^α has the same distribution whichever range people saw."
    return [Section("Each person's noise", text, (figure, *tables))]


def _sides(results: Tables) -> list[Section]:
    if results["side_curves"].empty:
        return []
    figure = Figure(
        "8_sides",
        "Figure 8. Accuracy for small and large averages",
        "Both averages are below the range's midpoint, or both above it. Bars are 95% intervals. "
        "Bins with under 2% of the trials of the fullest are not drawn.",
        partial(figures.sides, results["side_curves"]),
    )
    tables = _tables(
        results,
        side_tests="One s against an s per side: likelihood-ratio tests (D5)",
        side_bin_tests="Fisher tests of accuracy per bin (D5)",
    )
    text = "A logarithmic code makes large numbers harder to tell apart than small ones."
    return [Section("Small and large numbers", text, (figure, *tables))]


def _halves(results: Tables) -> Section:
    figure = Figure(
        "9_halves",
        "Figure 9. Choices in each half",
        "Bars are 95% intervals.",
        partial(figures.halves, results["half_choice_curves"], results["half_accuracy_curves"]),
    )
    tables = _tables(results, half_tests="Fisher tests of the first half against the second (D6)")
    text = "If people were still learning or tiring, the halves of their trials would differ."
    return Section("First and second halves", text, (figure, *tables))
