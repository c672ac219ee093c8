"""Tailored trials for everyone in a table of first-stage answers."""

from collections import defaultdict
from typing import Any

import pandas as pd

from modeling.analysis import Progress
from modeling.errors import InputError
from modeling.options import Options
from modeling.science import AnyScience
from modeling.seeds import stream
from modeling.tables import UNFINISHED, Tables, by_person


def design_everyone(
    science: AnyScience,
    settings: Options,
    answers: pd.DataFrame,
    seed: int,
    progress: Progress = iter,
) -> Tables:
    """The trials by table, and `participants`. Someone with no possible set gets only a flag."""
    trials: dict[str, list[pd.DataFrame]] = defaultdict(list)
    people: list[dict[str, Any]] = []
    for person, own in progress(list(by_person({"answers": answers}))):
        try:
            design = science.tailor(
                settings, _usable(own["answers"]), stream(seed, "tailor", person)
            )
        except InputError as error:
            people.append({"participant": person, "flag": str(error)})
            continue
        people.append({"participant": person, **design.facts, "flag": "; ".join(design.flags)})
        for name, rows in design.trials.items():
            trials[name].append(rows.assign(participant=person))
    tables = {name: pd.concat(parts) for name, parts in trials.items()}
    tables = {name: science.tables[name].conform(rows) for name, rows in tables.items()}
    tables = {name: science.portable(rows) for name, rows in tables.items()}
    return {**tables, "participants": science.participants.conform(pd.DataFrame(people))}


def _usable(answers: pd.DataFrame) -> pd.DataFrame:
    """The rows that are not excluded. Someone who has not finished is just who needs trials."""
    if "excluded" not in answers:
        return answers
    kept = answers[answers["excluded"].isin(["", UNFINISHED])]
    if kept.empty:
        raise InputError(f"excluded: {answers['excluded'].iloc[0]}")
    return kept
