"""When one person's data is too thin to fit, or a fit says too little to trust."""

import math
from collections.abc import Mapping

FEWEST_TRIALS = 8
FEW_TRIALS = 100


def like_guessing(bic: float, trials: int, options: int) -> bool:
    """Whether picking at random, which has no parameters, has a BIC at least as good."""
    return bic >= 2 * trials * math.log(options)


def applying(doubts: Mapping[str, object]) -> tuple[str, ...]:
    """The doubts whose conditions hold, in order."""
    return tuple(doubt for doubt, applies in doubts.items() if applies)
