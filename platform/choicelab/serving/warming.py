"""Loads libraries and compiles kernels before the first job, so that nobody waits for either."""

from modeling.simulation import simulate
from tasks_app.paradigms.task import find_task, task_names


def warm_up(*, fits: bool) -> None:
    for name in task_names():
        science = find_task(name).science
        settings = science.settings(**science.short)
        tables, _ = simulate(science, settings, science.population(), participants=1, seed=0)
        if fits:
            science.fit(settings, tables)
