"""Reading a study's fits and report."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from choicelab.analyses.models import Report
from tasks_app.models import Participant, Study


def withdrawals(study: Study) -> int:
    return study.participants.filter(status=Participant.Status.WITHDRAWN).count()


def reports_of(study: Study, name: str = "") -> QuerySet[Report]:
    """Newest first, and none that was made before somebody withdrew."""
    return (
        study.reports.filter(name=name, withdrawals=withdrawals(study))
        .order_by("-as_of")
        .defer("html")
    )


def fit_rows(study: Study) -> Iterator[dict[str, Any]]:
    names = study.task.science.fits.names
    for joint_fits in reports_of(study).values_list("joint_fits", flat=True)[:1]:
        yield from (dict.fromkeys(names) | row for row in joint_fits)
    finished = study.participants.filter(status=Participant.Status.FINISHED)
    for person in finished.only("number", "fits", "study").order_by("number"):
        for row in person.fits:
            yield dict.fromkeys(names) | row | {"participant": person.name}
