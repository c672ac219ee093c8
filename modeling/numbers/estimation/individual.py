"""One person's own fits: both encodings, with α at its prediction and free."""

from typing import Any

import pandas as pd

from modeling.doubts import FEW_TRIALS, FEWEST_TRIALS
from modeling.numbers.encoding import ENCODINGS, ESTIMATION_ALPHA
from modeling.numbers.estimation.fits import Answers
from modeling.numbers.estimation.surfaces import blocks_of
from modeling.numbers.estimation.tables import ESTIMATES
from modeling.numbers.estimation.variants import Sharing, Variant
from modeling.numbers.tables import unfitted, with_doubts
from modeling.numbers.trials import main_trials

_MODELS: dict[str, float | Sharing] = {"alpha=1/2": ESTIMATION_ALPHA, "alpha=free": "individual"}
_REPEATS_TO_FLAG = 5


def fit_person(rows: pd.DataFrame) -> list[dict[str, Any]]:
    trials = main_trials(rows, ESTIMATES)
    models = [(name, encoding) for name in _MODELS for encoding in ENCODINGS]
    if len(trials) < FEWEST_TRIALS:
        return [unfitted(*model, len(trials), "too few trials to fit") for model in models]
    answers = Answers(blocks_of(trials))
    doubts = {
        "few trials": len(trials) < FEW_TRIALS,
        "always the same answer in a range": any(
            len(block.cells) >= _REPEATS_TO_FLAG
            and len(set(block.cells % (block.prior.width + 1))) == 1
            for block in answers.blocks
        ),
    }
    fits = []
    for name, encoding in models:
        if answers.widths == 1 and _MODELS[name] == "individual":
            row = unfitted(name, encoding, len(trials), "a single width cannot identify alpha")
        else:
            variant = Variant(encoding, _MODELS[name], "individual", "individual")
            row = answers.fit(variant).row() | {"model": name}
        fits.append(with_doubts(row, doubts))
    return fits
