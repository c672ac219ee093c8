"""The bidding screens, and what a person's bids say about each good."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from modeling.distracter.settings import DistracterSettings


def bid_trials(settings: DistracterSettings, condition: str, rng: Generator) -> pd.DataFrame:
    """Shuffled passes through the goods, never the same good twice running."""
    precise = settings.goods_a if condition.startswith("a-") else settings.goods_b
    items: list[str] = []
    goods = settings.goods_a + settings.goods_b
    while len(items) < settings.bid_passes * len(goods):
        shuffled = rng.permutation(goods).tolist()
        if items[-1:] != shuffled[:1]:
            items += shuffled
    vagueness = ["precise" if item in precise else "vague" for item in items]
    return pd.DataFrame({"trial": range(1, len(items) + 1), "item": items, "vagueness": vagueness})


def appraise(bids: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """A row per good, within `keys`: V, the mean bid to $0.10, and S, the SD of the bids."""
    goods = bids.groupby([*keys, "item", "vagueness"]).agg(
        mean=("bid", "mean"), sd=("bid", "std"), bids=("bid", "count")
    )
    return goods.assign(
        # Halves round up, wherever floating point happened to leave them.
        value=np.floor(goods["mean"] * 10 + 0.5 + 1e-9) / 10,
        sd=goods["sd"].fillna(0).round(6),
    ).reset_index()
