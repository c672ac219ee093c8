"""Results, the analyses that make them, and the worker's jobs."""

from datetime import datetime
from typing import Any, Literal

from django.http import HttpResponseBase
from rest_framework.request import Request

from choicelab.accounts.models import Membership
from choicelab.analyses import requests, results
from choicelab.analyses.pages import report_page
from choicelab.api.paging import Page, Paging, page_of
from choicelab.api.routing import Shape, route
from choicelab.api.studies import STUDY

_HTML = ("text/html",)


class ReportShape(Shape):
    id: int
    analysis: str
    as_of: datetime
    analysed: int


class JobQuery(Paging):
    state: Literal["queued", "running", "done", "failed", "cancelled"] | None = None


class JobShape(Shape):
    kind: str
    participant: str | None
    state: str
    progress: float
    attempt: int
    worker: str
    error: str
    created_at: datetime
    finished_at: datetime | None


@route("GET", f"{STUDY}analyses/")
def list_analyses(member: Membership) -> list[requests.Standing]:
    """Each analysis with its progress and latest result. `main` also runs as people finish."""
    return requests.standings(member.study)


@route("POST", f"{STUDY}analyses/<slug:name>/", status=202)
def start_analysis(member: Membership, name: str) -> None:
    """Start an analysis of the data so far."""
    requests.request_analysis(member, name)


@route("GET", f"{STUDY}analyses/<slug:name>/report.html", gives=_HTML)
def get_analysis_report(request: Request, member: Membership, name: str) -> HttpResponseBase:
    """Its latest report."""
    return report_page(
        request, results.read_report(member.study, "" if name == requests.MAIN else name)
    )


@route("GET", f"{STUDY}summary/")
def get_summary(member: Membership) -> dict[str, Any]:
    """The latest findings and statistics, as `choicelab fit` writes them to summary.json."""
    summary: dict[str, Any] = results.read_report(member.study).summary
    return summary


@route("GET", f"{STUDY}report.html", gives=_HTML)
def get_report(request: Request, member: Membership) -> HttpResponseBase:
    """The latest report, as one self-contained page."""
    return report_page(request, results.read_report(member.study))


@route("POST", f"{STUDY}uncover/")
def uncover_tests(member: Membership) -> None:
    """Open a real study's hypothesis tests before its planned sample is in. This is logged."""
    results.uncover(member)


@route("GET", f"{STUDY}reports/")
def list_reports(request: Request, member: Membership, query: Paging) -> Page[ReportShape]:
    """Earlier analyses: all that somebody has read, and the latest ten others."""
    return page_of(
        request,
        query,
        results.all_reports(member.study).filter(analysed__gt=0),
        lambda found: [
            ReportShape(
                id=each.pk,
                analysis=each.name or requests.MAIN,
                as_of=each.as_of,
                analysed=each.analysed,
            )
            for each in found
        ],
    )


@route("GET", f"{STUDY}reports/<int:number>/")
def get_earlier_summary(member: Membership, number: int) -> dict[str, Any]:
    """One analysis's findings and statistics."""
    summary: dict[str, Any] = results.read_report(member.study, number=number).summary
    return summary


@route("GET", f"{STUDY}reports/<int:number>.html", gives=_HTML)
def get_earlier_report(request: Request, member: Membership, number: int) -> HttpResponseBase:
    """One analysis's report."""
    return report_page(request, results.read_report(member.study, number=number))


@route("GET", f"{STUDY}jobs/")
def list_jobs(request: Request, member: Membership, query: JobQuery) -> Page[JobShape]:
    """The worker's jobs, with their errors. Those that are done are kept for 30 days."""
    jobs = member.study.jobs.filter(**query.model_dump(include={"state"}, exclude_none=True))
    own = [name for name in JobShape.model_fields if name != "participant"]
    return page_of(
        request,
        query,
        jobs.select_related("participant").only(*own, "study", "participant__number"),
        lambda found: [
            JobShape(
                **{name: getattr(job, name) for name in own},
                participant=job.participant.name if job.participant else None,
            )
            for job in found
        ],
    )


@route("POST", f"{STUDY}jobs/retry/", status=202)
def retry_jobs(member: Membership) -> None:
    """Queue the failed jobs again."""
    requests.retry_jobs(member)
