"""Tests that compare paired estimates, and how their results are worded."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from scipy.stats import wilcoxon

from modeling.arrays import Floats

LEVEL = 0.05


@dataclass(frozen=True)
class SignedRank:
    """A Wilcoxon signed-rank test. Z is positive when the differences lean above zero."""

    n: int
    above: int
    below: int
    mean_difference: float
    z: float
    p: float

    def __str__(self) -> str:
        return (
            "too few differences to test"
            if math.isnan(self.z)
            else f"Z = {self.z:.2f}, {p_text(self.p)}"
        )


def signed_rank(
    differences: Floats, alternative: Literal["greater", "less", "two-sided"]
) -> SignedRank:
    """Drops zeros, and uses the normal approximation with tie and continuity corrections."""
    known = differences[np.isfinite(differences)]
    above, below = int((known > 0).sum()), int((known < 0).sum())
    z = p = math.nan
    if above + below > 1:
        run: Callable[..., Any] = partial(wilcoxon, known, correction=True, method="approx")
        test = run(alternative=alternative)
        z, p = float(test.zstatistic), float(test.pvalue)
        if alternative == "two-sided":
            # SciPy's two-sided statistic is the smaller rank sum, which forgets the direction.
            z = math.copysign(z, run(alternative="greater").zstatistic)
    return SignedRank(
        len(known), above, below, float(known.mean()) if len(known) else math.nan, z, p
    )


def p_text(p: float) -> str:
    return "p < 0.0001" if p < 1e-4 else f"p = {p:.2g}" if p < 0.1 else f"p = {p:.2f}"


def stars(p: float) -> str:
    """+ for p < 0.1, then a star each for 0.05, 0.01 and 0.001."""
    return "*" * sum(p < level for level in (0.05, 0.01, 0.001)) or ("+" if p < 0.1 else "")


def count_people(count: int) -> str:
    return "1 person" if count == 1 else f"{count} people"
