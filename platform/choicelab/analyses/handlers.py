"""The worker's two analysis jobs: one person's fit, then the study's report."""

from django.utils import timezone

from choicelab.analyses.models import Report
from choicelab.analyses.results import withdrawals
from modeling.analysis import analyse, included
from modeling.report import make_report
from modeling.results import plain
from tasks_app import jobs, tidy
from tasks_app.models import Job, Participant


def fit_participant(job: Job) -> jobs.Commit:
    person, study = job.participant, job.study
    assert person is not None
    tables = included(tidy.frames(study, person))
    fits = plain(study.task.science.fit(person.options, tables)) if tables else []

    def commit() -> None:
        # Somebody who withdrew meanwhile no longer matches.
        Participant.objects.filter(pk=person.pk, status=Participant.Status.FINISHED).update(
            fits=fits
        )
        jobs.enqueue(jobs.REPORT, study)

    return commit


def write_report(job: Job) -> jobs.Commit:
    study, as_of = job.study, timezone.now()
    withdrawn = withdrawals(study)
    study.reports.exclude(withdrawals=withdrawn).delete()
    fitted = {
        person.name: person.fits for person in study.participants.only("number", "fits", "study")
    }
    tables = tidy.frames(study)
    if not included(tables):
        return lambda: None
    result = analyse(study.task.science, study.options, tables, fitted=fitted)
    html = make_report(result).html

    def commit() -> None:
        if withdrawals(study) == withdrawn:
            summary = result.summary()
            Report.objects.create(
                study=study, as_of=as_of, withdrawals=withdrawn, summary=summary, html=html
            )
            study.reports.filter(as_of__lt=as_of).delete()

    return commit
