"""The slope of accuracy on V₃/V₂, which says whether a better distracter helps or harms."""

from dataclasses import replace
from typing import Any

import numpy as np

from modeling.arrays import Floats
from modeling.distracter.explorer.responses import Responses
from modeling.distracter.explorer.settings import Circuit
from modeling.distracter.trials import SLOPE_RANGE

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(6)


def slopes(
    circuit: Circuit, early: tuple[float, float], lates: Floats, *, constrained: bool = True
) -> Floats:
    """For each η, the least-squares slope of the whole curve from 0.2 to 0.8, by quadrature."""
    low, high = SLOPE_RANGE
    third = circuit.value_2 * (low + (high - low) * (_NODES + 1) / 2)
    one = Responses.of(circuit, third, early, (0, 0), constrained=constrained)
    # The denominator does not depend on η, so its rule is built once.
    repeated: dict[str, Any] = {
        name: np.tile(getattr(one, name), (len(lates), 1))
        for name in ("values", "early", "gains", "masses")
    }
    late = np.repeat(lates, 3 * len(third)).reshape(-1, 3)
    accuracy = replace(one, late=late, **repeated).accuracy().reshape(len(lates), -1)
    fitted: Floats = accuracy @ (_WEIGHTS * _NODES) * 3 / (high - low)
    return fitted
