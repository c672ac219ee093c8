"""One person's choice trials, built from their bids; and the rule that excludes people."""

from itertools import combinations, product

import numpy as np
import pandas as pd
from numpy.random import Generator

from modeling.arrays import Integers
from modeling.distracter.bids import appraise
from modeling.distracter.settings import DistracterSettings
from modeling.distracter.tables import BIDS, CHOICES, OPTIONS, POSITIONS, PRESSURES, VAGUENESS
from modeling.doubts import applying
from modeling.errors import InputError
from modeling.science import Design
from modeling.tables import Tables

WORTHLESS_TARGET = "bid nothing for a target"
FIXATION_MS = (500, 3000)


def tailor(settings: DistracterSettings, bids: pd.DataFrame, rng: Generator) -> Design:
    """Practice, then the low-pressure block and the high-pressure one, each numbered from 1."""
    goods = appraise(bids.dropna(subset="bid"))
    goods = goods.sample(frac=1, random_state=rng).sort_values(
        "value", ascending=False, kind="stable", ignore_index=True
    )
    ranked = {half: np.flatnonzero(goods["vagueness"] == half) for half in VAGUENESS}
    needed = settings.targets + settings.distracters
    for half, own in ranked.items():
        if len(own) < needed:
            raise InputError(
                f"too few goods: bids for {len(own)} {half} goods, where {settings.targets} targets "
                f"and {settings.distracters} distracters need {needed}"
            )

    targets = ranked["precise"][: settings.targets]
    distracters: dict[str, list[int]] = {pressure: [] for pressure in PRESSURES}
    for own in ranked.values():
        # Alternate ranks give both pressures distracters of about the same value.
        for pressure, start in zip(PRESSURES, rng.permutation(2), strict=True):
            distracters[pressure] += own[-settings.distracters :][start::2].tolist()

    blocks = []
    if settings.practice_trials:
        triples = rng.permutation(list(combinations(ranked["vague"][: settings.targets], 3)))
        offers = np.resize(triples, (settings.practice_trials, 3))
        blocks.append(_block(goods, offers, rng).assign(phase="practice", time_pressure="low"))
    for pressure, own_distracters in distracters.items():
        crossed = [
            (*pair, third) for pair, third in product(combinations(targets, 2), own_distracters)
        ]
        blocks.append(
            _block(goods, rng.permutation(crossed), rng).assign(
                phase="main", time_pressure=pressure
            )
        )

    values = goods["value"].to_numpy()[targets]
    facts: dict[str, float | str] = {"lowest_target": float(values[-1])}
    if values[-1] == 0:
        facts["excluded"] = WORTHLESS_TARGET
    doubts = {
        WORTHLESS_TARGET: values[-1] == 0,
        "every target has the same value": values[0] == values[-1],
        "no good's bids vary": not goods["sd"].any(),
        "some goods have only one bid": (goods["bids"] < 2).any(),
    }
    trials = CHOICES.conform(pd.concat(blocks))
    return Design({CHOICES.name: trials}, facts, applying(doubts))


def _block(goods: pd.DataFrame, offers: Integers, rng: Generator) -> pd.DataFrame:
    """`offers` (trials, 3) holds rows of `goods`."""
    count = len(offers)
    positions = rng.permuted(np.tile(POSITIONS, (count, 1)), axis=1)
    return pd.DataFrame(
        {
            "trial": range(1, count + 1),
            "vagueness": goods["vagueness"].to_numpy()[offers[:, 2]],
            **{
                f"{name}_{option}": goods[name].to_numpy()[offers[:, option - 1]]
                for name in ("item", "value", "sd")
                for option in OPTIONS
            },
            **{f"position_{option}": positions[:, option - 1] for option in OPTIONS},
            "fixation_ms": rng.integers(*FIXATION_MS, count, endpoint=True),
        }
    )


def exclusions(settings: DistracterSettings, tables: Tables) -> dict[str, str]:
    """People whose worst target is worth 0, as their choices show or, failing those, their bids."""
    lowest: dict[object, float] = {}
    if BIDS.name in tables:
        goods = appraise(tables[BIDS.name], "participant").query("vagueness == 'precise'")
        for person, values in goods.groupby("participant")["value"]:
            if len(values) >= settings.targets + settings.distracters:
                lowest[person] = values.nlargest(settings.targets).iloc[-1]
    if CHOICES.name in tables:
        main = tables[CHOICES.name].query("phase == 'main'")
        lowest.update(main.groupby("participant")["value_2"].min().items())
    return {str(person): WORTHLESS_TARGET for person, value in lowest.items() if value == 0}
