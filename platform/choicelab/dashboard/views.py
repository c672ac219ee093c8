"""The pages about studies."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Sum
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from choicelab.analyses.optional import request_analysis
from choicelab.analyses.results import reports_of
from choicelab.dashboard.forms import StudyForm, as_typed, settings_form
from choicelab.dashboard.overview import overview
from choicelab.downloads import csv_download, report_page
from choicelab.studies import change_status, create_study, public_link, studies_of, with_counts
from modeling.errors import InputError
from modeling.explorer import explorer_names, find_explorer
from modeling.report import format_cell
from tasks_app import jobs
from tasks_app.models import Study
from tasks_app.paradigms.task import find_task, task_names

_PEOPLE_PER_PAGE = 50


def own_study(request: HttpRequest, slug: str) -> Study:
    return get_object_or_404(studies_of(request.user), slug=slug)


@login_required
def studies(request: HttpRequest) -> HttpResponse:
    context = {
        "studies": with_counts(studies_of(request.user)).order_by("-pk"),
        "explorers": [find_explorer(name) for name in explorer_names()],
        "paradigms": [find_task(name).science for name in task_names()],
    }
    return render(request, "dashboard/studies.html", context)


@login_required
def new_study(request: HttpRequest, paradigm: str) -> HttpResponse:
    if paradigm not in task_names():
        raise Http404
    task, short = find_task(paradigm), "short" in request.GET
    posted = request.POST if request.method == "POST" else None
    form = StudyForm(posted, initial={"is_test": short})
    settings = settings_form(
        task.settings, posted, task.settings(**task.short_settings if short else {})
    )
    if form.is_valid() and settings.is_valid():
        try:
            study = create_study(
                request.user, paradigm=paradigm, settings=settings.cleaned_data, **form.cleaned_data
            )
            return redirect("study" if study.status == Study.Status.OPEN else "items", study.slug)
        except InputError as mistake:
            form.add_error(None, str(mistake))
    context = {"science": task.science, "short": short, "form": form, "settings": settings}
    return render(request, "dashboard/new_study.html", context)


@login_required
def study(request: HttpRequest, slug: str) -> HttpResponse:
    study = own_study(request, slug)
    people = study.participants.annotate(earned=Sum("ledger__amount", default=0)).order_by(
        "-number"
    )
    context = {
        "study": study,
        "link": public_link(request, study.link),
        "settings": as_typed(study.options),
        "has_items": bool(study.task.items(study.options)),
        "tables": study.task.tables(study.options),
        "people": Paginator(people, _PEOPLE_PER_PAGE).get_page(request.GET.get("page")),
        **overview(study),
    }
    page = "live.html" if "live" in request.GET else "study.html"
    return render(request, f"dashboard/{page}", context)


@login_required
@require_POST
def set_status(request: HttpRequest, slug: str) -> HttpResponse:
    study = own_study(request, slug)
    if request.POST.get("status") in Study.Status.values:
        try:
            change_status(study, request.POST["status"])
        except InputError as mistake:
            messages.error(request, str(mistake))
    return redirect("study", slug)


@login_required
@require_POST
@transaction.atomic
def retry(request: HttpRequest, slug: str) -> HttpResponse:
    jobs.retry_failed(own_study(request, slug))
    messages.success(request, "The failed jobs are queued again.")
    return redirect("study", slug)


@login_required
@require_POST
def start_analysis(request: HttpRequest, slug: str) -> HttpResponse:
    study = own_study(request, slug)
    try:
        request_analysis(study, request.POST.get("name", ""))
    except InputError as mistake:
        messages.error(request, str(mistake))
    return redirect("study", slug)


@login_required
def participant(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    study = own_study(request, slug)
    person = get_object_or_404(study.participants, number=number)
    columns = [column for column in study.task.science.fits.columns if column.name != "participant"]
    lines = person.ledger.all()
    context = {
        "study": study,
        "person": person,
        "link": public_link(request, person.link),
        "facts": {name: format_cell(value) for name, value in person.facts.items() if value != ""},
        "columns": columns,
        "fits": [[format_cell(row.get(column.name)) for column in columns] for row in person.fits],
        "lines": lines,
        "total": sum(line.amount for line in lines),
    }
    return render(request, "dashboard/participant.html", context)


@login_required
def report(request: HttpRequest, slug: str) -> HttpResponse:
    study = own_study(request, slug)
    return render(
        request,
        "dashboard/report.html",
        {"study": study, "report": reports_of(study, request.GET.get("of", "")).first()},
    )


@login_required
def report_file(request: HttpRequest, slug: str) -> HttpResponse:
    if latest := reports_of(own_study(request, slug), request.GET.get("of", "")).first():
        return report_page(latest)
    raise Http404


@login_required
def download(request: HttpRequest, slug: str, table: str) -> StreamingHttpResponse:
    return csv_download(own_study(request, slug), table)
