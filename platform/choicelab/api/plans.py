"""Planning a study before anyone is paid."""

from typing import Annotated, Any

from django.http import HttpResponseBase
from pydantic import Field
from rest_framework.request import Request

from choicelab.accounts.models import Membership
from choicelab.analyses import plans
from choicelab.analyses.pages import report_page
from choicelab.api.paging import Page, Paging, page_of
from choicelab.api.routing import Shape, route
from choicelab.api.studies import STUDY
from modeling.planning import PlanOptions


class NewPlan(Shape):
    population: dict[str, Any] = {}
    """Traits that differ from the paper's; see /paradigms/."""
    pilot: Annotated[str, Field(max_length=50)] = ""
    """The ID of a study whose fitted people are simulated instead."""
    options: dict[str, Any] = Field(
        {}, json_schema_extra={"propertyNames": {"enum": list[Any](PlanOptions.model_fields)}}
    )
    """Those of `choicelab plan`. Any left out suit the paradigm and this study's pay."""
    seed: Annotated[int, Field(ge=0, le=2**31)] = 0


@route("GET", f"{STUDY}plans/")
def list_plans(request: Request, member: Membership, query: Paging) -> Page[plans.PlanStanding]:
    """The study's plans."""
    return page_of(
        request,
        query,
        plans.plans_of(member.study),
        lambda found: plans.standings(member.study, list(found)),
    )


@route("POST", f"{STUDY}plans/", status=202)
def start_plan(member: Membership, body: NewPlan) -> plans.PlanStanding:
    """Simulate whole studies under this study's settings, to find the cheapest with enough power."""
    return get_plan(member, plans.start_plan(member, **vars(body)).pk)


@route("GET", f"{STUDY}plans/<int:number>/")
def get_plan(member: Membership, number: int) -> plans.PlanStanding:
    """A plan's progress and, once it is done, its result."""
    return plans.standings(member.study, [plans.find_plan(member.study, number)])[0]


@route("POST", f"{STUDY}plans/<int:number>/cancel/")
def cancel_plan(member: Membership, number: int) -> plans.PlanStanding:
    """Stop a plan that is not done."""
    plans.cancel_plan(member, plans.find_plan(member.study, number))
    return get_plan(member, number)


@route("GET", f"{STUDY}plans/<int:number>.html", gives=("text/html",))
def get_plan_report(request: Request, member: Membership, number: int) -> HttpResponseBase:
    """A plan's report."""
    return report_page(request, plans.finished_plan(member.study, number))
