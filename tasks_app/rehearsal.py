"""Filling a test study with simulated people, who take it on the worker."""

from collections.abc import Mapping

from django.db import transaction

from modeling.seeds import stream
from tasks_app import jobs
from tasks_app.bots import take_study
from tasks_app.enrolment import enrol
from tasks_app.exchange import MAX_BATCH, Upload, sync
from tasks_app.models import Job, Study, new_token

REHEARSE = "rehearse"


@transaction.atomic
def add_simulated_people(study: Study, count: int, overrides: Mapping[str, object]) -> None:
    assert study.is_test
    for _ in range(count):
        person = enrol(
            study.consents.latest("pk"), new_token(), simulated=True, overrides=overrides
        )
        jobs.enqueue(REHEARSE, study, person)


def rehearse(job: Job) -> jobs.Commit:
    """A second attempt resumes the run, as a person would after a reload."""
    person, task = job.participant, job.study.task
    assert person is not None
    rng = stream(person.seed, "rehearse")
    simulated = task.science.recruit(task.science.population(), rng)
    take_study(lambda upload: sync(person.token, Upload(**upload)), task, simulated, rng, MAX_BATCH)
    return lambda: None
