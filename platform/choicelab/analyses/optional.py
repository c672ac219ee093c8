"""A study's slow analyses, which run only when somebody asks."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction

from choicelab.analyses.results import reports_of
from modeling.errors import InputError
from modeling.optional import find_optional
from tasks_app import jobs
from tasks_app.models import Participant, Study

OPTIONAL = "optional"


@dataclass(frozen=True)
class Standing:
    name: str
    title: str
    state: str
    progress: float
    error: str
    summary: dict[str, Any] | None


def standings(study: Study) -> list[Standing]:
    found = []
    for name, analysis in study.task.science.optional_analyses.items():
        job = study.jobs.filter(kind=OPTIONAL, argument=name).order_by("pk").last()
        summary = reports_of(study, name).values_list("summary", flat=True).first()
        state = (job.state, job.progress, job.error) if job else ("not run", 0.0, "")
        found.append(Standing(name, analysis.title, *state, summary))
    return found


@transaction.atomic
def request_analysis(study: Study, name: str) -> None:
    find_optional(study.task.science, name)
    if not study.participants.filter(status=Participant.Status.FINISHED).exists():
        raise InputError("Nobody has finished yet, so there is nothing to analyse.")
    jobs.enqueue(OPTIONAL, study, argument=name)
