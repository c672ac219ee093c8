"""A study's tables and report as files, for the dashboard and the API."""

from collections.abc import Iterator

from django.http import Http404, HttpResponse, StreamingHttpResponse

from choicelab.analyses.models import Report
from choicelab.analyses.results import fit_rows
from modeling.tables import Table
from modeling.writing import csv_chunks
from tasks_app import tidy
from tasks_app.models import Study


def find_table(study: Study, name: str) -> Table:
    tables = study.task.science.tables
    if name not in tables:
        raise Http404(f"This study's tables are {', '.join(tables)}.")
    return tables[name]


def csv_download(study: Study, name: str) -> StreamingHttpResponse:
    """A tidy table or the fits, streamed."""
    rows: Iterator[tidy.Row]
    if name == "fits":
        table, rows = study.task.science.fits, fit_rows(study)
    else:
        table = find_table(study, name)
        rows = tidy.rows(study, table)
    return StreamingHttpResponse(
        csv_chunks(table.names, (row.values() for row in rows)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{table.name}.csv"'},
    )


def report_page(report: Report) -> HttpResponse:
    """Sandboxed: the page can run no script, load nothing and reach no cookie."""
    policy = "sandbox allow-downloads; default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    headers = {
        "Content-Security-Policy": f"{policy}; frame-ancestors 'self'",
        "X-Frame-Options": "SAMEORIGIN",
    }
    return HttpResponse(report.html, headers=headers)
