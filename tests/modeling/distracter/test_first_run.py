"""A new installation compiles its kernels, and every later run loads them."""

import os
import subprocess
import sys

FIT = """
from modeling.science import find_science
from modeling.simulation import simulate

science = find_science("distracter")
settings = science.settings(**science.short)
tables, _ = simulate(science, settings, science.population(), participants=1, seed=0)
print(science.fit(settings, tables))
"""


def test_the_first_fit_has_the_same_digits_as_later_ones(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, later = (
        subprocess.check_output([sys.executable, "-c", FIT], env=environment) for _ in range(2)
    )
    assert list(tmp_path.rglob("race.first_wins*"))
    assert first == later
