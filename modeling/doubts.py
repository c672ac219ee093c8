"""When one person's data is too thin to fit, or a fit says too little to trust."""

import math

FEWEST_TRIALS = 8
FEW_TRIALS = 100


def like_guessing(bic: float, trials: int, options: int) -> bool:
    """Whether picking at random, which has no parameters, has a BIC at least as good."""
    return bic >= 2 * trials * math.log(options)
