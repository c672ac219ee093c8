"""Creating and finding studies, for the dashboard, the API and the demo alike."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings as site
from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from choicelab.accounts.models import Membership
from modeling.errors import InputError
from modeling.options import parse_options
from tasks_app.catalogue import without_picture
from tasks_app.models import Consent, Participant, Study
from tasks_app.paradigms.task import AnyTask, TaskSettings, find_task

MAX_CONSENT = 50_000


def studies_of(user: Any) -> QuerySet[Study]:
    """The one way to a study from the dashboard or the API."""
    return Study.objects.filter(memberships__user=user)


def with_counts(studies: QuerySet[Study]) -> QuerySet[Study]:
    finished = Q(participants__status=Participant.Status.FINISHED)
    return studies.annotate(
        started=Count("participants"), finished=Count("participants", filter=finished)
    )


@transaction.atomic
def create_study(
    owner: Any,
    *,
    name: str,
    paradigm: str,
    is_test: bool = False,
    short: bool = False,
    settings: Mapping[str, object] | None = None,
    contact: str = "",
    consent: str = "",
    **fields: str,
) -> Study:
    task = find_task(paradigm)
    options = parse_options(
        task.settings, {**(task.short_settings if short else {}), **(settings or {})}
    )
    if not is_test and not contact:
        raise InputError("A real study needs a contact, whom participants can ask or complain to.")
    if not is_test:
        task.check_real(options)
    if not all(item.picture for item in task.items(options).values()):
        fields["status"] = Study.Status.PAUSED
    # Every setting is stored, so that a later change of a default cannot change this study.
    stored = options.model_dump(mode="json")
    study = Study.objects.create(
        name=name, paradigm=paradigm, settings=stored, is_test=is_test, contact=contact, **fields
    )
    Consent.objects.create(study=study, wording=consent or standard_consent(task, options))
    Membership.objects.create(study=study, user=owner)
    return study


@transaction.atomic
def change_status(study: Study, status: str) -> None:
    if status != Study.Status.PAUSED and (missing := without_picture(study)):
        raise InputError(
            f"The study stays paused until these have a picture: {', '.join(missing)}."
        )
    study.refresh_from_db(from_queryset=Study.objects.select_for_update(no_key=True))
    now, paused_at = timezone.now(), study.paused_at
    if paused_at and status != Study.Status.PAUSED:
        # Nobody loses time for a visit to a pause.
        held = study.participants.filter(closes_at__gt=paused_at)
        held.update(closes_at=F("closes_at") + (now - paused_at))
    study.status, study.paused_at = (
        status,
        (paused_at or now) if status == Study.Status.PAUSED else None,
    )
    study.save(update_fields=["status", "paused_at"])


def standard_consent(task: AnyTask, options: TaskSettings) -> str:
    texts = task.texts(options)
    wording: str = texts["consent"]["wording"]
    return wording.replace("{about}", texts["about"]).replace("{pay}", texts["pay"])


def public_link(request: HttpRequest, path: str) -> str:
    """The address to hand out, which may differ from the one that the researcher is using."""
    return site.PUBLIC_URL + path if site.PUBLIC_URL else request.build_absolute_uri(path)
