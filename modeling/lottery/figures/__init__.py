"""The figures of the lottery report, numbered as in the paper."""

from modeling.theme import BLUE, ORANGE

COLOURS = {"uniform": BLUE, "pareto": ORANGE}
TITLES = {"uniform": "Uniform", "pareto": "Pareto"}
