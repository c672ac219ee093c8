"""What a study's page says at a glance: who is taking part, and what the worker is doing."""

from datetime import timedelta
from typing import Any

from django.db.models import Count, Max, Q, Sum
from django.utils import timezone

from choicelab.analyses.optional import standings
from choicelab.analyses.results import reports_of
from tasks_app import jobs
from tasks_app.models import Job, LedgerLine, Participant, Study

_RECENTLY = timedelta(minutes=2)


def overview(study: Study) -> dict[str, Any]:
    people = study.participants
    here = Q(status=Participant.Status.ACTIVE, active_at__gte=timezone.now() - _RECENTLY)
    counts = people.aggregate(
        started=Count("pk"),
        active=Count("pk", filter=here),
        finished=Count("pk", filter=Q(status=Participant.Status.FINISHED)),
        answers=Sum("answered", default=0),
        visits=Max("visits", default=0),
        longer=Count("pk", filter=Q(simulated=True) & ~Q(overrides={})),
    )
    reached = dict(people.values_list("visits_done").annotate(Count("pk")))
    funnel = [("Gave consent", counts["started"])] + [
        (f"Finished visit {visit}", sum(count for done, count in reached.items() if done >= visit))
        for visit in range(1, counts["visits"] + 1)
    ]
    owed = LedgerLine.objects.filter(participant__study=study).aggregate(
        total=Sum("amount", default=0)
    )
    return {
        "counts": counts,
        "funnel": funnel,
        "earned": study.options.cash(owed["total"]),
        "report": reports_of(study).first(),
        "optional": standings(study),
        "working": jobs.unfinished().filter(study=study).exists(),
        "failed": study.jobs.filter(state=Job.State.FAILED)
        .select_related("participant")
        .order_by("-pk")[:5],
    }
