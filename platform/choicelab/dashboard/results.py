"""The pages of results, downloads and uploaded files."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from choicelab.accounts.models import Membership
from choicelab.analyses import requests, uploads
from choicelab.analyses.pages import report_page
from choicelab.analyses.results import (
    all_reports,
    is_covered,
    planned_sample,
    read_report,
    reports_of,
    uncover,
)
from choicelab.dashboard.guards import show, study_action, study_page
from choicelab.exchange import downloads
from choicelab.exchange.tables import tables_of
from modeling.errors import InputError
from tasks_app.models import Participant, Study


def latest(study: Study) -> dict[str, Any]:
    """What a page may say of the results so far."""
    covered, report = is_covered(study), reports_of(study).first()
    report = report if report and report.analysed else None
    parts = reports_of(study).values_list("summary__findings", "summary__scorecard").first()
    findings, scorecard = parts if parts and not covered else (None, None)
    finished = study.participants.filter(status=Participant.Status.FINISHED).count()
    return {
        "covered": covered,
        "planned": planned_sample(study),
        "finished": finished,
        "report": report,
        "findings": findings,
        "scorecard": scorecard,
    }


@study_page
def results(request: HttpRequest, member: Membership) -> HttpResponse:
    study = member.study
    earlier = Paginator(all_reports(study).filter(analysed__gt=0), 20).get_page(
        request.GET.get("page")
    )
    return show(
        request,
        member,
        "results",
        analyses=requests.standings(study)[::-1],
        page=earlier,
        **latest(study),
    )


@study_action
def open_tests(request: HttpRequest, member: Membership) -> None:
    uncover(member)


@study_action
def start_analysis(request: HttpRequest, member: Membership) -> HttpResponse:
    requests.request_analysis(member, request.POST.get("name", ""))
    return redirect("results", member.study.slug)


@study_page
def report(request: HttpRequest, member: Membership, report: int | None = None) -> HttpResponse:
    if is_covered(member.study):
        return redirect("results", member.study.slug)
    return show(
        request, member, "report", report=read_report(member.study, _analysis(request), report)
    )


@study_page
def report_file(request: HttpRequest, member: Membership, report: int) -> HttpResponse:
    return report_page(request, read_report(member.study, number=report))


@study_page
def data(request: HttpRequest, member: Membership) -> HttpResponse:
    ran_here = member.study.status != Study.Status.UPLOADED
    exports = {
        name: text
        for name, text in downloads.EXPORTS.items()
        if (ran_here or name == "tables.xlsx") and (member.edits or name != "archive.zip")
    }
    return show(request, member, "data", tables=tables_of(member.study), exports=exports)


@study_page
def download(request: HttpRequest, member: Membership, table: str, ending: str) -> HttpResponseBase:
    return downloads.table_download(member, table, ending)


@study_page
def export(request: HttpRequest, member: Membership, name: str) -> HttpResponseBase:
    return downloads.export(member, name)


@study_page
def files(request: HttpRequest, member: Membership) -> HttpResponse:
    """One form for each kind of file, by its headings."""
    study, mistake = member.study, ""
    tables = study.task.science.tables
    if request.method == "POST":
        try:
            _map_files(request, member)
            if "analyse" not in request.POST:
                return redirect("files", study.slug)
            requests.request_analysis(member, requests.MAIN)
            return redirect("results", study.slug)
        except InputError as error:
            mistake = str(error)
    kinds: dict[tuple[str, ...], dict[str, Any]] = {}
    for file in uploads.files_of(study):
        columns = [(column, file.columns.get(column.name)) for column in tables[file.table].columns]
        kind = kinds.setdefault(
            tuple(heading for heading, _ in file.headings),
            {
                "file": file,
                "names": [],
                "columns": sorted(columns, key=lambda each: not each[0].required),
            },
        )
        kind["names"].append(file.name)
    return show(
        request, member, "files", kinds=kinds.values(), tables=tables.values(), mistake=mistake
    )


def _map_files(request: HttpRequest, member: Membership) -> None:
    tables = member.study.task.science.tables
    for file in uploads.files_of(member.study):
        if table := request.POST.get(f"{file.pk}-table"):
            columns = {
                name: request.POST.get(f"{file.pk}-column-{name}", "")
                for name in tables[file.table].names
            }
            if table != file.table and table in tables:
                guessed = uploads.guess_columns(
                    tables[table], [heading for heading, _ in file.headings]
                )
                columns = guessed | {
                    name: theirs
                    for name, theirs in columns.items()
                    if theirs and name in tables[table].names
                }
            uploads.map_columns(member, file, table, columns)


def _analysis(request: HttpRequest) -> str:
    name = request.GET.get("of", "")
    return name if name.isidentifier() and name != requests.MAIN else ""
