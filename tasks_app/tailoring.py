"""Filling a person's stages with trials: at enrolment, and on the worker from their answers."""

from collections.abc import Iterable

from modeling.results import plain
from modeling.seeds import stream
from modeling.tables import Tables
from tasks_app import tidy
from tasks_app.jobs import Commit
from tasks_app.models import Job, Participant, Stage


def fill_stages(stages: Iterable[Stage], tables: Tables) -> None:
    for stage in stages:
        if stage.table in tables:
            rows = tables[stage.table]
            for column, value in stage.where.items():
                rows = rows[rows[column] == value]
            stage.hold(plain(rows))


def tailor_trials(job: Job) -> Commit:
    person, science = job.participant, job.study.task.science
    assert person is not None
    answers = tidy.frame(job.study, science.first_table, person)
    if answers.empty:  # They have withdrawn.
        return lambda: None
    design = science.tailor(person.options, answers, stream(person.seed, "tailor"))

    def commit() -> None:
        # The update takes the person's lock, so it cannot cross with a withdrawal.
        staying = Participant.objects.filter(pk=person.pk).exclude(
            status=Participant.Status.WITHDRAWN
        )
        if staying.update(facts=plain({**design.facts, "flag": "; ".join(design.flags)})):
            stages = list(person.stages.filter(source="table", trials__isnull=True))
            fill_stages(stages, design.trials)
            Stage.objects.bulk_update(stages, ["trials", "size"])

    return commit
