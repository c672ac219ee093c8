"""The worker's analysis jobs: one person's fit, and a study's reports."""

from dataclasses import replace
from functools import partial

from django.utils import timezone

from choicelab.analyses.models import Report
from choicelab.analyses.results import withdrawals
from modeling.analysis import analyse, included
from modeling.errors import NoAnswersError
from modeling.optional import analyse_optional
from modeling.report import make_report
from modeling.results import plain
from modeling.tables import trial_tables
from tasks_app import jobs, tidy
from tasks_app.models import Job, Participant, Study


def fit_participant(job: Job) -> jobs.Commit:
    person, study = job.participant, job.study
    assert person is not None
    tables = included(tidy.frames(study, person))
    fits = plain(study.task.science.fit(person.options, tables)) if trial_tables(tables) else []

    def commit() -> None:
        # Somebody who withdrew meanwhile no longer matches.
        Participant.objects.filter(pk=person.pk, status=Participant.Status.FINISHED).update(
            fits=fits
        )
        jobs.enqueue(jobs.REPORT, study)

    return commit


def write_report(job: Job) -> jobs.Commit:
    """The main analysis, or the optional one that the job names."""
    study, name, as_of = job.study, job.argument, timezone.now()
    withdrawn = withdrawals(study)
    study.reports.exclude(withdrawals=withdrawn).delete()
    science, tables = study.task.science, tidy.frames(study)
    notes = _simulation_notes(study)
    if name:
        progress = partial(jobs.report_progress, job)
        result = analyse_optional(
            science, name, study.options, tables, notes=notes, progress=progress
        )
    else:
        fitted = {
            each.name: each.fits for each in study.participants.only("number", "fits", "study")
        }
        try:
            result = analyse(science, study.options, tables, notes=notes, fitted=fitted)
        except NoAnswersError:
            return lambda: None
    if notes:
        result = replace(result, title=f"{result.title} (simulated data)")
    report = Report(
        study=study, name=name, as_of=as_of, withdrawals=withdrawn, summary=result.summary()
    )
    report.html = make_report(result).html
    if result.analysis.joint_fits is not None:
        report.joint_fits = plain(science.fits.conform(result.analysis.joint_fits))

    def commit() -> None:
        if withdrawals(study) == withdrawn:
            report.save()
            study.reports.filter(name=name, as_of__lt=as_of).delete()

    return commit


def _simulation_notes(study: Study) -> list[str]:
    simulated = study.participants.filter(simulated=True, status=Participant.Status.FINISHED)
    if not (count := simulated.count()):
        return []
    notes = [f"{count} of these people are simulated, so the findings say nothing about real ones."]
    if longer := simulated.exclude(overrides={}).count():
        notes.append(f"{longer} took the full-length version, not the settings listed at the end.")
    return notes
