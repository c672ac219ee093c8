"""The worker's analysis jobs: one person's checks and fits, and a study's reports."""

from collections.abc import Sequence
from functools import partial
from importlib.metadata import version

from django.utils import timezone

from choicelab.analyses.models import Report
from choicelab.analyses.pages import gzipped
from choicelab.analyses.results import finishers, forget_the_withdrawn, reports_of, withdrawals
from choicelab.analyses.uploads import read_uploads
from modeling import quality
from modeling.analysis import analyse
from modeling.errors import NoAnswersError
from modeling.optional import analyse_optional
from modeling.report import make_report
from modeling.results import Result, plain
from modeling.sample import included
from modeling.tables import Tables, trial_tables
from tasks_app import jobs, tidy
from tasks_app.models import Job, Participant, Study

REFINE, THOROUGH = "intervals", "full report"
"""The slow parts follow the point estimates: each person's, and then a report that has them all."""

UNREAD_REPORTS_KEPT = 10
_VERSION = version("choicelab")


def checks_of(person: Participant, tables: Tables) -> dict[str, float]:
    measures = quality.measure(person.study.task.science, tables)
    # Simulated people are labelled as such, and are there to be analysed.
    scripted = 0.0 if person.simulated else 1.0 if person.automated else measures.get("scripted")
    return measures if scripted is None else measures | {"scripted": scripted}


def fit_participant(job: Job) -> jobs.Commit:
    """Checks the answers after each visit, and fits them after the last."""
    person, study = job.participant, job.study
    assert person is not None
    science, everything = study.task.science, tidy.own_frames(person)
    found: dict[str, object] = {"quality": checks_of(person, everything)}
    finished = person.status == Participant.Status.FINISHED
    if finished:
        found |= {"fits": [], "charts": [], "fitted_by": _VERSION}
        tables = included(everything)
        if trial_tables(tables) and not science.exclusions(person.options, everything):
            fits = science.fit(person.options, tables)
            found |= {"fits": fits, "charts": science.against_data(person.options, tables, fits)}

    def commit() -> None:
        # Somebody who has since withdrawn, or finished another visit, no longer matches.
        unchanged = Participant.objects.filter(
            pk=person.pk, status=person.status, visits_done=person.visits_done
        )
        if unchanged.update(**plain(found)) and finished:
            jobs.enqueue(jobs.REPORT, study)
            if found["fits"]:
                jobs.enqueue(REFINE, study, person)

    return commit


def refine_participant(job: Job) -> jobs.Commit:
    from modeling.uncertainty.refining import refine_person

    person = job.participant
    assert person is not None
    tables = included(tidy.own_frames(person))
    fits = plain(refine_person(job.study.task.science, person.options, tables, person.fits))

    def commit() -> None:
        Participant.objects.filter(pk=person.pk, status=Participant.Status.FINISHED).update(
            fits=fits
        )

    return commit


def write_report(job: Job) -> jobs.Commit:
    """The main analysis, or the optional one that the job names."""
    study, name, as_of = job.study, job.argument, timezone.now()
    withdrawn = withdrawals(study)
    forget_the_withdrawn(study)
    uploaded = study.status == Study.Status.UPLOADED
    # If nobody is left to analyse it stays empty, so that no earlier one passes for the present.
    report = Report(study=study, name=name, as_of=as_of, withdrawals=withdrawn, summary={})
    pending = False
    try:
        result = _analyse_uploads(job) if uploaded else _analyse_answers(job)
    except NoAnswersError:
        if uploaded:
            raise
    else:
        report.analysed, report.summary = result.sample.analysed, result.summary()
        report.gzipped_html = gzipped(make_report(result).html)
        pending = bool(result.assessment and result.assessment.pending)
        if (stored := result.fits if uploaded else result.analysis.joint_fits) is not None:
            report.joint_fits = plain(study.task.science.fits.conform(stored))

    def commit() -> None:
        if withdrawals(study) == withdrawn:
            report.save()
            if pending and job.kind != THOROUGH:
                jobs.enqueue(THOROUGH, study)
        # The report has not used an earlier version's fits, so the table of fits must follow it.
        for person in finishers(study).exclude(fitted_by__in=["", _VERSION]):
            jobs.enqueue(jobs.FIT, study, person)
        unread = reports_of(study, name).filter(seen=False).values_list("pk", flat=True)
        study.reports.filter(pk__in=list(unread[UNREAD_REPORTS_KEPT:])).delete()
        forget_the_withdrawn(study)

    return commit


def _analyse_uploads(job: Job) -> Result:
    reading = read_uploads(job.study)
    return _analyse(job, reading.tables, reading.notes)


def _analyse_answers(job: Job) -> Result:
    people = job.study.participants.filter(status=Participant.Status.FINISHED)
    notes = []
    if other := people.exclude(overrides={}).count():
        notes.append(f"{other} took the task under other settings than those listed at the end.")
    return _analyse(job, tidy.frames(job.study), notes)


def _analyse(job: Job, tables: Tables, notes: Sequence[str]) -> Result:
    study, science = job.study, job.study.task.science
    progress = partial(jobs.report_progress, job)
    if job.argument:
        return analyse_optional(
            science, job.argument, study.options, tables, notes=notes, progress=progress
        )
    current = study.participants.filter(fitted_by=_VERSION).only("number", "fits", "study")
    fitted = {each.name: each.fits for each in current}
    return analyse(
        science,
        study.options,
        tables,
        notes=notes,
        fitted=fitted,
        refine=job.kind == THOROUGH,
        progress=partial(jobs.stepping, job),
    )
