"""Moving a person on: to the next stage, to the next visit, or out of the study."""

from datetime import timedelta

from django.utils import timezone

from tasks_app import jobs
from tasks_app.models import Participant, Stage
from tasks_app.payments import draw_payment


def advance(person: Participant, completed: Stage) -> None:
    """Step past a completed stage. The caller holds the person's lock and saves the person."""
    person.position = completed.position + 1
    later = person.stages.filter(position__gte=person.position)
    science = person.study.task.science
    first = science.first_table.name
    if (
        completed.table == first
        and science.tailored_tables
        and not later.filter(table=first).exists()
    ):
        jobs.enqueue(jobs.TAILOR, person.study, person)

    following = later.order_by("position").first()
    if following is not None and following.source == "payment":
        draw_payment(person, following)
        _end_visit(person)


def stop(person: Participant) -> None:
    if person.status == Participant.Status.ACTIVE:
        person.status = Participant.Status.STOPPED
    elif person.status == Participant.Status.FINISHED:
        # Every paid trial is done, so stopping only skips the closing pages.
        person.position = person.stages.count()


def withdraw(person: Participant) -> None:
    """Deletes the answers and all that was derived from them. Consent and amounts owed stay."""
    if person.status == Participant.Status.WITHDRAWN:
        return
    jobs.enqueue(jobs.REPORT, person.study)
    person.stages.all().delete()
    person.ledger.update(page=None)
    person.status = Participant.Status.WITHDRAWN
    person.facts, person.fits, person.answered = {}, [], 0


def _end_visit(person: Participant) -> None:
    """A visit ends with its draw, so closing the tab on the page that explains it loses nothing."""
    person.visits_done += 1
    if person.visits_done == person.visits:
        person.status, person.opens_at, person.closes_at = Participant.Status.FINISHED, None, None
        jobs.enqueue(jobs.FIT, person.study, person)
        return
    gap, window = person.study.task.schedule(person.options)
    person.opens_at = timezone.now() + (timedelta(0) if person.study.is_test else gap)
    person.closes_at = person.opens_at + window
