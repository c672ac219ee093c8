"""The pages on which a study is planned."""

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect

from choicelab.accounts.models import Membership
from choicelab.analyses import plans
from choicelab.analyses.pages import report_page
from choicelab.dashboard.guards import mistakes_on, posted, show, study_action, study_page
from choicelab.dashboard.option_forms import options_form
from modeling.planning.declaration import planning_of


@study_page
def planner(request: HttpRequest, member: Membership) -> HttpResponse:
    study, science = member.study, member.study.task.science
    options = options_form(plans.usual_options(study), posted(request), "option")
    population = options_form(science.population(), posted(request), "trait")
    source = forms.Form(posted(request))
    source.fields["pilot"] = forms.ChoiceField(
        label="Simulate",
        required=False,
        choices=[
            ("", "People with the traits below"),
            *((each.slug, f"The people of {each.name}") for each in plans.possible_pilots(member)),
        ],
        help_text="The traits start as the paper's, and a pilot's fits replace those that they estimate. "
        "The more people differ (spread), the lower the power.",
    )
    source.fields["seed"] = forms.IntegerField(
        initial=0, min_value=0, max_value=2**31, help_text="The same seed gives the same plan."
    )
    if all([options.is_valid(), population.is_valid(), source.is_valid()]):
        with mistakes_on(options):
            plans.start_plan(
                member, population.cleaned_data, options.cleaned_data, **source.cleaned_data
            )
            return redirect("plans", study.slug)
    listed = plans.standings(study, list(plans.plans_of(study).order_by("-pk")[:20]))
    return show(
        request,
        member,
        "plans",
        hypothesis=planning_of(science).hypothesis,
        plans=listed,
        options=options,
        population=population,
        source=source,
    )


@study_action
def cancel(request: HttpRequest, member: Membership, plan: int) -> None:
    plans.cancel_plan(member, plans.find_plan(member.study, plan))


@study_page
def plan(request: HttpRequest, member: Membership, plan: int) -> HttpResponse:
    return show(request, member, "plan", plan=plans.finished_plan(member.study, plan))


@study_page
def plan_file(request: HttpRequest, member: Membership, plan: int) -> HttpResponse:
    return report_page(request, plans.finished_plan(member.study, plan))


@study_page
def plan_summary(request: HttpRequest, member: Membership, plan: int) -> HttpResponse:
    return JsonResponse(plans.finished_plan(member.study, plan).summary)
