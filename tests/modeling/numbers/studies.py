"""Simulated studies for the tests of the number tasks."""

from modeling.analysis import analyse
from modeling.science import find_science
from modeling.simulation import simulate

PARADIGMS = ("estimation", "discrimination", "risky")


def simulated(name, people, seed=1, settings=None, **traits):
    science = find_science(name)
    chosen = science.settings(**settings or {})
    return simulate(science, chosen, science.population(**traits), people, seed)[0][name]


def analysed(name, rows, **settings):
    science = find_science(name)
    return analyse(science, science.settings(**settings), {name: rows})


def joint(result):
    return result.fits[result.fits.participant == "all"].sort_values("bic", kind="stable")
