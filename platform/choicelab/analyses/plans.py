"""A study's plans: simulated in parts on the workers, and put together when the last is in."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any, Literal

from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import Http404

from choicelab.accounts.models import Membership
from choicelab.accounts.teams import memberships_of
from choicelab.analyses.models import Plan
from choicelab.analyses.pages import gzipped
from choicelab.analyses.results import fit_rows, withdrawals
from modeling.errors import InputError
from modeling.options import Options
from modeling.planning import (
    PlanRequest,
    assemble,
    make_request,
    part_names,
    plan_options,
    run_part,
)
from tasks_app import jobs
from tasks_app.models import Job, Study

KINDS = {"plan": jobs.SLOW, "plan too": jobs.ANALYSES}
"""The parts go down both queues, a few at a time, so that a participant's fit gets in between."""

_LANES = 4
_MOST_AT_ONCE = 3


@dataclass(frozen=True)
class PlanStanding:
    id: int
    created_at: datetime
    state: Literal["running", "done", "failed", "cancelled"]
    progress: float
    error: str
    summary: dict[str, Any] | None
    """What `choicelab plan` writes to plan.json."""


def usual_options(study: Study) -> Options:
    """The paradigm's defaults, at the cost of one of this study's people."""
    pay = float(study.task.typical_pay(study.options))
    return plan_options(study.task.science, study.options)(
        **{"cost_per_person": pay} if pay else {}
    )


def possible_pilots(member: Membership) -> list[Study]:
    alike = memberships_of(member.user).filter(study__paradigm=member.study.paradigm)
    return [
        each.study
        for each in alike.filter(study__reports__analysed__gt=0).distinct().order_by("-pk")[:100]
    ]


@transaction.atomic
def start_plan(
    member: Membership,
    population: Mapping[str, object],
    options: Mapping[str, object],
    pilot: str = "",
    seed: int = 0,
) -> Plan:
    """Under the study's settings. `pilot` is the ID of a study whose fitted people are to be copied."""
    member.require("edit")
    study, fits, origin = member.study, None, dict[str, object]()
    if plans_of(study).filter(summary__isnull=True, cancelled=False).count() >= _MOST_AT_ONCE:
        raise InputError(f"{_MOST_AT_ONCE} plans are unfinished. Wait for one, or cancel it.")
    if pilot:
        source = (
            memberships_of(member.user)
            .filter(study__slug=pilot, study__paradigm=study.paradigm)
            .first()
        )
        if source is None or not (fits := list(fit_rows(source.study))):
            raise InputError(f"The pilot must be a {study.paradigm} study of yours that has fits.")
        origin = {"pilot": source.study, "withdrawals": withdrawals(source.study)}
    chosen = usual_options(study).model_dump() | dict(options)
    request = make_request(study.paradigm, study.options, population, chosen, pilot=fits, seed=seed)
    plan = study.plans.create(
        request=request.model_dump(mode="json"), size=len(part_names(request)), **origin
    )
    for lane in range(min(_LANES, plan.size)):
        _enqueue(plan, lane)
    member.log("started a plan")
    return plan


def plans_of(study: Study) -> QuerySet[Plan]:
    return study.plans.defer("gzipped_html", "request")


def find_plan(study: Study, number: int) -> Plan:
    if plan := plans_of(study).filter(pk=number).first():
        return plan
    raise Http404("This study has no such plan.")


def finished_plan(study: Study, number: int) -> Plan:
    if (plan := find_plan(study, number)).summary is None:
        raise Http404("This plan is not done.")
    return plan


def standings(study: Study, plans: list[Plan]) -> list[PlanStanding]:
    failed = study.jobs.filter(kind__in=KINDS, state=Job.State.FAILED).values_list(
        "argument", "error"
    )
    errors = {int(argument.partition(":")[0]): error for argument, error in failed}
    done = dict(
        study.plans.filter(pk__in=[plan.pk for plan in plans])
        .values_list("pk")
        .annotate(Count("parts"))
    )
    return [
        PlanStanding(
            plan.pk,
            plan.created_at,
            "done"
            if plan.summary
            else "cancelled"
            if plan.cancelled
            else "failed"
            if plan.pk in errors
            else "running",
            1.0 if plan.summary else done[plan.pk] / (plan.size + 1),
            errors.get(plan.pk, ""),
            plan.summary,
        )
        for plan in plans
    ]


@transaction.atomic
def cancel_plan(member: Membership, plan: Plan) -> None:
    member.require("edit")
    # Jobs first, as a worker's commit locks them in this order.
    jobs.cancel(member.study.jobs.filter(kind__in=KINDS, argument__startswith=f"{plan.pk}:"))
    if member.study.plans.filter(pk=plan.pk, summary__isnull=True).update(
        cancelled=True, request={}
    ):
        plan.parts.all().delete()
        member.log("cancelled a plan")


def work_on_plan(job: Job) -> jobs.Commit:
    """One part, after which the lane goes on to its next; or, past the last, the report."""
    key, number = map(int, job.argument.split(":"))
    wanted = Plan.objects.filter(pk=key, cancelled=False)
    if (plan := wanted.first()) is None:
        return lambda: None
    request = PlanRequest.model_validate(plan.request)
    names = part_names(request)
    if number == plan.size:
        finished = assemble(request, {names[part.number]: part.result for part in plan.parts.all()})
        page = gzipped(finished.report(partial(jobs.stepping, job)).html)
        return partial(_finish, wanted, finished.summary(), page)
    result = run_part(request, names[number])

    def commit() -> None:
        # The lock lets exactly one lane see that it has brought the last part.
        if wanted.select_for_update(no_key=True).only("pk"):
            plan.parts.create(number=number, result=result)
            if number + _LANES < plan.size:
                _enqueue(plan, number + _LANES)
            elif plan.parts.count() == plan.size:
                _enqueue(plan, plan.size)

    return commit


def _enqueue(plan: Plan, number: int) -> None:
    jobs.enqueue(list(KINDS)[number % len(KINDS)], plan.study, argument=f"{plan.pk}:{number}")


def _finish(wanted: QuerySet[Plan], summary: dict[str, Any], page: bytes) -> None:
    """The request goes too, since it may hold a pilot's fits, and a pilot's people may withdraw."""
    wanted.update(summary=summary, gzipped_html=page, request={})
    for plan in wanted.only("pk"):
        plan.parts.all().delete()
