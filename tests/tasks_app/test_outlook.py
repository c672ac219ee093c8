"""The typical bonus that a researcher is shown is what people earn."""

from statistics import fmean

import pytest

from modeling.results import plain
from modeling.seeds import stream
from modeling.simulation import simulate
from tasks_app.paradigms.pay import Lots
from tasks_app.paradigms.task import find_task

PEOPLE, DRAWS = 24, 15


def bonuses(task, settings):
    """Each simulated person's bonus over all visits, averaged over payment draws."""
    science = task.science
    tables, _ = simulate(science, settings, science.population(), PEOPLE, seed=0)
    for name, condition in tables["participants"][["participant", "condition"]].to_numpy():
        total = 0
        for number, visit in enumerate(task.plan(settings, condition, stream(0)), 1):
            answered = []
            for stage in (each for each in visit if each.source == "table"):
                rows = tables[stage.screen.table.name]
                for column, value in {"participant": name, **stage.where}.items():
                    rows = rows[rows[column] == value]
                unasked = set(stage.screen.table.answer) - set(stage.screen.answer.model_fields)
                answered += plain(rows.drop(columns=list(unasked)))
            for draw in range(DRAWS):
                lines = task.pay(settings, answered, Lots(f"{name} {draw}".encode(), number))
                total += sum(line.amount for line in lines)
        yield float(total) / DRAWS


def test_simulated_estimators_earn_between_the_typical_bonus_and_the_largest():
    """They lack the biases of the paper's people, whose mean pay sets the typical bonus."""
    task = find_task("estimation")
    settings = task.settings()
    earned, outlook = list(bonuses(task, settings)), task.outlook(settings)
    assert outlook.typical_bonus < fmean(earned) < max(earned) <= outlook.largest_bonus


@pytest.mark.parametrize("paradigm", ["lottery", "distracter", "discrimination", "risky"])
def test_the_typical_bonus_is_within_a_tenth_of_what_simulated_people_earn(paradigm):
    task = find_task(paradigm)
    settings = task.settings()
    earned = fmean(bonuses(task, settings))
    assert task.outlook(settings).typical_bonus == pytest.approx(earned, rel=0.1)
