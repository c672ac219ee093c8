"""The figures of the distracter report."""

from modeling.theme import BLUE, ORANGE

COLOURS = {"precise": BLUE, "vague": ORANGE}
TITLES = {"low": "Low time pressure", "high": "High time pressure"}
V3_LABEL = "Distracter's value V₃, scaled"
