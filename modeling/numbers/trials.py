"""The order of a visit's trials, and picking out those that the analyses use."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from numpy.random import Generator

from modeling.arrays import Floats
from modeling.errors import NoAnswersError
from modeling.tables import Table, Tables


def phases(counts: Mapping[str, int]) -> pd.DataFrame:
    """A block's rows, with each phase repeated for its number of trials."""
    return pd.DataFrame({"phase": np.repeat(list(counts), list(counts.values()))})


def visit(blocks: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """The blocks in turn, with blocks and trials numbered from 1."""
    numbered = [rows.assign(block=block) for block, rows in enumerate(blocks, 1)]
    rows = pd.concat(numbered, ignore_index=True)
    return rows.assign(trial=rows.index + 1)


def uniform(
    ends: tuple[float, float], places: int, size: int | tuple[int, int], rng: Generator
) -> Floats:
    """Equally likely numbers with so many decimal places, both ends included."""
    unit = 10.0**places
    return rng.integers(round(ends[0] * unit), round(ends[1] * unit), size, endpoint=True) / unit


def watched(trials: pd.DataFrame, table: Table) -> "pd.Series[bool]":
    """Which rows take no answer."""
    return trials.get("phase", pd.Series("main", trials.index)).isin(table.watched_phases)


def answered(rows: pd.DataFrame, table: Table) -> pd.DataFrame:
    """Without the trials that a visit still under way has yet to reach."""
    answer = rows[table.answer[0]]
    return rows[answer.notna() & ~answer.isin([""])]


def main_trials(rows: pd.DataFrame, table: Table) -> pd.DataFrame:
    """The main trials of a task whose numbers come from one range, in the order given."""
    main = answered(rows[rows["phase"] == "main"], table).reset_index(drop=True)
    low, high = main["prior_min"].to_numpy(float), main["prior_max"].to_numpy(float)
    names = {ends: "{:g}–{:g}".format(*ends) for ends in set(zip(low, high, strict=True))}
    return main.assign(
        range=[names[ends] for ends in zip(low, high, strict=True)],
        width=(high - low).round(9),
        midpoint=(low + high) / 2,
    )


def pooled_trials(tables: Tables, table: Table) -> pd.DataFrame:
    """Everyone's main trials from the narrowest range up, each with its half of the block."""
    trials = main_trials(tables[table.name], table)
    if trials.empty:
        raise NoAnswersError("There are no main-phase answers to analyse, only practice.")
    order = ["width", "prior_min", *(["trial"] if "trial" in trials else [])]
    trials = trials.sort_values(order, kind="stable", ignore_index=True)
    blocks = trials.groupby(["participant", "range"])["width"]
    return trials.assign(half=np.where(2 * blocks.cumcount() < blocks.transform("size"), 1, 2))
