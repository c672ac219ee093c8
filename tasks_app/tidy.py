"""Stored trials and answers as tidy tables. Each query reads one short page, so none holds up an upload."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from modeling.tables import UNFINISHED, Table, Tables
from tasks_app.models import Participant, Response, Stage, Study
from tasks_app.paradigms.stages import DEMOGRAPHICS

Row = dict[str, Any]

_STAGES_PER_PAGE = 20
_PEOPLE_PER_PAGE = 500
_LEFT = {
    Participant.Status.WITHDRAWN.value: "withdrew",
    Participant.Status.STOPPED.value: "stopped early",
}


@dataclass(frozen=True)
class Page:
    rows: list[Row]
    next: int | None
    """Pass as `after` for the page that follows; None on the last."""


def page(study: Study, table: Table, after: int = 0, person: Participant | None = None) -> Page:
    """Rows with exactly the table's columns, person by person in the order shown."""
    read = _people if table is study.task.science.participants else _trials
    found = read(study, table, after, person)
    names = table.names
    return Page([{name: row.get(name) for name in names} for row in found.rows], found.next)


def rows(study: Study, table: Table, person: Participant | None = None) -> Iterator[Row]:
    after: int | None = 0
    while after is not None:
        found = page(study, table, after, person)
        yield from found.rows
        after = found.next


def frame(study: Study, table: Table, person: Participant | None = None) -> pd.DataFrame:
    values = (row.values() for row in rows(study, table, person))
    return table.conform(pd.DataFrame(map(tuple, values), columns=table.names))


def frames(study: Study, person: Participant | None = None) -> Tables:
    return {name: frame(study, table, person) for name, table in study.task.science.tables.items()}


def answered(stages: list[Stage]) -> Iterator[tuple[Stage, Row]]:
    """Each answered trial of these stages, joined with its answer."""
    answers: dict[int, list[tuple[int, Row]]] = defaultdict(list)
    stored = Response.objects.filter(stage__in=stages).order_by("stage", "trial")
    for stage_id, trial, answer in stored.values_list("stage", "trial", "answer"):
        answers[stage_id].append((trial, answer))
    for stage in stages:
        if stage.trials is not None:
            for trial, answer in answers[stage.pk]:
                yield stage, stage.trials[trial] | answer


def _trials(study: Study, table: Table, after: int, person: Participant | None) -> Page:
    issued = Stage.objects.filter(table=table.name, issued_at__isnull=False, pk__gt=after)
    issued = (
        issued.filter(participant=person) if person else issued.filter(participant__study=study)
    )
    stages = list(issued.select_related("participant").order_by("pk")[:_STAGES_PER_PAGE])
    shared = {stage.pk: _about(stage.participant) | {"visit": stage.visit} for stage in stages}
    found = [
        {"excluded": "seen twice" if row.get("seen_twice") else None} | row | shared[stage.pk]
        for stage, row in answered(stages)
    ]
    return Page(found, stages[-1].pk if len(stages) == _STAGES_PER_PAGE else None)


def _people(study: Study, table: Table, after: int, person: Participant | None) -> Page:
    everyone = study.participants.filter(pk=person.pk) if person else study.participants.all()
    people = list(everyone.filter(pk__gt=after).order_by("pk")[:_PEOPLE_PER_PAGE])
    surveys = Response.objects.filter(
        stage__participant__in=people, stage__screen=DEMOGRAPHICS.name
    )
    demographics = dict(surveys.values_list("stage__participant", "answer"))
    found = [
        demographics.get(each.pk, {})
        | _about(each)
        | {"status": each.standing, "seed": str(each.seed)}
        for each in people
    ]
    return Page(found, people[-1].pk if len(people) == _PEOPLE_PER_PAGE else None)


def _about(person: Participant) -> Row:
    about: Row = person.facts | {"participant": person.name, "condition": person.condition}
    if person.status != Participant.Status.FINISHED:
        about["excluded"] = _LEFT.get(person.status, UNFINISHED)
    return about
