"""What the analyses need to know about each main trial."""

import pandas as pd

SLOPE_RANGE = (0.2, 0.8)
"""The scaled V₃ over which the paper fits its lines."""


def score_trials(choices: pd.DataFrame) -> pd.DataFrame:
    """The main trials, with V₃ and S₃ scaled by the person's lowest target value.

    `correct` is 1 for the better target and 0 for the other. It is empty for timeouts,
    distracter choices and targets of equal value, all of which accuracy leaves out.
    """
    trials = choices[choices["phase"] == "main"].reset_index(drop=True)
    lowest = trials.groupby("participant")["value_2"].transform("min")
    choice = trials["choice"].astype(float)
    return trials.assign(
        v3=trials["value_3"] / lowest,
        s3=trials["sd_3"] / lowest,
        vague=(trials["vagueness"] == "vague").astype(float),
        high=(trials["time_pressure"] == "high").astype(float),
        correct=(2 - choice).where((choice < 3) & (trials["value_1"] > trials["value_2"])),
        timed_out=choice.isna().astype(float),
        took_distracter=(choice == 3).astype(float).where(choice.notna()),
    )


def describe(trials: pd.DataFrame, by: str) -> pd.DataFrame:
    """A row per person and level of `by`. Accuracy weighs the four conditions equally."""
    timed = trials.assign(rt_ms=trials.get("rt_ms", float("nan")))
    timed["rt_ms"] = timed["rt_ms"].mask(timed["timed_out"] == 1)
    cells = trials.groupby(["time_pressure", "vagueness", "participant"])["correct"].mean()
    people = timed.groupby([by, "participant"]).agg(
        rt_ms=("rt_ms", "mean"),
        timeouts=("timed_out", "mean"),
        distracter_choices=("took_distracter", "mean"),
    )
    people.insert(0, "accuracy", cells.groupby([by, "participant"]).mean())
    return people.reset_index()


def average(people: pd.DataFrame) -> pd.DataFrame:
    """The mean over people of what `describe` gives."""
    return people.groupby(people.columns[0], as_index=False).mean(numeric_only=True)
