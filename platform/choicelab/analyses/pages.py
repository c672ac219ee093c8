"""Reports and plans as pages. They run to megabytes, so they are compressed once, when stored."""

import gzip

from django.http import HttpRequest, HttpResponse
from django.middleware.gzip import re_accepts_gzip

from choicelab.analyses.models import Plan, Report

_POLICY = "sandbox allow-downloads; default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def gzipped(html: str) -> bytes:
    return gzip.compress(html.encode(), 6)


def report_page(request: HttpRequest, report: Report | Plan) -> HttpResponse:
    """Sandboxed: the page can run no script, load nothing and reach no cookie."""
    headers = {
        "Content-Security-Policy": f"{_POLICY}; frame-ancestors 'self'",
        "X-Frame-Options": "SAMEORIGIN",
        "Vary": "Accept-Encoding",
    }
    if re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")):
        return HttpResponse(report.gzipped_html, headers=headers | {"Content-Encoding": "gzip"})
    return HttpResponse(gzip.decompress(report.gzipped_html), headers=headers)
