"""The API's routes: thin wrappers around the functions that the dashboard uses too."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.exceptions import NotFound
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from choicelab.analyses.models import Report
from choicelab.analyses.optional import request_analysis, standings
from choicelab.analyses.results import fit_rows, reports_of
from choicelab.api import serializers
from choicelab.downloads import csv_download, find_table, report_page
from choicelab.studies import change_status, studies_of, with_counts
from tasks_app import tidy
from tasks_app.models import Participant, Study


class Pages(CursorPagination):
    ordering = "id"
    page_size = 500


class AcceptAnything(BaseContentNegotiation):
    """For routes whose address fixes the format, so that `Accept: text/csv` is no error."""

    def select_renderer(
        self, request: Request, renderers: Any, format_suffix: str | None = None
    ) -> Any:
        return renderers[0], renderers[0].media_type


class StudyView(APIView):
    @property
    def study(self) -> Study:
        return get_object_or_404(
            with_counts(studies_of(self.request.user)), slug=self.kwargs["study"]
        )

    @property
    def report(self) -> Report:
        if report := reports_of(self.study, self.kwargs.get("name", "")).first():
            return report
        raise NotFound("There are no results yet. They appear shortly after somebody finishes.")


class Studies(generics.ListCreateAPIView[Study]):
    """Your studies."""

    serializer_class = serializers.StudySerializer
    pagination_class = Pages

    def get_queryset(self) -> QuerySet[Study]:
        return with_counts(studies_of(self.request.user))


class OneStudy(StudyView):
    serializer_class = serializers.StudySerializer

    def get(self, request: Request, study: str) -> Response:
        """One study."""
        return Response(self.serializer_class(self.study, context={"request": request}).data)

    @extend_schema(request=serializers.StatusSerializer)
    def patch(self, request: Request, study: str) -> Response:
        """Open, pause or close the study. Nothing else about it can change."""
        found, change = self.study, serializers.StatusSerializer(data=request.data)
        change.is_valid(raise_exception=True)
        change_status(found, change.validated_data["status"])
        return self.get(request, study)


class Participants(StudyView, generics.ListAPIView[Participant]):
    """Everyone who gave consent, with their personal link and pay."""

    serializer_class = serializers.ParticipantSerializer
    pagination_class = Pages

    def get_queryset(self) -> QuerySet[Participant]:
        return self.study.participants.prefetch_related("ledger")


class Tables(StudyView):
    @extend_schema(responses=serializers.TableSerializer(many=True))
    def get(self, request: Request, study: str) -> Response:
        """The study's tidy tables and their columns."""
        found = self.study
        tables = found.task.tables(found.options)
        return Response(serializers.TableSerializer(tables, many=True).data)


class Rows(StudyView):
    @extend_schema(parameters=[serializers.CursorSerializer], responses=serializers.RowsSerializer)
    def get(self, request: Request, study: str, table: str) -> Response:
        """A page of a tidy table. Follow `next` until it is null."""
        found, asked = self.study, serializers.CursorSerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        page = tidy.page(found, find_table(found, table), asked.validated_data["cursor"])
        following = page.next and replace_query_param(
            request.build_absolute_uri(), "cursor", page.next
        )
        return Response({"next": following, "results": page.rows})


class Fits(StudyView):
    @extend_schema(responses=serializers.RowsSerializer)
    def get(self, request: Request, study: str) -> Response:
        """The fits of everyone who has finished, after any made to all of them at once."""
        return Response({"next": None, "results": list(fit_rows(self.study))})


class TableCsv(StudyView):
    content_negotiation_class = AcceptAnything

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, study: str, table: str = "fits") -> StreamingHttpResponse:
        """The whole table as CSV."""
        return csv_download(self.study, table)


class Summary(StudyView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, study: str) -> Response:
        """The latest findings and statistics, as `choicelab fit` writes them to summary.json."""
        return Response(self.report.summary)


class ReportPage(StudyView):
    content_negotiation_class = AcceptAnything

    @extend_schema(responses={(200, "text/html"): OpenApiTypes.STR})
    def get(self, request: Request, study: str, name: str = "") -> HttpResponse:
        """The latest report, as one self-contained page."""
        return report_page(self.report)


class OptionalAnalyses(StudyView):
    @extend_schema(responses=serializers.OptionalAnalysisSerializer(many=True))
    def get(self, request: Request, study: str) -> Response:
        """The slow analyses that run on request, with their progress and latest result."""
        return Response(
            serializers.OptionalAnalysisSerializer(standings(self.study), many=True).data
        )


class StartAnalysis(StudyView):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request, study: str, name: str) -> Response:
        """Start a slow analysis on the data so far."""
        request_analysis(self.study, name)
        return Response(status=202)
