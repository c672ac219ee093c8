"""Reading a study's fits and reports, and the cover that its hypothesis tests wait behind."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from choicelab.accounts.models import Membership
from choicelab.analyses.models import Plan, PlanPart, Report
from tasks_app.models import Participant, Study
from tasks_app.tidy import judgement

Row = dict[str, Any]


def withdrawals(study: Study) -> int:
    return study.participants.filter(status=Participant.Status.WITHDRAWN).count()


def forget_the_withdrawn(study: Study) -> None:
    """Deletes whatever was worked out before the latest withdrawal, and ends plans that copy it."""
    current = withdrawals(study)
    study.reports.exclude(withdrawals=current).delete()
    copying = Plan.objects.filter(pilot=study, summary__isnull=True).exclude(withdrawals=current)
    copying.update(cancelled=True, request={})
    PlanPart.objects.filter(plan__in=copying).delete()


def all_reports(study: Study) -> QuerySet[Report]:
    """Newest first, and none that was made before somebody withdrew."""
    current = study.reports.filter(withdrawals=withdrawals(study))
    return current.order_by("-as_of", "-pk").defer("gzipped_html", "summary", "joint_fits")


def reports_of(study: Study, name: str = "") -> QuerySet[Report]:
    return all_reports(study).filter(name=name)


def planned_sample(study: Study) -> int | None:
    return study.recruiting.planned_sample or study.recruiting.capacity


def is_covered(study: Study) -> bool:
    """Watching a test as people arrive invites stopping when it happens to look good."""
    if study.is_test or study.unblinded_at or study.status == Study.Status.UPLOADED:
        return False
    planned = planned_sample(study)
    finished = study.participants.filter(status=Participant.Status.FINISHED)
    return planned is None or finished.count() < planned


@transaction.atomic
def uncover(member: Membership) -> None:
    member.require("edit")
    member.study.lock()
    if is_covered(member.study):
        record_uncovering(member, planned_sample(member.study))


def record_uncovering(member: Membership, planned: int | None) -> None:
    study = member.study
    study.unblinded_at = timezone.now()
    study.save(update_fields=["unblinded_at"])
    finished = study.participants.filter(status=Participant.Status.FINISHED).count()
    member.log(
        "opened the tests early", f"{finished} finished, of {planned or 'no number'} planned"
    )


def read_report(study: Study, name: str = "", number: int | None = None) -> Report:
    """The latest of that name, or a numbered one. Reading it has it kept."""
    if is_covered(study):
        raise PermissionDenied(
            "The hypothesis tests are covered until the planned sample is in. "
            "An editor can open them early, which is logged."
        )
    wanted = reports_of(study, name) if number is None else all_reports(study).filter(pk=number)
    if (report := wanted.first()) is None or not report.analysed:
        raise Http404("There are no results yet. They appear shortly after somebody finishes.")
    if not report.seen:
        wanted.filter(pk=report.pk).update(seen=True)
    return report


def joint_rows(study: Study) -> list[Row]:
    """Fits to everyone at once. They hold the hypothesis's parameter, so the cover hides them."""
    stored = [] if is_covered(study) else reports_of(study).values_list("joint_fits", flat=True)[:1]
    blank = dict.fromkeys(study.task.science.fits.names)
    return [blank | row for rows in stored for row in rows]


def finishers(study: Study) -> QuerySet[Participant]:
    finished = study.participants.filter(status=Participant.Status.FINISHED, asked_to_withdraw=None)
    return finished.only("number", "fits", "study", "quality", "excluded", "kept")


def own_rows(study: Study, people: Iterable[Participant]) -> list[Row]:
    """The fits of those whom the researchers have not left out."""
    blank = dict.fromkeys(study.task.science.fits.names)
    return [
        blank | row | {"participant": person.name}
        for person in people
        if not judgement(person)
        for row in person.fits
    ]


def fit_rows(study: Study) -> Iterator[Row]:
    yield from joint_rows(study)
    after = 0
    while page := list(finishers(study).filter(number__gt=after).order_by("number")[:200]):
        yield from own_rows(study, page)
        after = page[-1].number
