"""What a person may do now, as the player is told it. A stage is issued here and nowhere else."""

from datetime import timedelta
from typing import Any

from django.templatetags.static import static
from django.utils import timezone

from tasks_app.models import Job, Participant, Stage, Study

ENDED = ("finished", "stopped", "withdrawn", "timed_out")
TIME_TO_FINISH = timedelta(hours=4)
"""Someone who begins a visit just before it closes still gets this long for each stage."""


def describe(
    person: Participant, *, tab: str, begin: bool, has_stage: int | None
) -> dict[str, Any]:
    stage = person.stages.defer("trials").filter(position=person.position).first()
    state = _state(person, stage, tab, begin)
    reply: dict[str, Any] = {"state": state}
    resumed = stage is not None and stage.issued_at is not None
    if stage is not None and state == "stage" and not resumed:
        _issue(person, stage)
    # Whatever the state, the sender may still hold answers to the stage that was issued.
    if stage is not None and stage.issued_at is not None and state != "stopped":
        answered = set(stage.responses.values_list("trial", flat=True))
        reply["position"] = stage.position
        reply["missing"] = [trial for trial in range(stage.size) if trial not in answered]
        if state == "stage" and has_stage != stage.position:
            elapsed = (timezone.now() - stage.issued_at).total_seconds()
            reply["stage"] = {**_content(person, stage), "resumed": resumed, "elapsed": elapsed}
    if state == "between" or state in ENDED:
        reply["account"] = _account(person, state)
    return reply


def _issue(person: Participant, stage: Stage) -> None:
    stage.issued_at = timezone.now()
    stage.save(update_fields=["issued_at"])
    under_way = stage.visit > person.visits_done
    if under_way and person.closes_at and person.closes_at < stage.issued_at + TIME_TO_FINISH:
        person.closes_at = stage.issued_at + TIME_TO_FINISH
        person.save(update_fields=["closes_at"])


def _state(person: Participant, stage: Stage | None, tab: str, begin: bool) -> str:
    if person.standing in ("stopped", "withdrawn", "timed out"):
        return person.standing.replace(" ", "_")
    if stage is None:
        return "finished"
    if tab != person.tab:
        return "superseded"
    if person.study.status == Study.Status.PAUSED:
        return "paused"
    if stage.issued_at is not None:
        return "stage"
    if stage.visit > person.visits_done and person.opens_at is not None:
        begun = person.stages.filter(visit=stage.visit, issued_at__isnull=False).exists()
        if not begun and not (begin and timezone.now() >= person.opens_at):
            return "between"
    if stage.size == 0:
        return "stuck" if person.jobs.filter(state=Job.State.FAILED).exists() else "waiting"
    return "stage"


def _content(person: Participant, stage: Stage) -> dict[str, Any]:
    screen = person.study.task.screen(stage.screen)
    sizes = dict(person.stages.filter(visit=stage.visit).values_list("position", "size"))
    return {
        "screen": screen.name,
        "module": static(screen.module),
        "timed": screen.timed,
        "options": stage.options,
        "trials": [screen.shown(trial) for trial in stage.trials or ()],
        "visit": stage.visit,
        "visits": person.visits,
        "before": sum(size for position, size in sizes.items() if position < stage.position),
        "total": sum(size or 1 for size in sizes.values()),
    }


def _account(person: Participant, state: str) -> dict[str, Any]:
    lines = [line for line in person.ledger.all() if line.revealed or state in ENDED]
    return {
        "visits": person.visits,
        "visits_done": person.visits_done,
        "opens_at": person.opens_at,
        "closes_at": person.closes_at,
        "due": person.opens_at is not None and timezone.now() >= person.opens_at,
        "lines": [
            {"visit": line.visit, "kind": line.kind, "amount": line.amount, "good": line.good}
            for line in lines
            if line.amount or line.kind != "fee"
        ],
        "total": sum(line.amount for line in lines),
        "code": person.study.completion_code if state == "finished" else None,
    }
