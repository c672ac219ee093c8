"""Turning a consent into a participant with a condition and a plan of stages."""

from collections import Counter
from collections.abc import Mapping

from django.db import transaction
from django.db.models import Max

from modeling.seeds import stream
from tasks_app.models import Consent, Participant, Stage, Study
from tasks_app.tailoring import fill_stages


@transaction.atomic
def enrol(
    consent: Consent,
    key: str,
    *,
    simulated: bool = False,
    overrides: Mapping[str, object] | None = None,
) -> Participant:
    """`key` comes with the form, so that a double click or a lost reply enrols one person."""
    # The lock makes numbering and balancing see everyone who joined before.
    study = Study.objects.select_for_update(no_key=True).get(pk=consent.study_id)
    # Once a tab has opened the run, the same form sent again is somebody else at that computer.
    if repeated := study.participants.filter(enrolment_key=key, tab="").first():
        return repeated

    person = Participant(
        study=study,
        number=study.participants.aggregate(last=Max("number", default=0))["last"] + 1,
        consent=consent,
        enrolment_key=key,
        simulated=simulated,
        overrides=overrides or {},
    )
    task = study.task
    person.condition = _least_filled_condition(study, person.seed)
    visits = task.visits(person.options, person.condition, stream(person.seed, "visits"))
    person.visits = len(visits)
    person.save()

    stages: list[Stage] = []
    for visit, plan in enumerate(visits, 1):
        for planned in plan:
            stage = Stage(
                participant=person,
                position=len(stages),
                visit=visit,
                screen=planned.screen.name,
                source=planned.source,
                table=planned.screen.table.name if planned.screen.table else "",
                where=planned.where,
                options=planned.options,
            )
            if planned.source == "given":
                stage.hold(list(planned.trials))
            stages.append(stage)
    first = task.science.first_trials(
        person.options, person.condition, stream(person.seed, "first")
    )
    fill_stages(stages, {task.science.first_table.name: first})
    Stage.objects.bulk_create(stages)
    return person


def _least_filled_condition(study: Study, seed: int) -> str:
    staying = study.participants.filter(
        status__in=[Participant.Status.ACTIVE, Participant.Status.FINISHED]
    )
    counts = Counter(staying.values_list("condition", flat=True))
    shuffled = stream(seed, "condition").permutation(study.task.science.conditions)
    return str(min(shuffled, key=counts.__getitem__))
